import java.io.OutputStream;

/** Child processes: streams, environment, exit status and signals. */
public class Subprocesses {
    static String output(Process process) throws Exception {
        return new String(process.getInputStream().readAllBytes()).strip() + " -> "
                + process.waitFor();
    }

    public static void main(String[] args) throws Exception {
        ProcessBuilder shell =
                new ProcessBuilder("sh", "-c", "echo $ADDED $TEST_VARIABLE; echo err >&2; exit 3");
        shell.environment().put("ADDED", "added");
        Check.show("shell", output(shell.redirectErrorStream(true).start()));
        Process filter = new ProcessBuilder("tr", "a-z", "A-Z").start();
        try (OutputStream in = filter.getOutputStream()) {
            in.write("piped".getBytes());
        }
        Check.show("filter", output(filter));
        Check.show("inherited", new ProcessBuilder("cat").inheritIO().start().waitFor());
        String parent = output(new ProcessBuilder("sh", "-c", "echo $PPID").start());
        Check.show("own pid", parent.equals(ProcessHandle.current().pid() + " -> 0"));
        Process sleeper = new ProcessBuilder("sleep", "60").start();
        sleeper.destroy();
        Check.show("terminated", sleeper.onExit().get().exitValue());
        Check.attempt("absent", () -> new ProcessBuilder("./absent").start());
    }
}
