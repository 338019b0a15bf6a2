/** Stack traces: exceptions from deep calls, wrapped on the way up, and sometimes inspected. */
public class Traces {
    static int descend(int depth, int value) {
        if (depth == 0) {
            throw new IllegalArgumentException("value " + value);
        }
        try {
            return descend(depth - 1, value) + 1;
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        long checksum = 0;
        for (int i = 0; i < 10_000; i++) {
            try {
                checksum += descend(5 + i % 20, i);
            } catch (IllegalStateException e) {
                checksum += e.getMessage().length();
                checksum += i % 16 == 0 ? e.getCause().getStackTrace()[1].getLineNumber() : 0;
            }
        }
        System.out.println(checksum);
    }
}
