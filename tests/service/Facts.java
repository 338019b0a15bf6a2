import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Logger;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** What Probe's step `show` can print. */
final class Facts {
    private Facts() {}

    static Object find(String name) throws Exception {
        ProcessHandle self = ProcessHandle.current();
        return switch (name) {
            case "assertions" -> Facts.class.desiredAssertionStatus();
            case "opened" -> String.class.getModule().isOpen("java.lang", Facts.class.getModule());
            case "loader" -> ClassLoader.getSystemClassLoader().getClass().getName();
            case "depth" -> descend();
            case "hoard" -> hoard();
            case "heap" -> Runtime.getRuntime().maxMemory();
            case "pool" -> ForkJoinPool.getCommonPoolParallelism();
            case "console" -> System.console() != null;
            case "password" -> new String(System.console().readPassword("secret?"));
            case "pid" -> self.pid();
            case "parent" -> self.parent().get().pid();
            case "command" -> self.info().command().get();
            case "arguments" -> List.of(self.info().arguments().get());
            case "cpu" -> self.info().totalCpuDuration().get().toMillis();
            case "started" -> ManagementFactory.getRuntimeMXBean().getStartTime();
            case "uptime" -> ManagementFactory.getRuntimeMXBean().getUptime();
            case "wall" -> System.currentTimeMillis();
            case "monotonic" -> System.nanoTime();
            case "locale" -> Locale.getDefault() + " " + Charset.defaultCharset() + encodings();
            case "zone" -> TimeZone.getDefault().getID();
            case "random" -> random();
            case "order" -> Set.of("a", "b", "c", "d", "e", "f") + " " + Map.of(1, 1, 2, 2, 3, 3);
            case "initializers" -> Derived.ORDER;
            case "threads" -> threads();
            case "host" -> InetAddress.getLocalHost();
            case "trusted" -> trustedCount();
            case "logging" -> Logger.getLogger("").getLevel();
            case "security" -> Security.getProperty("probe");
            case "temporary" -> Files.createTempFile("", "").getParent();
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static int descend() {
        try {
            return 1 + descend();
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    private static String hoard() {
        try {
            return "kept " + new byte[40 << 20].length;
        } catch (OutOfMemoryError e) {
            return "out of memory";
        }
    }

    private static Map<String, String> encodings() {
        Map<String, String> found = new TreeMap<>();
        for (String key : System.getProperties().stringPropertyNames()) {
            if (key.endsWith(".encoding")) {
                found.put(key, System.getProperty(key));
            }
        }
        return found;
    }

    private static List<Object> random() throws Exception {
        File here = new File(".");
        return List.of(
                new Random().nextLong(),
                Math.random(),
                ThreadLocalRandom.current().nextLong(),
                new SplittableRandom().nextLong(),
                new SecureRandom().nextLong(),
                UUID.randomUUID(),
                deleted(File.createTempFile("old", "", here).toPath()),
                deleted(Files.createTempFile(here.toPath(), "new", "")));
    }

    /** A name that stayed taken would hide a repeat. */
    private static Path deleted(Path path) throws Exception {
        Files.delete(path);
        return path;
    }

    private static String threads() {
        Thread current = Thread.currentThread();
        return current + " " + current.getId() + " " + new Thread() + " " + Thread.activeCount();
    }

    private static int trustedCount() throws Exception {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init((KeyStore) null);
        return ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers().length;
    }

    private static class Base {
        static final List<String> EVENTS = new ArrayList<>(List.of("base " + System.getenv("X")));
    }

    private static final class Derived extends Base {
        static final String ORDER = EVENTS + " derived " + new Thread().getName();
    }
}
