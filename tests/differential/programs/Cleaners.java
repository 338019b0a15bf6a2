// options: -Xmx32m
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** Cleaning actions, and the direct buffers that depend on them. */
public class Cleaners {
    public static void main(String[] args) throws Exception {
        Cleaner cleaner = Cleaner.create();
        AtomicInteger cleaned = new AtomicInteger();
        Object kept = new Object();
        Cleaner.Cleanable explicit = cleaner.register(kept, () -> cleaned.addAndGet(1_000));
        for (int i = 0; i < 100; i++) {
            cleaner.register(new Object(), cleaned::incrementAndGet);
        }
        Check.show("unreachable", Check.collectUntil(() -> cleaned.get() == 100));
        explicit.clean();
        explicit.clean();
        Check.show("explicit", cleaned.get());
        Reference.reachabilityFence(kept);
        long capacity = 0;
        for (int i = 0; i < 40; i++) {
            capacity += ByteBuffer.allocateDirect(4 << 20).capacity();
        }
        Check.show("direct memory is reused", capacity);
    }
}
