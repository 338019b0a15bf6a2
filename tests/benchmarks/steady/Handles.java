import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Method and variable handles: constant ones, combined ones, and ones taken from a table. */
public class Handles {
    static final MethodHandle STEP;
    static final MethodHandle[] TABLE;
    static final VarHandle TOTAL;
    static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodType binary = MethodType.methodType(long.class, long.class, long.class);
            MethodHandle sum = lookup.findStatic(Long.class, "sum", binary);
            MethodHandle max = lookup.findStatic(Math.class, "max", binary);
            MethodHandle isOdd = lookup.findStatic(Handles.class, "isOdd",
                    MethodType.methodType(boolean.class, long.class));
            STEP = MethodHandles.guardWithTest(isOdd, sum, max);
            TABLE = new MethodHandle[] {MethodHandles.insertArguments(sum, 0, 7L),
                    MethodHandles.insertArguments(max, 1, 99L),
                    MethodHandles.insertArguments(STEP, 1, 5L)};
            TOTAL = lookup.findVarHandle(Handles.class, "total", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    long total;

    static boolean isOdd(long value) {
        return (value & 1) != 0;
    }

    public static void main(String[] args) throws Throwable {
        Handles counter = new Handles();
        byte[] bytes = new byte[1024];
        for (int i = 0; i < 2_000_000; i++) {
            long value = (long) STEP.invokeExact((long) i, (long) WORDS.get(bytes, i & 511));
            WORDS.set(bytes, i * 8 & 511, (long) TABLE[i % 3].invokeExact(value));
            TOTAL.setRelease(counter, (long) TOTAL.getAcquire(counter) + value);
            if (i % 16 == 0) {
                Object boxed = TABLE[i % 3].invoke((Object) value);
                TOTAL.getAndAdd(counter, (long) boxed);
            }
        }
        System.out.println(counter.total);
    }
}
