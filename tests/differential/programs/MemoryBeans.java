// options: -Xmx128m -XX:+UseSerialGC -XX:MaxDirectMemorySize=3m -Xss2m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import javax.management.openmbean.CompositeData;

/** Memory pools, collectors, their notifications, VM flags, and the platform's bean server. */
public class MemoryBeans {
    static final int LARGE = 20 << 20;
    static volatile Object kept;

    static BlockingQueue<Notification> listenTo(Object bean) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        ((NotificationEmitter) bean).addNotificationListener((n, back) -> queue.add(n), null, null);
        return queue;
    }

    static MemoryPoolMXBean pools() {
        MemoryPoolMXBean old = null;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            old = pool.getName().equals("Tenured Gen") ? pool : old;
        }
        ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(pool -> pool.getName() + " " + pool.isUsageThresholdSupported() + " "
                        + new TreeSet<>(List.of(pool.getMemoryManagerNames())))
                .sorted().forEach(System.out::println);
        return old;
    }

    static void collections(MemoryPoolMXBean old) throws InterruptedException {
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        GarbageCollectorMXBean young = collectors.get(0);
        GarbageCollectorMXBean full = collectors.get(1);
        for (long count = young.getCollectionCount(); young.getCollectionCount() == count;) {
            kept = new byte[1000];
        }
        BlockingQueue<Notification> events = listenTo(full);
        kept = new byte[LARGE];
        System.gc();
        GarbageCollectionNotificationInfo event;
        do {
            event = GarbageCollectionNotificationInfo.from(
                    (CompositeData) events.take().getUserData());
        } while (event.getGcCause().equals("Allocation Failure"));
        GcInfo info = event.getGcInfo();
        Check.show("event", event.getGcName(), event.getGcAction(), event.getGcCause(),
                info.getMemoryUsageAfterGc().get(old.getName()).getUsed() > LARGE,
                info.getEndTime() >= info.getStartTime(),
                info.getId() <= full.getCollectionCount());
        Check.show("last", full.getLastGcInfo().getId() >= info.getId(),
                old.getCollectionUsage().getUsed() > LARGE);
    }

    static void thresholds(MemoryPoolMXBean old) throws InterruptedException {
        BlockingQueue<Notification> alerts = listenTo(ManagementFactory.getMemoryMXBean());
        old.setUsageThreshold(LARGE);
        old.setCollectionUsageThreshold(LARGE);
        System.gc();
        TreeSet<String> seen = new TreeSet<>();
        while (seen.size() < 2) {
            Notification alert = alerts.take();
            var info = MemoryNotificationInfo.from((CompositeData) alert.getUserData());
            seen.add(alert.getType() + " " + info.getPoolName());
        }
        Check.show("alerts", seen, old.isUsageThresholdExceeded(), old.getUsageThresholdCount());
        kept = null;
        Check.show("freed", Check.collectUntil(() -> old.getUsage().getUsed() < LARGE),
                old.getPeakUsage().getUsed() > LARGE);
        old.resetPeakUsage();
        Check.show("peak after reset", old.getPeakUsage().getUsed() > LARGE);
    }

    static void flags() {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "MaxDirectMemorySize", "ThreadStackSize",
                "ObjectAlignmentInBytes", "DisableExplicitGC", "CompactStrings", "UseSerialGC")) {
            VMOption option = bean.getVMOption(name);
            Check.show(name, option.getValue(), option.getOrigin(), option.isWriteable());
        }
        Check.show("references", bean.getVMOption("UseCompressedOops").getValue());
        Check.explain("unknown", () -> bean.getVMOption("Bogus"));
        Check.explain("read-only", () -> bean.setVMOption("MaxHeapSize", "1"));
    }

    /** Reads every attribute, as a monitoring agent does. A bean may decline one, but not fail. */
    static void server() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        TreeSet<String> types = new TreeSet<>();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                    types.add(name.getKeyProperty("type"));
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)
                            || e.getCause().getMessage().contains("This VM")) {
                        Check.show("failed", name, attribute.getName(), e);
                    }
                }
            }
        }
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        Check.show("compilation time", compiler == null || compiler.getTotalCompilationTime() >= 0);
        types.remove("Compilation"); // Stock has none under -Xint.
        Check.show("beans", types);
    }

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean old = pools();
        collections(old);
        thresholds(old);
        flags();
        server();
    }
}
