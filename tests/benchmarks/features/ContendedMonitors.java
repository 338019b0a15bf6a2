/** Two threads do nothing but enter one monitor. */
public class ContendedMonitors {
    static long count;

    static void countOften() {
        for (int i = 0; i < 1_000_000; i++) {
            synchronized (ContendedMonitors.class) {
                count++;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        count = 0;
        Thread other = new Thread(ContendedMonitors::countOften);
        other.start();
        countOften();
        other.join();
        System.out.println(count);
    }
}
