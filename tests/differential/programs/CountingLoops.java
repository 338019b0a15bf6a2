// options: -XX:-BackgroundCompilation

/** Loops whose rounds hot code skips, with counters at the ends of their ranges. */
public class CountingLoops {
    static final int ROUNDS = 3_000;
    static int field;

    static long upward(int from, int to) {
        long count = 0;
        for (int i = from; i < to; i++) {
            count += 3;
        }
        return count;
    }

    static long downward(long from, long to) {
        int count = 0;
        long last = -1;
        for (long i = from; i > to; i--) {
            count--;
            last = i;
        }
        return count * 31L + last;
    }

    static long inclusive(int from, int to) {
        int i = from;
        for (; i <= to; i += 7) {
            field = i;
        }
        return i * 31L + field;
    }

    /** The counter wraps around if the limit is near the top, and the loop goes on. */
    static long wrapping(int from, int to) {
        int count = 0;
        for (int i = from; i < to; i += 0x0300_0001) {
            count++;
        }
        return count;
    }

    static long nested(int rows, int columns) {
        long count = 0;
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                count++;
            }
            field++;
        }
        return count + field;
    }

    public static void main(String[] args) {
        long checksum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            int end = round % 200;
            checksum = Check.mix(checksum, upward(5, end) + downward(end, 5) + inclusive(5, end));
            checksum = Check.mix(checksum, wrapping(-round, 1 << 30) + nested(end / 4, round % 50));
        }
        Check.show("checksum", checksum);
        for (int edge : new int[] {Integer.MIN_VALUE, -50, Integer.MAX_VALUE - 110}) {
            Check.show("at " + edge, upward(edge, edge + 100), upward(edge + 100, edge),
                    inclusive(edge, edge + 100), inclusive(edge, edge), inclusive(edge + 1, edge));
        }
        for (long edge : new long[] {Long.MIN_VALUE, -50, Long.MAX_VALUE - 100}) {
            Check.show("at " + edge, downward(edge + 100, edge), downward(edge, edge + 100));
        }
        Check.show("far apart", upward(Integer.MAX_VALUE, Integer.MIN_VALUE),
                downward(Long.MIN_VALUE, Long.MAX_VALUE), nested(-1, 5), nested(5, -1));
        Check.show("wrapping", wrapping(0, Integer.MAX_VALUE - 9_000_000));
    }
}
