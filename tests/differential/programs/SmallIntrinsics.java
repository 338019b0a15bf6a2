// options: -XX:-BackgroundCompilation
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Library methods that hot code expands in line, and the cases that it meets only late. */
public class SmallIntrinsics {
    static final int ROUNDS = 6_000;
    static final String LETTERS = "ab\u00e9defghijklmnopqrstuvwxyz0123456789";
    static final Random random = new Random(5);

    static int bits(boolean... tests) {
        int bits = 0;
        for (boolean test : tests) {
            bits = bits * 2 + (test ? 1 : 0);
        }
        return bits;
    }

    static int literals(String text, int at) {
        return bits(text.startsWith("a"), text.startsWith("ab\u00e9"), text.startsWith(""),
                text.startsWith("ab\u00e9defg"), text.startsWith("ab\u00e9defghijklmnopqrs"),
                text.startsWith("defgh", at), text.startsWith("b", at), text.endsWith("ef"),
                text.endsWith("ghijklmno"), text.startsWith("\u20ac"));
    }

    static String text() {
        char[] letters = LETTERS.substring(0, random.nextInt(24)).toCharArray();
        if (letters.length > 0 && random.nextBoolean()) {
            letters[random.nextInt(letters.length)] ^= 1 << random.nextInt(8);
        }
        return new String(letters);
    }

    static int boxes(int number, boolean asks) {
        Character letter = (char) number;
        Short small = (short) number;
        Byte tiny = (byte) number;
        Boolean odd = (number & 1) != 0;
        if (asks) {
            Check.show("boxes", (int) letter, small, tiny, odd, odd == Boolean.TRUE,
                    letter == Character.valueOf((char) number),
                    small == Short.valueOf((short) number), tiny == Byte.valueOf((byte) number));
        }
        return letter + small + tiny + (odd ? 5 : 9) + (odd == Boolean.FALSE ? 100 : 0);
    }

    static long volatiles(long number, boolean asks) {
        AtomicLong count = new AtomicLong(number);
        AtomicReference<AtomicLong> holder = new AtomicReference<>();
        holder.lazySet(count);
        holder.get().set(count.get() * 3);
        if (asks) {
            Check.show("volatiles", holder, count.incrementAndGet(), holder.get() == count);
        }
        return count.get();
    }

    static long signs(double first, double second) {
        return Check.mix(Check.mix(0, Math.copySign(first, second)),
                Math.copySign((float) first, (float) second) + Math.signum(first));
    }

    /** Within one array, so that the two ranges overlap either way. */
    static int copies(Integer[] numbers, ByteBuffer buffer) {
        int length = random.nextInt(100);
        System.arraycopy(numbers, random.nextInt(50), numbers, random.nextInt(50), length);
        numbers[random.nextInt(numbers.length)] = length;
        buffer.put(random.nextInt(50), buffer, random.nextInt(50), length);
        buffer.put(random.nextInt(buffer.limit()), (byte) length);
        return Arrays.hashCode(Arrays.copyOf(numbers, length).clone()) + buffer.hashCode();
    }

    static boolean same(byte[] first, byte[] second) {
        return Arrays.equals(first, second);
    }

    public static void main(String[] args) {
        Integer[] numbers = new Integer[150];
        ByteBuffer buffer = ByteBuffer.allocateDirect(150);
        double[] doubles = {0.0, -0.0, 1.5, -2.5, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
        long checksum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            checksum = Check.mix(checksum, literals(text(), random.nextInt(7) - 1));
            checksum = Check.mix(checksum, boxes(round % 600 - 300, false) + volatiles(round, false));
            checksum = Check.mix(checksum, signs(doubles[round % 6], doubles[round / 6 % 6]));
            checksum = Check.mix(checksum, copies(numbers, buffer));
            String start = LETTERS.repeat(round % 4);
            checksum = Check.mix(checksum, same((start + text()).getBytes(), (start + text()).getBytes()));
        }
        Check.show("checksum", checksum, volatiles(7, true), boxes(-5, true), boxes(127, true));
        Check.show("offsets", literals(LETTERS, Integer.MAX_VALUE), literals("", Integer.MIN_VALUE));
        Check.show("wide text", literals(LETTERS + "\u20ac", 3), literals("\u20acef", 1));
        Check.show("nulls", same(null, null), same(new byte[0], null), same(null, new byte[0]));
    }
}
