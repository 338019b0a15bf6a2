import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** Contended and deeply nested locks, wait and notify, and hash codes of locked objects. */
public class Monitors {
    final Queue<Integer> queue = new ArrayDeque<>();
    long counter;

    synchronized void put(int value) throws InterruptedException {
        while (queue.size() == 4) {
            wait();
        }
        queue.add(value);
        notifyAll();
    }

    synchronized void take() throws InterruptedException {
        while (queue.isEmpty()) {
            wait();
        }
        counter += queue.remove();
        notifyAll();
    }

    /** Waiting must release every level of the lock, and restore them all. */
    synchronized int nest(int depth) throws InterruptedException {
        if (depth == 0) {
            Thread other = new Thread(this::increment);
            long before = counter;
            other.start();
            while (counter == before) {
                wait(1);
            }
            return 0;
        }
        return nest(depth - 1) + (Thread.holdsLock(this) ? 1 : 0);
    }

    synchronized void increment() {
        counter++;
    }

    /** Hot enough to be compiled, so that its entries meet thin and inflated locks at any depth. */
    synchronized void incrementWithin(int depth) throws InterruptedException {
        if (depth > 0) {
            incrementWithin(depth - 1);
        } else if (counter % 4096 == 0) {
            notifyAll();
            wait(1);
        }
        counter++;
    }

    static void inParallel(int times, Check.Action... actions) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Check.Action action : actions) {
            threads.add(new Thread(() -> {
                try {
                    for (int i = 0; i < times; i++) {
                        action.run();
                    }
                } catch (Throwable e) {
                    Check.show("failed", e);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void main(String[] args) throws Exception {
        Monitors shared = new Monitors();
        int hash = shared.hashCode();
        inParallel(30_000, shared::increment, shared::increment, shared::increment,
                shared::increment);
        Check.show("contended", shared.counter);
        inParallel(1_000, () -> shared.put(1), () -> shared.put(10), shared::take, shared::take);
        Check.show("handed over", shared.counter);
        Monitors deep = new Monitors();
        inParallel(20_000, () -> deep.incrementWithin(0), () -> deep.incrementWithin(1),
                () -> deep.incrementWithin(3));
        for (int depth = 500; depth < 520; depth++) {
            Monitors alone = new Monitors();
            alone.counter = 1;
            alone.incrementWithin(depth);
            deep.counter += Thread.holdsLock(alone) ? 0 : alone.counter;
        }
        Check.show("contended and nested", deep.counter, Thread.holdsLock(deep));
        Check.show("nested", new Monitors().nest(1_000), Thread.holdsLock(shared));
        Object fresh = new Object();
        int hashWhileLocked;
        synchronized (fresh) {
            hashWhileLocked = fresh.hashCode();
            System.gc();
            Check.attempt("negative timeout", () -> fresh.wait(-1));
            Thread.currentThread().interrupt();
            Check.attempt("interrupted", fresh::wait);
            Check.show("still held", Thread.holdsLock(fresh), Thread.interrupted());
        }
        Check.show("hash kept", shared.hashCode() == hash, fresh.hashCode() == hashWhileLocked);
        Check.attempt("wait unowned", fresh::wait);
        Check.attempt("notify unowned", fresh::notifyAll);
        synchronized (String.class) {
            String.class.wait(1);
            Check.show("library object", Thread.holdsLock(String.class));
        }
    }
}
