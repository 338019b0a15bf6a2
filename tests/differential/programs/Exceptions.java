import java.util.Arrays;

/** Handlers, finally blocks, unwinding through locks, and stack traces. */
public class Exceptions {
    record Resource(String name) implements AutoCloseable {
        @Override
        public void close() {
            throw new IllegalStateException(name);
        }
    }

    static final Object LOCK = new Object();
    static int[] absent;

    @SuppressWarnings("finally")
    static int overridden(int kind) {
        int value = 1;
        try {
            try {
                value = 2 / kind;
                return value;
            } finally {
                value += 10;
                if (kind <= 0) {
                    return value;
                }
            }
        } finally {
            value = -1;
        }
    }

    static int raise(int kind) {
        return switch (kind) {
            case 0 -> absent[0];
            case 1 -> Edges.INTS[-kind];
            case 2 -> 1 / (kind - 2);
            case 3 -> ((String) LOCK).length();
            case 4 -> throw new AssertionError();
            case 5 -> throw null;
            default -> kind;
        };
    }

    static synchronized int locked(int kind) {
        synchronized (LOCK) {
            return raise(kind);
        }
    }

    /** Each handler must see the locals as they were at the throwing instruction. */
    static long localsInHandlers(int rounds) {
        long total = 0;
        double fraction = 0;
        for (int i = 0; i < rounds; i++) {
            int stage = 0;
            try {
                stage = 1;
                fraction += 0.5;
                total += raise(i % 37);
                stage = 2;
                total += locked(i % 41);
                stage = 3;
            } catch (NullPointerException | ArithmeticException e) {
                total = Check.mix(total, stage);
            } catch (RuntimeException e) {
                total = Check.mix(total, fraction + stage);
            } catch (Error e) {
                total -= stage;
            } finally {
                total += stage;
            }
        }
        return total;
    }

    static Throwable descend(int depth) {
        return depth == 0 ? new Throwable("deep") : descend(depth - 1);
    }

    static void traces() {
        try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
            throw new RuntimeException(first.name() + second.name(), descend(2));
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
        try {
            Arrays.asList("x").forEach(text -> Integer.parseInt(text));
        } catch (NumberFormatException e) {
            e.printStackTrace(System.out);
        }
        try {
            Thread.sleep(-1);
        } catch (IllegalArgumentException | InterruptedException e) {
            Check.show("native frame", e.getStackTrace()[0]);
        }
        Check.show("depth limit", descend(1500).getStackTrace().length);
        Throwable last = null;
        for (int i = 0; i < 5_000; i++) {
            last = descend(i % 3);
        }
        Check.show("inlined frames", Arrays.toString(last.getStackTrace()));
    }

    public static void main(String[] args) {
        Check.show("finally", overridden(1), overridden(0), overridden(-1));
        Check.show("handlers", localsInHandlers(30_000));
        Check.show("unlocked", Thread.holdsLock(LOCK), Thread.holdsLock(Exceptions.class));
        traces();
    }
}
