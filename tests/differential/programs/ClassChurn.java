// options: -Xmx64m
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

/**
 * Makes and drops classes from two threads, so that new ones take the addresses of the dead while
 * shared call sites, casts and compiled code remember those. An argument multiplies the rounds.
 */
public class ClassChurn {
    private static final String PREFIX = "ClassChurn$Made";

    public abstract static class Shape implements IntUnaryOperator {
        public abstract int sides();

        /** The types of the guest and of the host must agree, though nobody loads them. */
        public void accept(Unloaded unused) {}
    }

    public static class Unloaded {}

    public static class Made0000000 extends Shape {
        static final String NAME = "text of Made0000000";

        @Override
        public int sides() {
            return NAME.hashCode() & 7;
        }

        @Override
        public int applyAsInt(int value) {
            return value * 3 + 1;
        }

        @Override
        public void accept(Unloaded unused) {}
    }

    public static class MadeHeavy extends Shape {
        static final byte[] BALLAST = new byte[1 << 20];

        @Override
        public int sides() {
            return BALLAST.length >> 18;
        }

        @Override
        public int applyAsInt(int value) {
            IntUnaryOperator inner = x -> x ^ BALLAST.length;
            return inner.applyAsInt(value);
        }
    }

    public static class MadeStranger {}

    interface Maker {
        Class<?> make(int round) throws ReflectiveOperationException;
    }

    private static final byte[] MODEL = BytesLoader.classFile(PREFIX + "0000000");
    private static final byte[] HEAVY = BytesLoader.classFile(PREFIX + "Heavy");
    private static final byte[] STRANGER = BytesLoader.classFile(PREFIX + "Stranger");

    static byte[] numbered(int round) {
        return BytesLoader.rename(MODEL, "Made0000000", "Made" + (1000000 + round));
    }

    static Class<?> define(byte[] bytes) {
        return new BytesLoader(null, PREFIX).define(null, bytes);
    }

    static Class<?> hide(byte[] bytes) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    }

    static long use(Object made, int calls) {
        long sum = 0;
        for (int i = 0; i < calls; i++) {
            sum += made instanceof IntUnaryOperator operator ? operator.applyAsInt(i) : -1;
            sum += made instanceof Shape shape ? shape.sides() : -2;
        }
        return sum;
    }

    static long churn(int rounds, Maker maker) throws ReflectiveOperationException {
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            Object made = maker.make(round).getConstructor().newInstance();
            checksum = Check.mix(checksum, use(made, round % 1000 == 0 ? 20000 : 2));
        }
        return checksum;
    }

    static int proxies(int rounds) {
        int sum = 0;
        for (int round = 0; round < rounds; round++) {
            Object proxy = Proxy.newProxyInstance(new BytesLoader(null, PREFIX),
                    new Class<?>[] {IntUnaryOperator.class}, (self, method, given) -> given[0]);
            sum += ((IntUnaryOperator) proxy).applyAsInt(round);
        }
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        int scale = arguments.length == 0 ? 1 : Integer.parseInt(arguments[0]);
        long[] hidden = new long[1];
        Thread other = new Thread(() -> Check.attempt("hidden", () -> hidden[0] =
                churn(10000 * scale, round -> hide(round % 5 == 4 ? STRANGER : numbered(round)))));
        other.start();
        long small = churn(2000 * scale, round -> define(round % 3 == 2 ? STRANGER : numbered(round)));
        long heavy = churn(200 * scale, round -> define(HEAVY));
        other.join();
        Check.show("checksums", hidden[0], small, heavy, proxies(100 * scale));
        System.gc();
        Check.show("nearly all unloaded",
                ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 12000L * scale);
    }
}
