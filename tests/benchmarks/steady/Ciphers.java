import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Ciphers: messages of many sizes, sealed and opened again with AES in three modes. */
public class Ciphers {
    static AlgorithmParameterSpec parameters(String mode, int serial) {
        byte[] nonce = ByteBuffer.allocate(16).putInt(serial).array();
        return mode.startsWith("GCM") ? new GCMParameterSpec(128, nonce, 0, 12)
                                      : new IvParameterSpec(nonce);
    }

    public static void main(String[] args) throws GeneralSecurityException {
        SecretKeySpec key = new SecretKeySpec("thirty-two bytes make up one key".getBytes(), "AES");
        long checksum = 0;
        for (String mode : List.of("GCM/NoPadding", "CBC/PKCS5Padding", "CTR/NoPadding")) {
            Cipher cipher = Cipher.getInstance("AES/" + mode);
            for (int i = 0; i < 1_500; i++) {
                cipher.init(Cipher.ENCRYPT_MODE, key, parameters(mode, i));
                byte[] sealed = cipher.doFinal(new byte[(32 << i % 10) + i % 7]);
                cipher.init(Cipher.DECRYPT_MODE, key, parameters(mode, i));
                checksum = checksum * 31 + sealed[sealed.length - 1] + cipher.doFinal(sealed).length;
            }
        }
        System.out.println(checksum);
    }
}
