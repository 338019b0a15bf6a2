import java.io.File;
import java.io.FileInputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The JDK's native libraries through JNI: files, mappings, selectors and zip archives. */
public class FilesAndChannels {
    static void files() throws Exception {
        Path text = Files.createDirectories(Path.of("a/b")).resolve("text");
        Files.writeString(text, "one\ntwo\n");
        Files.writeString(text, "three\n", StandardOpenOption.APPEND);
        Files.createSymbolicLink(Path.of("a/link"), Path.of("b/text"));
        try (var paths = Files.walk(Path.of("a"))) {
            Check.show("tree", paths.sorted().toList(), Files.readAllLines(Path.of("a/link")),
                    Files.size(text));
        }
        Check.explain("not empty", () -> Files.delete(Path.of("a")));
        Check.explain("absent", () -> new FileInputStream("absent").close());
        Check.show("old style", new File("a/b").list()[0],
                new File("a/link").getCanonicalFile().getName());
    }

    static void mappings() throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("data", "rw")) {
            ByteBuffer mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 8_000);
            for (int i = 0; i < 1_000; i++) {
                mapped.order(i % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                        .putDouble(i / 3.0);
            }
            file.seek(16);
            int[] swapped = new int[2];
            mapped.position(17).order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(swapped);
            Check.show("mapped", file.readDouble(), swapped[1],
                    file.getChannel().tryLock().isValid());
        }
        byte[] digest =
                MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(Path.of("data")));
        Check.show("digest", HexFormat.of().formatHex(digest));
    }

    static void archives() throws Exception {
        try (ZipOutputStream out =
                new ZipOutputStream(Files.newOutputStream(Path.of("data.zip")))) {
            out.putNextEntry(new ZipEntry("data"));
            Files.copy(Path.of("data"), out);
        }
        try (ZipFile zip = new ZipFile("data.zip")) {
            ZipEntry entry = zip.getEntry("data");
            Check.show("zip", entry.getCrc(),
                    java.util.Arrays.hashCode(zip.getInputStream(entry).readAllBytes()));
        }
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        try (Selector selector = Selector.open()) {
            pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            Check.show("selected", selector.selectNow(), pipe.sink().write(ByteBuffer.allocate(5)),
                    selector.select());
        }
        Pipe silent = Pipe.open();
        Thread reader = new Thread(() ->
                Check.ask("interrupted read", () -> silent.source().read(ByteBuffer.allocate(1))));
        reader.start();
        Thread.sleep(20);
        reader.interrupt();
        reader.join();
    }

    public static void main(String[] args) throws Exception {
        files();
        mappings();
        archives();
        pipes();
        Check.show("standard input", new String(System.in.readAllBytes()).strip(),
                System.in.read());
    }
}
