import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;

/** Concurrent collections: a producer hands batches to a consumer, which keeps a sorted index. */
public class Queues {
    static final int BATCHES = 400;

    static void produce(BlockingQueue<Queue<Integer>> batches) {
        for (int i = 0; i < BATCHES; i++) {
            Queue<Integer> batch = new ConcurrentLinkedQueue<>();
            for (int j = 0; j < 1_000; j++) {
                batch.add(i * j * 7919 & 2047);
            }
            batches.add(batch);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Queue<Integer>> batches = new ArrayBlockingQueue<>(BATCHES);
        CompletableFuture<Void> producer = CompletableFuture.runAsync(() -> produce(batches));
        ConcurrentSkipListMap<Integer, Long> index = new ConcurrentSkipListMap<>();
        for (int i = 0; i < BATCHES; i++) {
            Queue<Integer> batch = batches.take();
            for (Integer key = batch.poll(); key != null; key = batch.poll()) {
                index.merge(key, 1L, Long::sum);
            }
        }
        producer.join();
        System.out.println(index.hashCode() + " " + index.ceilingEntry(1_000));
    }
}
