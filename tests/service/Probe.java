import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** Shows what a launch sees of its process. Its arguments are steps, each with its operands. */
public class Probe {
    private static final List<OutputStream> HELD = new ArrayList<>();
    private static int counter;

    private final String[] words;
    private int next;

    private Probe(String[] words) {
        this.words = words;
    }

    public static void main(String[] args) throws Exception {
        Probe probe = new Probe(args);
        while (probe.next < args.length) {
            probe.step();
        }
    }

    private String word() {
        return words[next++];
    }

    private void step() throws Exception {
        String name = word();
        switch (name) {
            case "say" -> System.out.println(word());
            case "warn" -> System.err.println(word());
            case "echo" -> echo();
            case "environment" -> System.out.println(new TreeMap<>(System.getenv()));
            case "property" -> System.out.println(System.getProperty(word()));
            case "show" -> System.out.println(Facts.find(word()));
            case "taint" -> taint();
            case "processors" -> System.out.println(Runtime.getRuntime().availableProcessors());
            case "cat" -> System.out.print(read(word()));
            case "cat-path" -> System.out.print(Files.readString(Path.of(word())));
            case "grep" -> grep(word(), word());
            case "append" -> append(word());
            case "hold" -> HELD.add(new FileOutputStream(word(), true));
            case "read" -> System.out.println(System.in.read());
            case "close-output" -> System.out.close();
            case "hook" -> Runtime.getRuntime().addShutdownHook(new Hook());
            case "serve" -> serve();
            case "load" -> Class.forName(word());
            case "shell" -> shell(word());
            case "run" -> new ProcessBuilder(word()).inheritIO().start().waitFor();
            case "library" -> System.load(word());
            case "connect" -> connect(Integer.parseInt(word()));
            case "count" -> count(word());
            case "flood" -> flood();
            case "churn" -> churn();
            case "background" -> inBackground(word());
            case "late" -> new Late(Thread.currentThread()).start();
            case "try" -> attempt();
            case "sleep" -> Thread.sleep(Long.MAX_VALUE);
            case "exit" -> System.exit(Integer.parseInt(word()));
            case "halt" -> Runtime.getRuntime().halt(Integer.parseInt(word()));
            default -> throw new IllegalArgumentException(name);
        }
    }

    private void echo() {
        StringBuilder text = new StringBuilder();
        while (next < words.length) {
            text.append('[').append(word()).append(']');
        }
        System.out.println(text);
    }

    private static void shell(String script) throws IOException, InterruptedException {
        new ProcessBuilder("/bin/sh", "-c", script).inheritIO().start().waitFor();
    }

    private static void taint() {
        String property = System.setProperty("tainted", "yes");
        System.out.println(counter++ + " " + property + " " + Locale.getDefault());
        Locale.setDefault(Locale.JAPAN);
        Thread.currentThread().setName("tainted");
        new Thread().start();
    }

    /** Takes the next step, and prints how it fails. */
    private void attempt() {
        try {
            step();
        } catch (Exception | LinkageError e) {
            System.out.println(e);
        }
    }

    private static void connect(int port) throws IOException {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        System.out.println("connected");
    }

    /** Prints the signal's name each time it comes. Javac warns of any direct use of sun.misc. */
    private static void count(String name) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        Object printer = Proxy.newProxyInstance(null, new Class<?>[] {handler}, new Printer());
        signal.getMethod("handle", signal, handler)
                .invoke(null, signal.getConstructor(String.class).newInstance(name), printer);
    }

    private static void flood() {
        while (!System.out.checkError()) {
            System.out.println("line");
        }
        try {
            new FileOutputStream(FileDescriptor.out).write('x');
        } catch (IOException e) {
            System.err.println(e);
        }
    }

    private static void churn() throws InterruptedException {
        Thread collector = new Collector();
        collector.start();
        collector.join();
    }

    /** Leaves a daemon thread that repeats a step for ever, and reports any failure. */
    private void inBackground(String step) {
        Thread repeater = new Repeater(step.split(" "));
        repeater.setDaemon(true);
        repeater.start();
    }

    private static String read(String path) throws IOException {
        try (InputStream input = new FileInputStream(path)) {
            StringBuilder text = new StringBuilder();
            byte[] buffer = new byte[4096];
            for (int size; (size = input.read(buffer)) > 0; ) {
                text.append(new String(buffer, 0, size, StandardCharsets.ISO_8859_1));
            }
            return text.toString();
        }
    }

    private static void grep(String prefix, String path) throws IOException {
        for (String line : read(path).split("\n")) {
            if (line.startsWith(prefix)) {
                System.out.println(line);
            }
        }
    }

    private static void append(String path) throws IOException {
        try (OutputStream output = new FileOutputStream(path, true)) {
            output.write('x');
        }
    }

    /** Leaves a daemon thread blocked on a loopback port, and prints the port. */
    private static void serve() throws IOException {
        Acceptor acceptor = new Acceptor(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        acceptor.setDaemon(true);
        acceptor.start();
        System.out.println(acceptor.socket.getLocalPort());
    }

    private static final class Printer implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            System.out.println(arguments[0]);
            return null;
        }
    }

    private static final class Collector extends Thread {
        private byte[] garbage;

        @Override
        public void run() {
            for (int i = 0; i < 1000; i++) {
                garbage = new byte[1000];
            }
            System.gc();
        }
    }

    private static final class Repeater extends Thread {
        private final String[] step;

        Repeater(String[] step) {
            this.step = step;
        }

        @Override
        public void run() {
            try {
                while (true) {
                    main(step);
                }
            } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(66);
            }
        }
    }

    private static final class Late extends Thread {
        private final Thread awaited;

        Late(Thread awaited) {
            this.awaited = awaited;
        }

        @Override
        public void run() {
            try {
                awaited.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            System.out.println("late");
        }
    }

    private static final class Hook extends Thread {
        @Override
        public void run() {
            System.out.println("hook");
        }
    }

    private static final class Acceptor extends Thread {
        final ServerSocket socket;

        Acceptor(ServerSocket socket) {
            this.socket = socket;
        }

        @Override
        public void run() {
            try {
                socket.accept().close();
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
