import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Collections: a cache in front of a hash map, a sorted index and a queue, with boxed keys. */
public class Maps {
    static long round(SplittableRandom random) {
        Map<Integer, Integer> counts = new HashMap<>();
        Map<Integer, Integer> cache = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
                return size() > 500;
            }
        };
        TreeMap<Integer, Integer> index = new TreeMap<>();
        ArrayDeque<Integer> window = new ArrayDeque<>();
        long checksum = 0;
        for (int i = 0; i < 20_000; i++) {
            Integer key = random.nextInt(4_000);
            if (cache.get(key) == null) {
                cache.put(key, counts.merge(key, 1, Integer::sum));
            }
            index.put(key, i);
            window.add(key);
            if (window.size() > 200) {
                index.remove(window.remove());
            }
        }
        for (Map.Entry<Integer, Integer> entry : counts.entrySet()) {
            checksum += entry.getValue() * index.getOrDefault(entry.getKey(), 1);
        }
        return checksum;
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        long checksum = 0;
        for (int i = 0; i < 10; i++) {
            checksum += round(random);
        }
        System.out.println(checksum);
    }
}
