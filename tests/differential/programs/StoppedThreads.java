import java.util.concurrent.locks.LockSupport;

/** Thread.stop throws from the very call that blocks, before the thread does anything else. */
@SuppressWarnings("deprecation")
public class StoppedThreads {
    static final Object monitor = new Object();
    static volatile boolean returned;

    static void park() {
        LockSupport.park();
        returned = true;
    }

    static void parkAndClear() {
        LockSupport.parkNanos(Long.MAX_VALUE);
        Thread.interrupted();
        returned = true;
    }

    static void sleep() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
        returned = true;
    }

    static void await() throws InterruptedException {
        synchronized (monitor) {
            monitor.wait();
            returned = true;
        }
    }

    static void check(String label, Thread.State state, Check.Action block) throws Exception {
        returned = false;
        Thread thread = new Thread(() -> {
            try {
                block.run();
                Thread.sleep(Long.MAX_VALUE);
            } catch (Throwable e) {
                Check.show(label, e, returned, Thread.interrupted());
            }
        });
        thread.start();
        while (thread.getState() != state) {
            Thread.yield();
        }
        thread.stop();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        check("parked", Thread.State.WAITING, StoppedThreads::park);
        check("clearing", Thread.State.TIMED_WAITING, StoppedThreads::parkAndClear);
        check("sleeping", Thread.State.TIMED_WAITING, StoppedThreads::sleep);
        check("waiting", Thread.State.WAITING, StoppedThreads::await);
    }
}
