import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Compression: a match finder with hash chains, and a round trip through gzip. */
public class Compression {
    static byte[] findMatches(byte[] data) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        int[] heads = new int[1 << 12];
        int[] chains = new int[data.length];
        Arrays.fill(heads, -1);
        for (int at = 0; at < data.length - 3;) {
            int hash = (data[at] * 961 + data[at + 1] * 31 + data[at + 2]) & heads.length - 1;
            int best = 1;
            int distance = 0;
            for (int from = heads[hash], tries = 0; from >= 0 && tries < 24; tries++) {
                int length = 0;
                while (at + length < data.length && data[from + length] == data[at + length]) {
                    length++;
                }
                if (length > best) {
                    best = length;
                    distance = at - from;
                }
                from = chains[from];
            }
            chains[at] = heads[hash];
            heads[hash] = at;
            out.writeByte(best);
            out.writeShort(best > 1 ? distance : data[at]);
            at += best;
        }
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws IOException {
        String[] words = "the quick brown fox jumps over a lazy dog and then runs home".split(" ");
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder text = new StringBuilder();
        while (text.length() < 1_500_000) {
            text.append(words[random.nextInt(words.length)]).append(' ');
        }
        byte[] matches = findMatches(text.toString().getBytes());
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(matches, 0, 100_000);
        }
        try (var in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            System.out.println(matches.length + " " + Arrays.hashCode(in.readAllBytes()));
        }
    }
}
