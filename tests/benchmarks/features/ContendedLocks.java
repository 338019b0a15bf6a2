import java.util.concurrent.locks.ReentrantLock;

/** Two threads do nothing but take one ReentrantLock. */
public class ContendedLocks {
    static final ReentrantLock LOCK = new ReentrantLock();
    static long count;

    static void countOften() {
        for (int i = 0; i < 1_000_000; i++) {
            LOCK.lock();
            try {
                count++;
            } finally {
                LOCK.unlock();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        count = 0;
        Thread other = new Thread(ContendedLocks::countOften);
        other.start();
        countOften();
        other.join();
        System.out.println(count);
    }
}
