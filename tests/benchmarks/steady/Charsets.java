import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;

/** Charsets: lines in several scripts through writers and readers, then searched and compared. */
public class Charsets {
    static final List<String> LINES = List.of("A plain line of text, long enough to be a sentence.",
            "D\u00e9j\u00e0 vu: na\u00efve caf\u00e9s serve cr\u00e8me br\u00fbl\u00e9e, daily.",
            "\u039a\u03b1\u03bb\u03b7\u03bc\u03ad\u03c1\u03b1, said the guide to all the visitors.",
            "The sign reads \u6771\u4eac\u99c5, and the train to the coast leaves at nine.");

    static long roundTrip(Charset charset) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer writer = new OutputStreamWriter(bytes, charset)) {
            for (int i = 0; i < 25_000; i++) {
                writer.write(LINES.get(i % LINES.size()) + "\n");
            }
        }
        var in = new ByteArrayInputStream(bytes.toByteArray());
        BufferedReader reader = new BufferedReader(new InputStreamReader(in, charset));
        long checksum = 0;
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            checksum += line.indexOf(',') + line.indexOf("the ") + line.compareTo(LINES.get(2));
            checksum += line.toLowerCase(Locale.ROOT).hashCode() + line.getBytes(charset).length;
        }
        return checksum;
    }

    public static void main(String[] args) throws IOException {
        for (String name : List.of("UTF-8", "UTF-16LE", "ISO-8859-1")) {
            System.out.println(roundTrip(Charset.forName(name)));
        }
    }
}
