/** Prints what the programs observe. The stock VM's output is the expected value. */
final class Check {
    interface Action {
        void run() throws Throwable;
    }

    interface Query {
        Object get() throws Throwable;
    }

    private Check() {}

    /** Needs no invokedynamic, so that the programs on basic topics do not either. */
    static void show(String label, Object... values) {
        StringBuilder line = new StringBuilder(label).append(':');
        for (Object value : values) {
            line.append(' ').append(value);
        }
        System.out.println(line);
    }

    /** Shows the result, or the class of what was thrown. */
    static void ask(String label, Query query) {
        try {
            show(label, query.get());
        } catch (Throwable thrown) {
            show(label, "threw", thrown.getClass().getName());
        }
    }

    static void attempt(String label, Action action) {
        ask(label, () -> {
            action.run();
            return "completed";
        });
    }

    /** Shows the message of what was thrown as well. */
    static void explain(String label, Action action) {
        try {
            action.run();
            show(label, "completed");
        } catch (Throwable thrown) {
            show(label, "threw", thrown);
        }
    }

    static long mix(long checksum, long value) {
        return (checksum ^ value) * 0x100000001B3L + (checksum >>> 29);
    }

    /** All NaNs count as one, since Java leaves their bits open. */
    static long mix(long checksum, double value) {
        return mix(checksum, Double.doubleToLongBits(value));
    }

    static long mix(long checksum, boolean value) {
        return mix(checksum, value ? 1 : 2);
    }

    /** Collects until the condition holds, and gives up after about ten seconds. */
    static boolean collectUntil(java.util.function.BooleanSupplier condition)
            throws InterruptedException {
        for (int i = 0; i < 500 && !condition.getAsBoolean(); i++) {
            System.gc();
            Thread.sleep(20);
        }
        return condition.getAsBoolean();
    }
}
