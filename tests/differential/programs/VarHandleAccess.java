import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The access modes of field, array and view handles, for each width of value. */
public class VarHandleAccess {
    static final VarHandle COUNT = field("count", long.class);
    static String label = "a";
    byte tiny = -1;
    short small = 300;
    char letter = 'x';
    int whole = 5;
    long count = 1L << 40;
    float single = 1.5f;
    double wide = -0.0;
    final int fixed = 1;

    static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(VarHandleAccess.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    void exercise(String name, Class<?> type, Object first, Object second) {
        VarHandle handle = field(name, type);
        Check.show(name, handle.getAndSet(this, first), handle.compareAndSet(this, second, second),
                handle.compareAndExchange(this, first, second), handle.getAndAdd(this, first),
                handle.getAcquire(this));
    }

    public static void main(String[] args) throws Exception {
        VarHandleAccess holder = new VarHandleAccess();
        holder.exercise("tiny", byte.class, (byte) -100, (byte) -99);
        holder.exercise("small", short.class, (short) -2, Short.MIN_VALUE);
        holder.exercise("letter", char.class, '\1', 'a');
        holder.exercise("whole", int.class, -1, Integer.MIN_VALUE);
        holder.exercise("count", long.class, -1L, 1L << 32);
        holder.exercise("single", float.class, 0.25f, -8f);
        holder.exercise("wide", double.class, 0.1, 0.2);
        Check.attempt("final", () -> field("fixed", int.class).set(holder, 2));
        Check.attempt("wrong type", () -> COUNT.set(holder, "s"));
        Check.ask("null holder", () -> COUNT.get((VarHandleAccess) null));
        VarHandle shared = MethodHandles.lookup()
                .findStaticVarHandle(VarHandleAccess.class, "label", String.class);
        Check.show("static", shared.compareAndSet(new String("a"), "b"),
                shared.compareAndSet("a", "c"), label);
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        Check.attempt("store check", () -> element.setRelease(new String[1], 0, (Object) 1));
        Check.ask("bounds", () -> element.getVolatile(new String[1], 1));
        byte[] bytes = new byte[12];
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN)
                .set(bytes, 1, 0x0102030405060788L);
        Check.show("view", Arrays.toString(bytes),
                MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN)
                .get(bytes, 5));
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            sum += (long) COUNT.getAndBitwiseXor(holder, (long) i);
        }
        Check.show("hot", sum, holder.count);
    }
}
