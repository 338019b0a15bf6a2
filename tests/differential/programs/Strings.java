import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** Literals, interning, concatenation, and the operations that have intrinsics, in both codings. */
public class Strings {
    static final String ODD = "nul\0 \u00e9 \u20ac \ud83d\ude00 \ud800";

    /** Puts one odd character at each position of strings around the sizes of vector registers. */
    static long searches(char filler, char odd) {
        long checksum = 0;
        for (int length : new int[] {1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65, 128, 200}) {
            String plain = String.valueOf(filler).repeat(length);
            for (int position = 0; position < length; position++) {
                char[] characters = plain.toCharArray();
                characters[position] = odd;
                String text = new String(characters);
                int[] answers = {
                    text.indexOf(odd), text.lastIndexOf(filler), text.indexOf("" + filler + odd),
                    text.indexOf(odd, position + 1), text.compareTo(plain), text.hashCode(),
                    plain.compareTo(text + filler), text.equals(plain) ? 1 : 0,
                    text.replace(odd, filler).equals(plain) ? 1 : 0,
                    Arrays.hashCode(text.getBytes(java.nio.charset.StandardCharsets.UTF_8)),
                    Arrays.hashCode(text.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1)),
                };
                checksum = Check.mix(checksum, Arrays.hashCode(answers));
            }
        }
        return checksum;
    }

    public static void main(String[] args) {
        Check.show("literal", Arrays.toString(ODD.chars().toArray()), ODD.codePoints().count());
        String built = new StringBuilder("lit").append("eral").toString();
        Check.show("intern", built == "literal", built.intern() == "literal",
                new String(ODD).intern() == ODD, String.valueOf(true) == "true");
        String fresh = "fresh" + args.length;
        Check.show("first intern", fresh.intern() == fresh, fresh == "fresh0");
        byte small = (byte) (args.length - 1);
        Object nothing = null;
        Check.show("concat", small + "|" + 'c' + (char) (small + 66) + small * 1.5f + small * 1e100
                + nothing + (small < 0) + "\1\2".length() + Long.MIN_VALUE * -small);
        Check.show("tags in constants", ("\1" + small + "\2").hashCode());
        Check.show("searches", searches('a', 'b'), searches('a', '\u00ff'), searches('a', '\u0161'),
                searches('\u20ac', 'a'), searches('\u20ac', '\uffac'));
        for (String name : new String[] {"UTF-8", "UTF-16", "US-ASCII", "windows-1252"}) {
            byte[] bytes = ODD.getBytes(Charset.forName(name));
            Check.show(name, Arrays.toString(bytes),
                    new String(bytes, Charset.forName(name)).hashCode());
        }
        Check.show("format",
                String.format(Locale.ROOT, "%5d|%-4s|%08.3f|%x|%e", 42, "s", Math.PI, -1L, 1e-9));
        Check.show("case", "stra\u00dfe".toUpperCase(Locale.ROOT),
                "MiXed".equalsIgnoreCase("mIxED"));
        Check.show("regex",
                Pattern.compile("(\\w+)@(\\w+)").matcher("a@b c@d").replaceAll("$2.$1"));
        Check.explain("bounds", () -> "abc".charAt(3));
        Check.explain("range", () -> "abc".substring(2, 1));
    }
}
