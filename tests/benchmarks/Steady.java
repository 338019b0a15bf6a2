import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Repeats a program's main method, and prints what every round printed. The mean wall and CPU
 * seconds of a round after the warm-up go to a file.
 *
 * <p>Arguments: the class, the CPU seconds to measure, and the file.
 */
public class Steady {
    private static final double SLICE_SECONDS = 0.7;
    private static final int MAX_SLICES = 20;
    private static final long QUIET_MILLISECONDS = 10;

    private final Method main;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private String expected;

    Steady(String className) throws ReflectiveOperationException {
        main = Class.forName(className).getMethod("main", String[].class);
        System.setOut(new PrintStream(output, true));
    }

    static double cpuSeconds() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    /** Counts CPU time, so that a busy machine does not cut the warm-up short. */
    int repeatFor(double seconds) throws ReflectiveOperationException {
        int rounds = 0;
        for (double end = cpuSeconds() + seconds; cpuSeconds() < end; rounds++) {
            output.reset();
            main.invoke(null, (Object) new String[0]);
            if (expected != null && !expected.equals(output.toString())) {
                throw new IllegalStateException("a round printed " + output + " after " + expected);
            }
            expected = output.toString();
        }
        return rounds;
    }

    /** Goes on until a slice passes in which the JIT, if there is one, has next to nothing to do. */
    void warmUp() throws ReflectiveOperationException {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int slice = 0; compiler != null && slice < MAX_SLICES; slice++) {
            long before = compiler.getTotalCompilationTime();
            repeatFor(SLICE_SECONDS);
            if (slice > 0 && compiler.getTotalCompilationTime() - before < QUIET_MILLISECONDS) {
                return;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        Steady program = new Steady(args[0]);
        program.warmUp();
        double cpuStart = cpuSeconds();
        long wallStart = System.nanoTime();
        int rounds = program.repeatFor(Double.parseDouble(args[1]));
        double wall = (System.nanoTime() - wallStart) / 1e9;
        double cpu = cpuSeconds() - cpuStart;
        Files.writeString(Path.of(args[2]), wall / rounds + " " + cpu / rounds + "\n");
        out.print(program.expected);
    }
}
