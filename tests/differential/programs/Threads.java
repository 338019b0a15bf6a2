import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** The life of a thread: states, interrupts, uncaught exceptions and thread-locals. */
public class Threads {
    static volatile boolean stop;

    static Thread start(Check.Action body) {
        Thread thread = new Thread(() -> Check.attempt("body", body));
        thread.start();
        return thread;
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    static void interruptIn(Thread.State state, Check.Action body) throws InterruptedException {
        Thread thread = start(body);
        awaitState(thread, state);
        thread.interrupt();
        thread.join();
        Check.show(thread.getName(), thread.getState(), thread.isAlive(), thread.isInterrupted());
    }

    static void blockedThread(Object lock) throws InterruptedException {
        Thread blocked;
        synchronized (lock) {
            blocked = start(() -> {
                synchronized (lock) {
                    Check.show("entered", Thread.holdsLock(lock));
                }
            });
            awaitState(blocked, Thread.State.BLOCKED);
            Check.show("blocked in", blocked.getStackTrace()[0].getMethodName());
        }
        blocked.join();
        Check.attempt("second start", blocked::start);
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Check.show("main", main, main.getId(), main.isDaemon(),
                main.getThreadGroup().getParent().getName());
        Object lock = new Object();
        interruptIn(Thread.State.TIMED_WAITING, () -> Thread.sleep(600_000));
        interruptIn(Thread.State.WAITING, main::join);
        interruptIn(Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        main.interrupt();
        Check.attempt("interrupted beforehand", () -> Thread.sleep(600_000));
        LockSupport.unpark(main);
        LockSupport.park();
        Check.show("permit", Thread.interrupted());
        blockedThread(lock);

        // The collector must be able to stop a loop that makes no calls.
        Thread spinner = start(() -> {
            while (!stop) {
                continue;
            }
        });
        Thread.sleep(30);
        System.gc();
        Check.show("listed", Thread.getAllStackTraces().containsKey(spinner));
        stop = true;
        spinner.join();

        Thread failing = new Thread(() -> Arrays.asList().get(0), "failing");
        failing.setUncaughtExceptionHandler((thread, e) ->
                Check.show(thread.getName(), e.getClass()));
        failing.start();
        failing.join();
        ThreadLocal<String> plain = new ThreadLocal<>();
        ThreadLocal<String> inherited = new InheritableThreadLocal<>();
        plain.set("plain");
        inherited.set("inherited");
        start(() -> Check.show("locals", plain.get(), inherited.get())).join();
    }
}
