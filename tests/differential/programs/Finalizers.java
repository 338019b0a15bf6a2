import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;

/** A finalizer runs once, sees its object whole, and may bring it back. */
public class Finalizers {
    static final AtomicInteger RUNS = new AtomicInteger();
    static volatile Phoenix risen;

    static class Phoenix implements Cloneable {
        final int[] payload = {42};

        Phoenix copy() throws CloneNotSupportedException {
            return (Phoenix) clone();
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            risen = this;
            RUNS.incrementAndGet();
            throw new IllegalStateException("is ignored");
        }
    }

    public static void main(String[] args) throws Exception {
        risen = new Phoenix();
        WeakReference<Object> weak = new WeakReference<>(risen);
        PhantomReference<Object> phantom = new PhantomReference<>(risen, null);
        risen = null;
        Check.show("finalised", Check.collectUntil(() -> RUNS.get() == 1));
        Check.show("risen", risen.payload[0], weak.get(), phantom.refersTo(risen));
        risen = null;
        Check.show("only once", Check.collectUntil(() -> phantom.refersTo(null)), RUNS.get());
        for (int i = 0; i < 5_000; i++) {
            new Phoenix().copy();
        }
        Check.show("unused objects and clones", Check.collectUntil(() -> RUNS.get() == 10_001));
    }
}
