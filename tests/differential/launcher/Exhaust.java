import java.nio.file.Files;
import java.nio.file.Path;

/** Collects and runs out of memory twice, and then looks for its own name in the given logs. */
public class Exhaust {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2; i++) {
            System.gc();
            try {
                System.out.println(new long[Integer.MAX_VALUE].length);
            } catch (OutOfMemoryError e) {
                System.out.println(e);
            }
        }
        for (String name : args) {
            Path log = Path.of(name);
            System.out.println(Files.readString(log).contains(" Exhaust source: "));
            Files.delete(log);
        }
    }
}
