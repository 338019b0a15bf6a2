import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

/** java.util.concurrent under contention, while the threads allocate. */
public class Concurrency {
    static final int WORKERS = 4;
    static long guarded;

    @SuppressWarnings("serial")
    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;

        Fibonacci(int n) {
            this.n = n;
        }

        @Override
        protected Integer compute() {
            if (n < 2) {
                return n;
            }
            ForkJoinTask<Integer> forked = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + forked.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
        ConcurrentHashMap<String, Integer> counts = new ConcurrentHashMap<>();
        ConcurrentLinkedQueue<int[]> queue = new ConcurrentLinkedQueue<>();
        AtomicLong atomic = new AtomicLong();
        LongAdder adder = new LongAdder();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier barrier = new CyclicBarrier(WORKERS);
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            tasks.add(() -> {
                for (int step = 0; step < 5_000; step++) {
                    counts.merge("key" + step % 7, 1, Integer::sum);
                    queue.add(new int[] {step});
                    atomic.addAndGet(queue.remove()[0]);
                    adder.increment();
                    lock.lock();
                    guarded++;
                    lock.unlock();
                }
                return barrier.await();
            });
        }
        int arrivals = 0;
        for (Future<Integer> future : pool.invokeAll(tasks)) {
            arrivals += future.get();
        }
        Check.show("totals", new TreeMap<>(counts), atomic, adder, guarded, arrivals);
        Check.show("future",
                CompletableFuture.supplyAsync(() -> 6, pool).thenApplyAsync(n -> n / (n - 6))
                .exceptionally(e -> e.getCause() instanceof ArithmeticException ? -1 : 0).get());
        SynchronousQueue<String> channel = new SynchronousQueue<>();
        Future<String> taken = pool.submit(channel::take);
        channel.put("handed");
        Check.show("channel", taken.get(), channel.poll(5, TimeUnit.MILLISECONDS));
        Check.ask("timeout", () -> pool.submit(channel::take).get(5, TimeUnit.MILLISECONDS));
        pool.shutdownNow();
        Check.show("terminated", pool.awaitTermination(1, TimeUnit.MINUTES));
        Check.show("fork and join", ForkJoinPool.commonPool().invoke(new Fibonacci(18)));
    }
}
