/** Primitive conversions, and the narrowing that fields, arrays and calls do. */
public class Conversions {
    static byte staticByte;
    static char staticChar;
    static volatile short staticShort;
    byte byteField;
    char charField;
    short shortField;
    boolean booleanField;
    volatile long longField;

    static byte asByte(int value) {
        return (byte) value;
    }

    static char asChar(int value) {
        return (char) value;
    }

    /** Has more arguments of each kind than there are registers. */
    static double many(byte a, float b, long c, double d, short e, Object f, char g, float h, int i,
            double j, boolean k, float l, long m, double n, int o, float p, double q, Object r,
            float s, double t, long u) {
        double floating = b + 2 * d + 3 * h + 4 * j + 5 * l + 6 * n + 7 * p + 8 * q + 9 * s
                + 10 * t;
        long integral = a + 2 * c + 3 * e + 4 * g + 5 * i + 6 * m + 7 * o + 8 * u;
        return floating + integral + (k ? 1 : 0) + f.hashCode() - 2 * r.hashCode();
    }

    void store(int value) {
        staticByte = (byte) value;
        staticChar = (char) value;
        staticShort = (short) value;
        byteField += value;
        charField -= value;
        shortField >>>= 1;
        shortField ^= value;
        booleanField ^= value < 0;
        longField = value;
        Check.show("stored", staticByte, (int) staticChar, staticShort, byteField, (int) charField,
                shortField, booleanField, longField);
    }

    public static void main(String[] args) {
        Conversions holder = new Conversions();
        for (int v : Edges.INTS) {
            Check.show("int", v, asByte(v), (int) asChar(v), (short) v, (int) (char) (byte) v,
                    (long) v, v & 0xFFFFFFFFL, (float) v, (double) v, (int) (float) v);
            holder.store(v);
        }
        for (long v : Edges.LONGS) {
            Check.show("long", v, (int) v, (long) (int) v, (byte) v, (float) v, (double) v,
                    (float) (double) v);
        }
        for (float v : Edges.FLOATS) {
            Check.show("float", v, (int) v, (long) v, (short) v, (int) (char) v, (double) v);
        }
        for (double v : Edges.DOUBLES) {
            Check.show("double", v, (int) v, (long) v, (byte) v, (int) (long) v, (float) v);
        }
        double sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += many((byte) i, 0.5f, -i, 1.5, (short) -3, "f", (char) -i, 2.5f, 4, 3.5,
                    i % 2 == 0, 4.5f, 1L << 33, 5.5, -6, 6.5f, 7.5, "r", 8.5f, i, 9);
        }
        Check.show("arguments", sum);
        Check.show("box cache", Integer.valueOf(127) == Integer.valueOf(127),
                Integer.valueOf(128) == Integer.valueOf(128),
                Long.valueOf(-128) == Long.valueOf(-128));
    }
}
