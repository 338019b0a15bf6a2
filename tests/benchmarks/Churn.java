/**
 * Allocates 20 GB of short-lived objects. Each is stored in the heap, so none can be optimised
 * away.
 */
public class Churn {
    static final long TOTAL_BYTES = 20L << 30;
    static final int PAYLOAD_LONGS = 16;

    record Message(long id, long[] payload) {}

    static final Message[] RECENT = new Message[1024];

    public static void main(String[] args) {
        // Only the payload is counted, so the total holds whatever a header takes.
        long count = TOTAL_BYTES / (PAYLOAD_LONGS * Long.BYTES);
        long checksum = 0;
        for (long id = 0; id < count; id++) {
            int slot = (int) id & RECENT.length - 1;
            Message old = RECENT[slot];
            if (old != null) {
                checksum += old.id() + old.payload()[slot % PAYLOAD_LONGS];
            }
            long[] payload = new long[PAYLOAD_LONGS];
            payload[slot % PAYLOAD_LONGS] = checksum >>> 7;
            RECENT[slot] = new Message(id, payload);
        }
        System.out.println(checksum);
    }
}
