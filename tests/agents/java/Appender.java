import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarFile;

/**
 * Given two jars, attaches the first as an agent, which adds a copy of the second to the boot class
 * path and deletes it. Given one, only deletes that.
 */
public class Appender {
    /** Both class paths have this, and the program loads it before the agent comes. */
    public static class Early {}

    /** Both have this too, and the program loads it afterwards. */
    public static class Late {}

    /** Only the boot class path has this. */
    public static class Taker {
        public static boolean take(Early early) {
            return early.getClass() == Early.class;
        }
    }

    public static void agentmain(String jar, Instrumentation instrumentation) throws Exception {
        Path copy = Files.copy(Path.of(jar), Path.of("copy.jar"));
        try (JarFile file = new JarFile(copy.toFile())) {
            instrumentation.appendToBootstrapClassLoaderSearch(file);
        }
        Files.delete(copy);
    }

    public static void main(String[] args) throws Exception {
        Early early = new Early();
        if (args.length == 2) {
            VirtualMachine.attach("" + ProcessHandle.current().pid()).loadAgent(args[0], args[1]);
        } else if (args.length == 1) {
            Files.delete(Path.of(args[0]));
        }
        boolean isOfBoot = Class.forName("Appender$Late").getClassLoader() == null;
        System.out.println(isOfBoot ? "boot" : "app");
        try {
            System.out.println(Taker.take(early));
        } catch (LinkageError e) {
            System.out.println(e.getClass().getName());
        }
    }
}
