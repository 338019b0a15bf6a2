/** Ends in the way that its first argument names. */
public class Exit {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        int number = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "exit" -> System.exit(number);
            case "halt" -> Runtime.getRuntime().halt(number);
            case "thread" -> new Thread(() -> System.exit(number)).start();
            case "signal" -> {
                new ProcessBuilder("sh", "-c", "kill -" + number + " $PPID").start();
                Thread.sleep(600_000);
            }
            default -> throw new IllegalStateException("uncaught", new Error("cause"));
        }
    }
}
