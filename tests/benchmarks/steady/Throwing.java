/**
 * Exceptions: validation that fails often, with stack traces and without, through finally blocks.
 */
public class Throwing {
    @SuppressWarnings("serial")
    static final class Rejected extends Exception {
        final int value;

        Rejected(int value) {
            super(null, null, false, false);
            this.value = value;
        }
    }

    static long cleanups;

    static int validate(String field, int depth) throws Rejected {
        try {
            if (depth > 0) {
                return validate(field, depth - 1) + 1;
            }
            int value = Integer.parseInt(field);
            if (value < 0) {
                throw new Rejected(value);
            }
            return value;
        } finally {
            cleanups++;
        }
    }

    public static void main(String[] args) {
        String[] fields = {"12", "-4", "977", "n/a", "31", "-250", "8"};
        long checksum = 0;
        cleanups = 0;
        for (int i = 0; i < 200_000; i++) {
            try {
                checksum += validate(fields[i % fields.length], i % 4);
            } catch (Rejected e) {
                checksum += e.value;
            } catch (NumberFormatException e) {
                checksum += e.getMessage().length();
            }
        }
        System.out.println(checksum + " " + cleanups);
    }
}
