import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Buffers: encodes and decodes binary messages, in the heap and outside it. */
public class Buffers {
    static void encode(ByteBuffer buffer, long seed) {
        buffer.clear();
        while (buffer.remaining() >= 32) {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            buffer.putShort((short) seed).putInt((int) (seed >> 16)).putDouble(seed >> 40);
            long rest = seed >>> (seed >>> 58);
            for (; rest >= 0x80 || rest < 0; rest >>>= 7) {
                buffer.put((byte) (rest | 0x80));
            }
            buffer.put((byte) rest);
        }
        buffer.flip();
    }

    static long decode(ByteBuffer buffer) {
        long checksum = 0;
        while (buffer.hasRemaining()) {
            checksum += buffer.getShort() + buffer.getInt() + (long) buffer.getDouble();
            int shift = 0;
            byte next;
            do {
                next = buffer.get();
                checksum ^= (next & 0x7FL) << shift;
                shift += 7;
            } while (next < 0);
        }
        return checksum;
    }

    public static void main(String[] args) {
        ByteBuffer heap = ByteBuffer.allocate(1 << 16);
        ByteBuffer direct = ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        long checksum = 0;
        for (int i = 0; i < 200; i++) {
            ByteBuffer buffer = i % 2 == 0 ? heap : direct;
            encode(buffer, i);
            checksum += decode(buffer);
        }
        System.out.println(checksum);
    }
}
