import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** Daemon threads that stay for good in each of the ways that a thread can be stuck. */
final class Stuck {
    static final class First {}

    static final class Second {}

    static final class Third {}

    private static final Phaser allLocked = new Phaser(4);
    private static final Object first = new First();
    private static final Object second = new Second();
    private static final Object third = new Third();
    // A compiler may drop the lock of an object that no other thread can reach.
    private static final Object outer = new int[0];
    private static final Object inner = new StringBuilder();
    private static final Stuck sleeper = new Stuck();
    private static final ReentrantLock lock = new ReentrantLock();

    private Stuck() {}

    static void cross(Object held, Object wanted) {
        synchronized (held) {
            allLocked.arriveAndAwaitAdvance();
            enter(wanted);
        }
    }

    /** In one line, as stock's tiers differ on the line of a thread that waits to enter. */
    static void enter(Object wanted) {
        synchronized (wanted) { System.out.println("entered"); }
    }

    static void monitorThenLock() {
        synchronized (third) {
            allLocked.arriveAndAwaitAdvance();
            lock.lock();
        }
    }

    static void lockThenMonitor() {
        lock.lock();
        allLocked.arriveAndAwaitAdvance();
        enter(third);
    }

    static synchronized void waitInside() throws InterruptedException {
        synchronized (outer) {
            synchronized (inner) {
                inner.wait();
            }
        }
    }

    synchronized void sleepInside() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
    }

    static Thread start(String name, Check.Action action) {
        Thread thread = new Thread(() -> Check.attempt(name, action), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void awaitFrame(Thread thread, Thread.State state, String method) {
        while (thread.getState() != state || List.of(thread.getStackTrace()).stream().limit(6)
                .noneMatch(frame -> frame.getMethodName().equals(method))) {
            Thread.yield();
        }
    }

    static List<Thread> startAll() {
        List<Thread> threads = List.of(
                start("stuck left", () -> cross(first, second)),
                start("stuck right", () -> cross(second, first)),
                start("stuck parking", Stuck::monitorThenLock),
                start("stuck locking", Stuck::lockThenMonitor),
                start("stuck waiting", Stuck::waitInside),
                start("stuck sleeping", sleeper::sleepInside),
                start("stuck latch", () -> new CountDownLatch(1).await()));
        awaitFrame(threads.get(0), Thread.State.BLOCKED, "enter");
        awaitFrame(threads.get(1), Thread.State.BLOCKED, "enter");
        awaitFrame(threads.get(2), Thread.State.WAITING, "lock");
        awaitFrame(threads.get(3), Thread.State.BLOCKED, "enter");
        awaitFrame(threads.get(4), Thread.State.WAITING, "waitInside");
        awaitFrame(threads.get(5), Thread.State.TIMED_WAITING, "sleepInside");
        awaitFrame(threads.get(6), Thread.State.WAITING, "await");
        return threads;
    }
}
