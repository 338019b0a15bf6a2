import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Touching a mapped file beyond its end throws InternalError, at once or soon after. */
public class TruncatedMapping {
    static final int SIZE = 1 << 16;
    static volatile long sink;

    static void touch(String label, Runnable access) {
        Check.attempt(label, () -> {
            access.run();
            System.gc();
            Thread.sleep(1);
            System.gc();
        });
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            byte[] bytes = new byte[SIZE];
            touch("whole", () -> buffer.put(0, bytes));
            file.truncate(0);
            touch("read", () -> sink = buffer.getLong(8));
            touch("write", () -> buffer.putInt(8, 1));
            touch("short copy", () -> buffer.get(0, bytes, 0, 200));
            touch("long copy", () -> buffer.put(0, bytes));
            file.write(ByteBuffer.wrap(new byte[] {42}), 8);
            Check.show("grown again", buffer.get(8));
        }
    }
}
