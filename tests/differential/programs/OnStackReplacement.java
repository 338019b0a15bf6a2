/** Loops that get hot in their only call, with values of every type alive across the switch. */
public class OnStackReplacement {
    static final int ROUNDS = 400_000;

    static void manyLocals(int seed) {
        byte b = (byte) seed;
        char c = 'c';
        long l = 1L << 40;
        float f = 0.5f;
        double d = 0.25;
        int[] array = new int[16];
        String untouched = "kept".repeat(seed);
        Object changing = null;
        for (int i = 0; i < ROUNDS; i++) {
            b += 3;
            c ^= i;
            l = l * 31 + c;
            f = f * 0.5f + b;
            d += f;
            array[i & 15] += b;
            changing = (i & 1023) == 0 ? Integer.valueOf(i) : changing;
        }
        Check.show("locals", b, (int) c, l, f, d, array[7], untouched, changing);
    }

    static long nested() {
        long sum = 0;
        outer:
        for (int i = 0; i < 100; i++) {
            for (int j = 0; j < 100; j++) {
                for (int k = j; k < 100; k++) {
                    if (k * j == 9_000 + i) {
                        continue outer;
                    }
                    sum += i ^ j * k;
                }
            }
        }
        return sum;
    }

    static synchronized long holdingLocks(Object lock) {
        long sum = 0;
        synchronized (lock) {
            for (int i = 0; i < ROUNDS; i++) {
                sum += i % 7;
            }
            lock.notify();
        }
        return sum;
    }

    static long leftByException(int[] data) {
        long sum = 0;
        try {
            for (int i = 0; ; i++) {
                sum += data[i >> 8] + i;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            for (int i = ROUNDS; i > 0; i--) {
                sum ^= sum << 1 ^ i;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        manyLocals(2);
        Check.show("nested", nested());
        Object lock = new Object();
        Check.show("locks", holdingLocks(lock), Thread.holdsLock(lock));
        Check.show("exception", leftByException(new int[ROUNDS >> 8]));
        Check.show("operands on the stack", 5L + switch (args.length) {
            default -> {
                int sum = 0;
                for (int i = 0; i < ROUNDS; i++) {
                    sum += i * i;
                }
                yield sum;
            }
        });
    }
}
