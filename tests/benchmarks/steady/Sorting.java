import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Sorting: primitives, objects by comparator, and a heap. */
public class Sorting {
    record Runner(String name, int age, long time) {}

    static long round(SplittableRandom random) {
        int[] numbers = random.ints(50_000).toArray();
        Runner[] runners = new Runner[10_000];
        Arrays.setAll(runners,
                i -> new Runner(Integer.toString(numbers[i], 36), i % 60, numbers[i] >> 8));
        Arrays.sort(numbers);
        Arrays.sort(runners, Comparator.comparingInt(Runner::age).thenComparing(Runner::name));
        PriorityQueue<Runner> fastest = new PriorityQueue<>(Comparator.comparingLong(Runner::time));
        long checksum = 0;
        for (Runner runner : runners) {
            fastest.add(runner);
            if (fastest.size() > 100) {
                checksum = checksum * 31 + fastest.remove().time();
            }
        }
        return checksum + Arrays.hashCode(numbers);
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        long checksum = 0;
        for (int i = 0; i < 6; i++) {
            checksum += round(random);
        }
        System.out.println(checksum);
    }
}
