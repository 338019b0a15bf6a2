import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;

/** Threads: a pool whose tasks move money between locked accounts and count in a shared map. */
public class Workers {
    static final class Account {
        private long balance;

        synchronized long add(long amount) {
            return balance += amount;
        }
    }

    static final Account[] ACCOUNTS = new Account[1024];
    static final ConcurrentHashMap<Integer, LongAdder> COUNTS = new ConcurrentHashMap<>();

    static void transfer(int state) {
        for (int i = 0; i < 1_000; i++) {
            state = state * 1664525 + 1013904223;
            int amount = state >>> 24;
            ACCOUNTS[state >>> 8 & 1023].add(-amount);
            ACCOUNTS[state >>> 18 & 1023].add(amount);
            COUNTS.computeIfAbsent(amount, key -> new LongAdder()).increment();
        }
    }

    public static void main(String[] args) throws Exception {
        java.util.Arrays.setAll(ACCOUNTS, i -> new Account());
        COUNTS.clear();
        ExecutorService pool = Executors.newFixedThreadPool(4);
        List<Future<?>> tasks = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            int seed = i;
            tasks.add(pool.submit(() -> transfer(seed)));
        }
        for (Future<?> task : tasks) {
            task.get();
        }
        pool.shutdown();
        System.out.println(ACCOUNTS[7].add(0) + " " + COUNTS.get(7));
    }
}
