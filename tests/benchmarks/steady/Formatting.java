import java.text.DecimalFormat;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Formatting: numbers and dates to text and back. */
public class Formatting {
    public static void main(String[] args) {
        DecimalFormat money = new DecimalFormat("#,##0.00");
        LocalDateTime time = LocalDateTime.of(2020, 1, 1, 0, 0);
        long checksum = 0;
        for (int i = 0; i < 12_000; i++) {
            double amount = i * 13.37;
            String date = time.plusMinutes(i * 97L).format(DateTimeFormatter.ISO_DATE_TIME);
            String line = String.format(
                    Locale.ROOT, "%6d %-20s %8.3f %s", i, date, amount, money.format(amount));
            checksum += line.hashCode() + LocalDateTime.parse(date).getDayOfYear();
            checksum += (long) Double.parseDouble(Double.toString(amount));
        }
        System.out.println(checksum);
    }
}
