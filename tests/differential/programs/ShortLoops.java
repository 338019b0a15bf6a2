import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** Loops and arrays whose sizes the compiler knows, and shifts of 16-bit elements. */
public class ShortLoops {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static final short[] WEIGHTS = {-3, 0, Short.MAX_VALUE};
    static final int[] CELLS = new java.util.Random(1).ints(64).toArray();

    static int sum(int... values) {
        int sum = 0;
        for (int value : values) {
            sum = sum * 3 + value;
        }
        return sum;
    }

    static long exits(int round) {
        long total = 0;
        rows:
        for (int row = -1; row <= 1; row++) {
            for (int column = 2; column >= 0; column--) {
                if ((round + column) % 5 == 0) {
                    continue rows;
                }
                if (round % 7 == row + column) {
                    break rows;
                }
                for (int i = 0; i < round % 3; i++) {
                    total = total * 5 + CELLS[9 + row * 8 + column] + i;
                }
            }
        }
        return total;
    }

    /** These counters stall, leap, wrap and turn back. */
    static long oddSteps(int round) {
        long total = 0;
        for (int i = 0, turns = 0; i < 4; turns++) {
            i += turns == 2 ? -1 : turns % 2;
            i += turns > 4 ? 1 : 0;
            total = total * 7 + i;
        }
        for (int i = 0; i < 6; i += 1 + round % 4) {
            total = total * 7 + i;
        }
        for (int i = Integer.MAX_VALUE - 2; i <= Integer.MAX_VALUE; i++) {
            total = total * 7 + i;
            if (i == Integer.MIN_VALUE + 1) {
                break;
            }
        }
        return total;
    }

    /** Only the last rounds throw, from the middle of a loop. */
    static long handlers(int round) {
        long total = 0;
        for (int i = 0; i < 3; i++) {
            try {
                total = total * 7 + CELLS[i + round / 300];
            } catch (ArrayIndexOutOfBoundsException e) {
                total = total * 7 - i;
            }
        }
        return total;
    }

    static long copies(int round) {
        Suit[] suits = Suit.values();
        short[] weights = WEIGHTS.clone();
        suits[0] = suits[round % 4];
        WEIGHTS[1] = (short) round;
        long total = weights[0] + weights[1] + weights[2];
        for (Suit suit : suits) {
            total = total * 4 + suit.ordinal();
        }
        return total;
    }

    static long rows(int round) {
        try {
            int[][] rows = new int[3][round < 19_000 ? round % 3 + 1 : -round];
            rows[round % 3][0] = round;
            return Arrays.deepHashCode(rows) + new long[2][1][].getClass().getName().length();
        } catch (NegativeArraySizeException e) {
            return e.getMessage().hashCode();
        }
    }

    static long shifts(int round) {
        short[] shorts = new short[round % 70];
        char[] chars = new char[shorts.length];
        for (int i = 0; i < shorts.length; i++) {
            shorts[i] = (short) (CELLS[i % 64] + round);
            chars[i] = (char) shorts[i];
        }
        for (int i = 0; i < shorts.length; i++) {
            shorts[i] = (short) (shorts[i] + (shorts[i] >> 3) + (shorts[i] << 5) + (shorts[i] >> 20));
        }
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) (chars[i] + (chars[i] >> 3) + (chars[i] >>> 17) + (chars[i] << 16));
        }
        for (int i = 0; i < shorts.length; i++) {
            shorts[i] = (short) (shorts[i] >>> 3);
        }
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) (chars[i] * 3 >> 1);
        }
        return Check.mix(Arrays.hashCode(shorts), Arrays.hashCode(chars));
    }

    static void repeat(String label, IntToLongFunction work) {
        long checksum = 0;
        for (int round = 0; round < 20_000; round++) {
            checksum = Check.mix(checksum, work.applyAsLong(round));
        }
        Check.show(label, checksum);
    }

    public static void main(String[] args) {
        repeat("arguments", round -> sum() + sum(round) + sum(round, 2, -round));
        repeat("exits", ShortLoops::exits);
        repeat("odd steps", ShortLoops::oddSteps);
        repeat("handlers", ShortLoops::handlers);
        repeat("copies", ShortLoops::copies);
        repeat("rows", ShortLoops::rows);
        repeat("shifts", ShortLoops::shifts);
    }
}
