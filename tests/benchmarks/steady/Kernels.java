import java.util.Arrays;

/** Array kernels: fill, blend, sum, histogram, prefix sums, a sieve and a comparison. */
public class Kernels {
    static void blend(int[] target, int[] source, int weight) {
        for (int i = 0; i < target.length; i++) {
            target[i] = (target[i] * (256 - weight) + source[i] * weight) >> 8;
        }
    }

    static int sum(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }

    static int median(int[] values) {
        int[] counts = new int[256];
        for (int value : values) {
            counts[value & 255]++;
        }
        for (int i = 1; i < counts.length; i++) {
            counts[i] += counts[i - 1];
        }
        return Arrays.binarySearch(counts, values.length / 2);
    }

    static int countPrimes(boolean[] isPrime) {
        Arrays.fill(isPrime, true);
        int count = 0;
        for (int i = 2; i < isPrime.length; i++) {
            if (isPrime[i]) {
                count++;
                for (int multiple = 2 * i; multiple < isPrime.length; multiple += i) {
                    isPrime[multiple] = false;
                }
            }
        }
        return count;
    }

    public static void main(String[] args) {
        int[] picture = new int[8_192];
        int[] canvas = new int[picture.length];
        boolean[] sieve = new boolean[4_000];
        Arrays.setAll(picture, i -> i * i % 251);
        long checksum = 0;
        for (int i = 0; i < 1_500; i++) {
            Arrays.fill(canvas, i & 255);
            blend(canvas, picture, i & 127);
            checksum += sum(canvas) + median(canvas) + countPrimes(sieve);
            checksum += Arrays.hashCode(canvas) + Arrays.mismatch(canvas, canvas.clone());
        }
        System.out.println(checksum);
    }
}
