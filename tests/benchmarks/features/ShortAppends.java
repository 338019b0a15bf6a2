/** Appends short literals to a StringBuilder, after a number. */
public class ShortAppends {
    public static void main(String[] args) {
        long checksum = 0;
        for (int i = 0; i < 100_000; i++) {
            checksum += new StringBuilder().append(i & 7).append(", ").length();
        }
        System.out.println(checksum);
    }
}
