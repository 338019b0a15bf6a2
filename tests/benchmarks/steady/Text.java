import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Strings: writes comma-separated lines, encodes and decodes them, and parses them back. */
public class Text {
    static final String[] TOWNS = {"Lisbon", "Reykjav\u00edk", "Oslo", "Bratislava", "Tbilisi"};

    static String write(int first) {
        StringBuilder table = new StringBuilder();
        for (int row = first; row < first + 100; row++) {
            table.append(row).append(", ").append(TOWNS[row % TOWNS.length]);
            table.append(",item-" + Integer.toHexString(row * 31) + "\n");
        }
        return table.toString();
    }

    static long parse(String table) {
        long checksum = 0;
        for (String line : table.split("\n")) {
            String[] cells = line.split(",");
            String town = cells[1].trim().toUpperCase(Locale.ROOT);
            checksum += Integer.parseInt(cells[0]) + town.hashCode() + town.compareTo("OSLO");
            checksum += cells[2].substring(cells[2].indexOf('-')).replace('f', 'g').hashCode();
        }
        return checksum;
    }

    public static void main(String[] args) {
        long checksum = 0;
        for (int i = 0; i < 1_000; i++) {
            byte[] bytes = write(i * 100).getBytes(StandardCharsets.UTF_8);
            checksum += parse(new String(bytes, StandardCharsets.UTF_8));
        }
        System.out.println(checksum);
    }
}
