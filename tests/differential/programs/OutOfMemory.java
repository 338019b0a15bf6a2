// options: -Xmx16m
import java.util.ArrayList;
import java.util.List;

/** A program can catch OutOfMemoryError, drop its data and carry on, more than once. */
public class OutOfMemory {
    static List<long[]> hoard;

    static String exhaust(int length) {
        hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new long[length]);
            }
        } catch (OutOfMemoryError e) {
            long bytes = 8L * length * hoard.size();
            hoard = null;
            return e.getMessage() + ", within the limit: " + (bytes > 4 << 20 && bytes < 16 << 20);
        }
    }

    public static void main(String[] args) {
        Check.show("limit", Runtime.getRuntime().maxMemory() <= 16 << 20);
        for (int length : new int[] {100, 10_000, 100_000, 100}) {
            Check.show("exhausted", length, exhaust(length));
        }
        Check.explain("one array", () -> hoard = List.of(new long[10 << 20]));
        Check.attempt("many dimensions", () -> hoard = List.of(new long[1_000][10_000]));
        Check.show("recovered", new byte[4 << 20].length);
    }
}
