// options: -Dgiven=a=b -Dempty -Djava.io.tmpdir=scratch -ea -da:LaunchState$Quiet
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** What a program sees of its process must come from this launch, whatever was carried over. */
public class LaunchState {
    static final List<String> PROPERTIES = List.of("given", "empty", "java.io.tmpdir", "java.home",
            "java.version", "java.class.path", "java.class.version",
            "java.vm.specification.version",
            "sun.java.command", "sun.java.launcher", "file.encoding", "native.encoding",
            "sun.jnu.encoding",
            "user.name", "user.home", "user.language", "user.country", "user.timezone", "os.name",
            "os.version");

    static class Quiet {}

    static String caller() {
        return new Throwable().getStackTrace()[1].getClassName().replaceAll("[0-9]", "");
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("sun.reflect.noInflation", "true");
        Check.show("reflection", LaunchState.class.getDeclaredMethod("caller").invoke(null));
        for (String name : PROPERTIES) {
            Check.show(name, System.getProperty(name));
        }
        new TreeMap<>(System.getenv()).forEach(Check::show);
        Path directory = Path.of("/proc/self/cwd").toRealPath();
        Check.show("directory", directory.toString().equals(System.getProperty("user.dir")),
                Path.of("").toAbsolutePath().equals(directory),
                new File("").getAbsoluteFile().toPath().equals(directory));
        Check.show("locale", Locale.getDefault(), Charset.defaultCharset(), "\u00e9\u20ac",
                String.format("%,.1f", 1234.5));
        Check.show("zone", Instant.EPOCH.atZone(ZoneId.systemDefault()));
        Check.show("assertions", LaunchState.class.desiredAssertionStatus(),
                Quiet.class.desiredAssertionStatus(), String.class.desiredAssertionStatus());
        Check.show("process", Runtime.getRuntime().availableProcessors(), System.console(),
                new Thread().getName());
    }
}
