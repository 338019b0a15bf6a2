import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** The small library methods that compiled code expands, at every length around a vector's. */
public class Intrinsics {
    static final Random RANDOM = new Random(1);
    /** The wide ones have the bytes of the narrow ones in either half. */
    static final List<String> ALPHABETS =
            List.of("ab", "a\0\u007f", "a\0\u00ff", "ab\u6161", "a\u0061\u6100\u00ff\uffff");

    static String text(int length) {
        String alphabet = ALPHABETS.get(RANDOM.nextInt(ALPHABETS.size()));
        char[] chars = new char[length + 2];
        int rarity = 1 + RANDOM.nextInt(length + 1);
        for (int i = 0; i < chars.length; i++) {
            boolean varies = RANDOM.nextInt(rarity) == 0;
            chars[i] = alphabet.charAt(varies ? RANDOM.nextInt(alphabet.length()) : 0);
        }
        return new String(chars, 1, length);
    }

    static long compare(String first, String second) {
        long checksum = Check.mix(first.compareTo(second), second.compareTo(first));
        checksum = Check.mix(checksum, first.equals(second));
        checksum = Check.mix(checksum, Arrays.mismatch(first.toCharArray(), second.toCharArray()));
        byte[] bytes = first.getBytes(StandardCharsets.UTF_8);
        byte[] other = second.getBytes(StandardCharsets.ISO_8859_1);
        checksum = Check.mix(checksum, Arrays.compare(bytes, other));
        checksum = Check.mix(checksum, new String(bytes, StandardCharsets.UTF_8).hashCode());
        return Check.mix(checksum, direct(0, bytes).mismatch(direct(1, other)));
    }

    static final ByteBuffer[] BUFFERS = {ByteBuffer.allocateDirect(999), ByteBuffer.allocateDirect(999)};

    static ByteBuffer direct(int index, byte[] bytes) {
        return BUFFERS[index].clear().put(bytes).flip();
    }

    static long search(String text) {
        int from = RANDOM.nextInt(text.length() + 3) - 1;
        int start = RANDOM.nextInt(text.length() + 1);
        String part = text.substring(start, RANDOM.nextInt(start, text.length() + 1));
        long checksum = Check.mix(text.indexOf(part), text.indexOf(part, from));
        checksum = Check.mix(checksum, text.indexOf(text(RANDOM.nextInt(4)), from));
        checksum = Check.mix(checksum, new StringBuilder(text).append('b').indexOf(part + "b\0"));
        for (int unit : new int[] {'a', 'b', 0, 0xff, 0x6161, 0xffff, 0x10061, -1}) {
            checksum = Check.mix(checksum, text.indexOf(unit, from));
        }
        return checksum;
    }

    static long copy(String text) {
        char[] chars = new char[text.length()];
        int start = RANDOM.nextInt(text.length() + 1);
        text.getChars(start, text.length(), chars, start / 2);
        return Arrays.hashCode(chars);
    }

    static long multiply(long left, long right) {
        try {
            return Math.multiplyExact(left, right);
        } catch (ArithmeticException e) {
            return e.getMessage().length();
        }
    }

    static long describe(Object object) {
        try {
            return Array.getLength(object) * 1000L + object.getClass().getModifiers();
        } catch (IllegalArgumentException | NullPointerException e) {
            return e.getClass().getModifiers() + e.getClass().getName().length();
        }
    }

    public static void main(String[] args) {
        for (int length = 0; length < 150; length += length < 36 ? 1 : 13) {
            long checksum = 0;
            for (int i = 0; i < 150; i++) {
                String text = text(length);
                String similar = text.substring(0, RANDOM.nextInt(length + 1));
                checksum = Check.mix(checksum, compare(text, similar + text(length - similar.length())));
                checksum = Check.mix(checksum, compare(text, similar) + compare(text, text + ""));
                checksum = Check.mix(checksum, search(text) + copy(text));
            }
            Check.show("length " + length, checksum);
        }
        long checksum = 0;
        for (int i = 0; i < 20_000; i++) {
            checksum = Check.mix(checksum, multiply(i, -77L * i) + describe(new int[i % 9]));
        }
        for (long left : Edges.LONGS) {
            for (long right : Edges.LONGS) {
                checksum = Check.mix(checksum, multiply(left, right));
            }
        }
        Check.show("exact products", checksum);
        for (Object object : new Object[] {new String[3], new Thread.State[0][], "text", null}) {
            Check.show("length and modifiers", describe(object));
        }
    }
}
