import java.lang.reflect.Array;
import java.util.Arrays;

/** Array creation, bounds and store checks, cloning and System.arraycopy. */
public class ArrayOperations {
    static final Class<?>[] ELEMENTS = {
        byte.class, short.class, int.class, long.class, float.class, double.class, Object.class,
    };

    /** Copies every length between every pair of offsets within one array. */
    static long overlappingCopies(Class<?> element) {
        long checksum = 0;
        Object original = Array.newInstance(element, 48);
        for (int i = 0; i < 48; i++) {
            Array.set(original, i, (byte) (i - 20));
        }
        Object array = Array.newInstance(element, 48);
        for (int length : new int[] {0, 1, 2, 3, 7, 8, 9, 16, 17, 33, 40}) {
            for (int from = 0; from < 8; from += 3) {
                for (int to = 0; to < 8; to += 2) {
                    System.arraycopy(original, 0, array, 0, 48);
                    System.arraycopy(array, from, array, to, length);
                    checksum = Check.mix(checksum, Arrays.deepHashCode(new Object[] {array}));
                }
            }
        }
        return checksum;
    }

    /** What was stored before a bounds check fails must stay stored. */
    static int fill(int[] array, int start, int end, int step, int offset) {
        int i = start;
        try {
            for (; i < end; i += step) {
                array[i + offset] += i;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            return -i;
        }
        return i;
    }

    static void failingCopies() {
        int[] ints = {1, 2, 3};
        Check.attempt("null source", () -> System.arraycopy(null, 0, ints, 0, 0));
        Check.attempt("no array", () -> System.arraycopy("s", 0, ints, 0, 0));
        Check.attempt("other type", () -> System.arraycopy(ints, 0, new float[3], 0, 0));
        Check.attempt("to objects", () -> System.arraycopy(ints, 0, new Object[3], 0, 1));
        Check.attempt("negative", () -> System.arraycopy(ints, 0, ints, 0, -1));
        Check.attempt("at the end", () -> System.arraycopy(ints, 3, ints, 3, 0));
        Check.attempt("past the end", () -> System.arraycopy(ints, 4, ints, 0, 0));
        Check.attempt("overflow", () -> System.arraycopy(ints, 2, ints, 2, Integer.MAX_VALUE));
        String[] strings = new String[4];
        Object[] mixed = {"a", null, 1, "b"};
        Check.attempt("partial", () -> System.arraycopy(mixed, 0, strings, 0, 4));
        Check.show("copied", Arrays.toString(strings));
        Check.attempt("copyOf", () -> Arrays.copyOf(mixed, 3, String[].class));
    }

    static void creation(int negative) {
        Check.ask("cube", () -> Arrays.deepToString(new long[2][1][3]));
        Check.ask("ragged", () -> Arrays.deepToString(new char[2][2][]));
        Check.attempt("negative", () -> new int[negative].clone());
        Check.attempt("negative inside empty", () -> new int[0][negative].clone());
        Check.attempt("too long", () -> new long[Integer.MAX_VALUE].clone());
        Object[] numbers = new Number[1];
        Check.attempt("store subtype", () -> numbers[0] = 1.5);
        Check.attempt("store stranger", () -> numbers[0] = "s");
        Check.attempt("bounds before store", () -> numbers[1] = "s");
        Object[][] rows = new Comparable<?>[1][];
        Check.attempt("store row", () -> rows[0] = new String[0]);
        Check.attempt("store wrong row", () -> rows[0] = new Object[0]);
        int[][] grid = {{1}, {2}};
        Check.show("clone", grid.clone() != grid, grid.clone()[1] == grid[1],
                grid.clone().getClass());
    }

    public static void main(String[] args) {
        for (Class<?> element : ELEMENTS) {
            Check.show("overlap", element, overlappingCopies(element));
        }
        failingCopies();
        creation(-1);
        int[] array = new int[50];
        long checksum = 0;
        for (int i = 0; i < 10_000; i++) {
            checksum += fill(array, 0, 40, 1 + i % 3, i % 10);
        }
        Check.show("bounds", checksum, fill(array, 0, 51, 1, 0), fill(array, 0, 10, 1, -1),
                fill(array, 5, 10, 1, Integer.MAX_VALUE), fill(array, 9, 10, -1, 0),
                fill(array, 1, Integer.MAX_VALUE, Integer.MAX_VALUE, 0), Arrays.hashCode(array));
        for (int length = 1; length < 40; length++) {
            byte[] other = new byte[length];
            other[length - 1] = -1;
            checksum = Check.mix(checksum, Arrays.mismatch(new byte[length], other));
        }
        Check.show("mismatch", checksum);
    }
}
