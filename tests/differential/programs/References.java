// options: -Xmx32m
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Weak, soft and phantom references are cleared when they must be, and not before. */
public class References {
    static Object strong;

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        strong = new int[] {7};
        WeakReference<Object> weak = new WeakReference<>(strong, queue);
        PhantomReference<Object> phantom = new PhantomReference<>(strong, queue);
        System.gc();
        Check.show("reachable", weak.get() == strong, phantom.get(), phantom.refersTo(strong),
                queue.poll());
        strong = null;
        Check.show("cleared",
                Check.collectUntil(() -> weak.refersTo(null) && phantom.refersTo(null)));
        List<Reference<?>> queued = List.of(queue.remove(), queue.remove());
        Check.show("queued", queued.contains(weak), queued.contains(phantom), queue.poll());

        WeakReference<Object> manual = new WeakReference<>(queue, queue);
        Check.show("by hand", manual.enqueue(), manual.enqueue(), manual.get(),
                queue.poll() == manual);

        Map<Object, Integer> map = new WeakHashMap<>();
        List<Object> kept = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            kept.add(new Object());
            map.put(kept.get(i), i);
        }
        kept.subList(10, kept.size()).clear();
        Check.show("weak map", Check.collectUntil(() -> map.size() == 10), map.get(kept.get(9)));

        SoftReference<Object> soft = new SoftReference<>(new byte[100]);
        WeakReference<Object> softlyHeld = new WeakReference<>(soft.get());
        System.gc();
        Check.show("soft survives", softlyHeld.get() != null, soft.get() != null);
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            cache.add(new SoftReference<>(new byte[1 << 20]));
        }
        Check.show("soft yields to pressure", cache.get(0).get() == null);
    }
}
