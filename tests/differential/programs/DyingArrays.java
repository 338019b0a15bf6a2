// options: -Xmx900m
import java.lang.ref.WeakReference;
import java.util.Random;

/** Large primitive arrays that die soon, beside some that only one old, young or weak slot keeps. */
public class DyingArrays {
    static final int MB = 1 << 20;
    static final int STRIDE = 100_003;
    static final Random random = new Random(4);
    static long[] inStatic;

    static class Holder {
        long[] array;
    }

    /** The array must start as zeros, whatever had its place before. */
    static long[] filled(int round) {
        long[] array = new long[(9 * MB + random.nextInt(24 * MB)) / Long.BYTES];
        for (int i = array.length - 1; i >= 0; i -= STRIDE) {
            array[i] += i + round;
        }
        array[0] += array[1] + array[array.length / 2] + round;
        return array;
    }

    static long sum(long[] array) {
        long sum = 0;
        for (int i = array == null ? -1 : array.length - 1; i >= 0; i -= STRIDE) {
            sum = Check.mix(sum, array[i] + array[0]);
        }
        return sum;
    }

    public static void main(String[] args) {
        Holder old = new Holder();
        System.gc();
        Holder aging = new Holder();
        WeakReference<long[]> weak = new WeakReference<>(null);
        long[] local = null;
        long weakSum = 0;
        long checksum = 0;
        for (int round = 0; round < 120; round++) {
            long[] array = filled(round);
            switch (random.nextInt(20)) {
                case 0 -> old.array = array;
                case 1 -> inStatic = array;
                case 2 -> local = array;
                case 3 -> {
                    aging = new Holder();
                    aging.array = array;
                }
                case 4 -> {
                    weak = new WeakReference<>(array);
                    weakSum = sum(array);
                }
                case 5 -> checksum += new Object[3 * MB + round].length;
                default -> checksum = Check.mix(checksum, sum(array));
            }
            long[] weaklyHeld = weak.get();
            checksum = Check.mix(checksum, weaklyHeld == null || sum(weaklyHeld) == weakSum);
            checksum = Check.mix(checksum, sum(old.array) + sum(inStatic) + sum(local));
            checksum = Check.mix(checksum, sum(aging.array));
        }
        Check.show("checksum", checksum);
    }
}
