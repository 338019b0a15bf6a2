import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Hashing: message digests, checksums and Base64, over records of many sizes. */
public class Digests {
    public static void main(String[] args) throws GeneralSecurityException {
        SplittableRandom random = new SplittableRandom(1);
        List<Checksum> checksums = List.of(new CRC32(), new CRC32C(), new Adler32());
        long total = 0;
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (int i = 0; i < 1_500; i++) {
                byte[] record = new byte[16 << i % 11];
                record[random.nextInt(record.length)] = (byte) i;
                for (Checksum checksum : checksums) {
                    checksum.update(record);
                    total += checksum.getValue();
                }
                byte[] decoded = Base64.getDecoder().decode(Base64.getEncoder().encode(record));
                total += Base64.getEncoder().encodeToString(digest.digest(decoded)).hashCode();
            }
        }
        System.out.println(total);
    }
}
