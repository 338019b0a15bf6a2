// options: -XX:-BackgroundCompilation
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;

/** Loops that look for an element, with that element at every place and with every edge value. */
public class VectorSearches {
    static final int LENGTH = 150;
    static final int CALLS = 3000;
    static final int QUIET = 'e';
    static final long[] ODD_VALUES = {0, -1, ',', '"', 127, -128, 200, 256 + QUIET, 32_768,
        65_536 + QUIET, Integer.MIN_VALUE, (1L << 32) + QUIET, Long.MIN_VALUE, Long.MAX_VALUE};

    static final byte[] bytes = new byte[LENGTH];
    static final byte[] quietBytes = new byte[LENGTH];
    static final char[] chars = new char[LENGTH];
    static final short[] shorts = new short[LENGTH];
    static final int[] ints = new int[LENGTH];
    static final long[] longs = new long[LENGTH];
    static int wanted;

    static int equalByte(int from, int to) {
        while (from < to && bytes[from] != ',') {
            from++;
        }
        return from;
    }

    /** The wanted value may be one that no byte has, though its low bits match. */
    static int wantedByte(int from, int to) {
        int value = wanted;
        while (from < to && bytes[from] != value) {
            from++;
        }
        return from;
    }

    static int unsignedByte(int from, int to) {
        while (from < to && (bytes[from] & 0xff) < 200) {
            from++;
        }
        return from;
    }

    static int signedAndUnsigned(int from, int to) {
        while (from < to && bytes[from] == (bytes[from] & 0xff)) {
            from++;
        }
        return from;
    }

    static int mismatch(int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] != quietBytes[i - from]) {
                return i;
            }
        }
        return -1;
    }

    static int specialChar(int from, int to) {
        for (int i = from; i < to; i++) {
            char c = chars[i];
            if (c == '"' || c < ' ' || c > 40_000) {
                return i + c;
            }
        }
        return -1;
    }

    static int charAndShort(int from, int to) {
        while (from < to && chars[from] == shorts[from]) {
            from++;
        }
        return from;
    }

    static int negativeShort(int from, int to) {
        while (from <= to - 1 && shorts[from] >= 0) {
            from++;
        }
        return from;
    }

    static int descent(int from, int to) {
        for (int i = from - LENGTH; i < to - LENGTH - 1; i++) {
            if (ints[i + LENGTH] > ints[i + LENGTH + 1]) {
                return i;
            }
        }
        return 1;
    }

    static int smallLong(int from, int to) {
        while (from < to && longs[from] > 0) {
            from++;
        }
        return from;
    }

    static int otherLong(int from, int to) {
        while (from < to && longs[from] == ints[from]) {
            from++;
        }
        return from;
    }

    static int everyOtherByte(int from, int to) {
        for (int i = from / 2; i < to / 2; i++) {
            if (bytes[2 * i + 1] < 0) {
                return i;
            }
        }
        return -1;
    }

    static void set(int index, long value) {
        bytes[index] = (byte) value;
        chars[index] = (char) value;
        shorts[index] = (short) value;
        ints[index] = (int) value;
        longs[index] = value;
    }

    /** Early calls find nothing, so that the first code bets on that. Late ones run off the end. */
    static long run(IntBinaryOperator search) {
        Random random = new Random(1);
        long checksum = 0;
        for (int call = 0; call < 2 * CALLS; call++) {
            int place = random.nextInt(LENGTH);
            int to = call > 2 * CALLS - 20 ? LENGTH + 40 : LENGTH - random.nextInt(40);
            wanted = (int) ODD_VALUES[random.nextInt(ODD_VALUES.length)] | 1 << 8 * (call % 2);
            set(place, call < CALLS ? QUIET : ODD_VALUES[random.nextInt(ODD_VALUES.length)]);
            try {
                int from = random.nextInt(call % 8 == 0 ? LENGTH : 9);
                checksum = Check.mix(checksum, search.applyAsInt(from, to));
            } catch (ArrayIndexOutOfBoundsException e) {
                checksum++;
            }
            set(place, QUIET);
        }
        return checksum;
    }

    public static void main(String[] args) {
        Arrays.fill(quietBytes, (byte) QUIET);
        for (int i = 0; i < LENGTH; i++) {
            set(i, QUIET);
        }
        List<IntBinaryOperator> searches = List.of(VectorSearches::equalByte,
                VectorSearches::wantedByte, VectorSearches::unsignedByte,
                VectorSearches::signedAndUnsigned, VectorSearches::mismatch,
                VectorSearches::specialChar, VectorSearches::charAndShort,
                VectorSearches::negativeShort, VectorSearches::descent, VectorSearches::smallLong,
                VectorSearches::otherLong, VectorSearches::everyOtherByte);
        for (int i = 0; i < searches.size(); i++) {
            Check.show("search " + i, run(searches.get(i)));
        }
    }
}
