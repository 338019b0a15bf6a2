// also: -XX:UseAVX=2
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The library's loops that compiled code hands to C, at sizes around their blocks and vectors. */
public class BulkKernels {
    static final Random RANDOM = new Random(1);
    static final int[] SIZES = {0, 1, 2, 3, 4, 7, 8, 11, 12, 13, 15, 16, 17, 31, 32, 33, 47, 48, 55,
            56, 63, 64, 65, 111, 112, 127, 128, 129, 143, 144, 191, 192, 193, 255, 256, 257, 512, 1000, 2048,
            6001};

    interface Work {
        long run(int size) throws Exception;
    }

    /** The later rounds run compiled. */
    static void show(String label, int rounds, Work work) throws Exception {
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            for (int size : SIZES) {
                checksum = Check.mix(checksum, work.run(size));
            }
        }
        Check.show(label, checksum);
    }

    /** All ones are the hardest case for carries. */
    static byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        RANDOM.nextBytes(bytes);
        if (RANDOM.nextInt(4) == 0) {
            Arrays.fill(bytes, 0, size - RANDOM.nextInt(Math.min(size, 1) + 1), (byte) -1);
        }
        return bytes;
    }

    static long sum(Checksum checksum, ByteBuffer direct, int size) {
        int start = RANDOM.nextInt(9);
        checksum.update(bytes(start + size), start, size);
        checksum.update(direct.clear().put(bytes(start + size)).flip().position(start));
        checksum.update(RANDOM.nextInt());
        return checksum.getValue();
    }

    static long digest(MessageDigest digest, int size) {
        int start = RANDOM.nextInt(9);
        digest.update(bytes(RANDOM.nextInt(3)));
        digest.update(bytes(start + size), start, size);
        return Arrays.hashCode(digest.digest());
    }

    /** Encrypts in two parts and in place, then decrypts. */
    static long seal(Cipher cipher, String mode, int size) throws Exception {
        SecretKeySpec key = new SecretKeySpec(bytes(16 + 8 * RANDOM.nextInt(3)), "AES");
        byte[] nonce = bytes(16);
        if (RANDOM.nextBoolean()) {
            Arrays.fill(nonce, 8, 15, (byte) -1);
        }
        var parameters = mode.startsWith("GCM") ? new GCMParameterSpec(128, nonce)
                : mode.startsWith("ECB")        ? null
                                                : new IvParameterSpec(nonce);
        byte[] plain = bytes(size);
        byte[] buffer = Arrays.copyOf(plain, size + 32);
        int split = RANDOM.nextInt(size + 1);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        int length = cipher.update(plain, 0, split, buffer, 0);
        length += cipher.doFinal(buffer, split, size - split, buffer, length);
        long checksum = Arrays.hashCode(buffer);
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        length = cipher.doFinal(buffer, 0, length, buffer, 0);
        return Check.mix(checksum, Arrays.equals(plain, 0, size, buffer, 0, length));
    }

    static long transcode(Base64.Encoder encoder, Base64.Decoder decoder, int size) {
        byte[] letters = encoder.encode(bytes(size));
        long checksum = Check.mix(Arrays.hashCode(letters), Arrays.hashCode(decoder.decode(letters)));
        if (size > 0) {
            letters[RANDOM.nextInt(letters.length)] = (byte) RANDOM.nextInt();
        }
        try {
            return Check.mix(checksum, Arrays.hashCode(decoder.decode(letters)));
        } catch (IllegalArgumentException e) {
            return Check.mix(checksum, e.getMessage().hashCode());
        }
    }

    static long multiply(int size) {
        BigInteger left = new BigInteger(1, bytes(size));
        BigInteger right = new BigInteger(1, bytes(RANDOM.nextInt(100)));
        return Check.mix(left.multiply(right).hashCode(),
                right.multiply(left).add(left.pow(size < 2000 ? 2 : 1)).hashCode());
    }

    static long power(int size) {
        BigInteger modulus = new BigInteger(1, bytes(size % 300)).setBit(0);
        return new BigInteger(bytes(size % 300 + 1))
                .modPow(new BigInteger(1, bytes(2)), modulus)
                .hashCode();
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer direct = ByteBuffer.allocateDirect(8192);
        for (Checksum checksum : List.of(new Adler32(), new CRC32(), new CRC32C())) {
            show(checksum.getClass().getName(), 40, size -> sum(checksum, direct, size));
        }
        for (String name : "MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA3-256".split(" ")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            show(name, 5, size -> digest(digest, size));
        }
        for (String mode : List.of(
                     "ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding")) {
            Cipher cipher = Cipher.getInstance("AES/" + mode);
            show(mode, 5, size -> seal(cipher, mode, size));
        }
        Cipher other = Cipher.getInstance("DES/CBC/NoPadding");
        other.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(8), "DES"),
                new IvParameterSpec(bytes(8)));
        show("DES", 1, size -> Arrays.hashCode(other.doFinal(bytes(size / 16 * 16))));
        show("Base64", 10, size -> transcode(Base64.getEncoder(), Base64.getDecoder(), size));
        show("URL", 10, size -> transcode(Base64.getUrlEncoder(), Base64.getUrlDecoder(), size));
        show("MIME", 10, size -> transcode(Base64.getMimeEncoder(), Base64.getMimeDecoder(), size));
        show("multiply", 10, BulkKernels::multiply);
        show("power", 5, BulkKernels::power);
    }
}
