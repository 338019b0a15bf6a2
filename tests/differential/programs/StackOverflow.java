/** StackOverflowError is caught in any thread and frame size, and releases the locks on its way. */
public class StackOverflow {
    static final Object LOCK = new Object();
    static int entered;
    static int left;

    static int plain(int depth) {
        return plain(depth + 1) + 1;
    }

    static double wide(long a, double b, long c, double d, long e, double f, long g, double h,
            long i) {
        return wide(c, d, e, f, g, h, i, b + 1, a + 1) + a + b + c + d + e + f + g + h + i;
    }

    static void locking() {
        entered++;
        try {
            synchronized (LOCK) {
                locking();
            }
        } finally {
            left++;
        }
    }

    static int bounded(int depth) {
        return depth == 0 ? 0 : bounded(depth - 1) + 1;
    }

    static void overflowEveryWay() {
        Check.ask("plain", () -> plain(0));
        Check.ask("wide", () -> wide(1, 2, 3, 4, 5, 6, 7, 8, 9));
        Check.attempt("locking", StackOverflow::locking);
        Check.show("unwound", entered == left, Thread.holdsLock(LOCK));
        java.util.List<Object> cycle = new java.util.ArrayList<>();
        cycle.add(cycle);
        Check.ask("in the library", cycle::hashCode);
    }

    static void runWithStack(long size, Runnable body) throws InterruptedException {
        Thread thread = new Thread(null, body, "sized", size);
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) {
            overflowEveryWay();
        }
        try {
            plain(0);
        } catch (StackOverflowError e) {
            Check.show("trace", e.getMessage(), e.getStackTrace().length, e.getStackTrace()[1]);
        }
        Check.ask("ordinary depth", () -> bounded(5_000));
        runWithStack(256 << 10, StackOverflow::overflowEveryWay);
        runWithStack(128 << 20, () -> Check.ask("large stack", () -> bounded(200_000)));
    }
}
