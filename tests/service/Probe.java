import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.util.TreeMap;

/** Shows what a launch sees of its process. Its arguments are steps, each with its operands. */
public class Probe {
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
            case "taint" -> taint();
            case "processors" -> System.out.println(Runtime.getRuntime().availableProcessors());
            case "cat" -> System.out.print(read(word()));
            case "grep" -> grep(word(), word());
            case "append" -> append(word());
            case "read" -> System.out.println(System.in.read());
            case "close-output" -> System.out.close();
            case "hook" -> Runtime.getRuntime().addShutdownHook(new Hook());
            case "serve" -> serve();
            case "load" -> Class.forName(word());
            case "shell" -> shell(word());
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
        System.out.println(counter++ + " " + System.setProperty("tainted", "yes"));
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
