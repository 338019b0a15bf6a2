// status: 1
/**
 * After main throws, the VM waits for user threads but not for daemons, and then runs the hooks.
 */
public class ShutdownHooks {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runtime runtime = Runtime.getRuntime();
        runtime.addShutdownHook(new Thread(() -> {
            Check.show("hook", main.isAlive());
            Check.explain("too late", () -> runtime.addShutdownHook(new Thread()));
        }));
        Thread removed = new Thread(() -> Check.show("removed", "ran"));
        runtime.addShutdownHook(removed);
        Check.show("removed", runtime.removeShutdownHook(removed));
        Thread daemon = new Thread(() -> Check.attempt("daemon", () -> Thread.sleep(600_000)));
        daemon.setDaemon(true);
        daemon.start();
        new Thread(() -> Check.attempt("outlives main", main::join)).start();
        main.setUncaughtExceptionHandler((thread, e) -> Check.show("uncaught", e));
        throw new IllegalStateException("from main");
    }
}
