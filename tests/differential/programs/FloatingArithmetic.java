import java.util.Arrays;

/** NaN, signed zeros, infinities and subnormals through every float and double operation. */
public class FloatingArithmetic {
    static double[] floats(float a, float b) {
        return new double[] {
            a + b, a - b, a * b, a / b, a % b, a * b + a, Math.min(a, b), Math.max(a, b),
            Math.copySign(a, b == b ? b : 1), Math.fma(a, b, a), Float.compare(a, b),
            a < b ? 1 : 0, a <= b ? 1 : 0, a > b ? 1 : 0, a >= b ? 1 : 0, a == b ? 1 : 0,
            a != b ? 1 : 0, !(a < b) ? 1 : 0, !(a >= b) ? 1 : 0, a < b ? a : b,
        };
    }

    static double[] doubles(double a, double b) {
        return new double[] {
            a + b, a - b, a * b, a / b, a % b, a * b + a, Math.min(a, b), Math.max(a, b),
            Math.IEEEremainder(a, b), StrictMath.pow(a, b), Double.compare(a, b), a < b ? 1 : 0,
            a <= b ? 1 : 0, a > b ? 1 : 0, a >= b ? 1 : 0, a == b ? 1 : 0, a != b ? 1 : 0,
            !(a > b) ? 1 : 0, !(a <= b) ? 1 : 0, a > b ? a : b,
        };
    }

    /** Holds the identities that are true of real numbers only. */
    static double[] unary(double a) {
        float f = (float) a;
        return new double[] {
            -a, 0 - a, a + 0, a - a, a * 0, a / a, a / 4, a / 3, a + 1 - 1, a == a ? 1 : 0, -f,
            0 - f, f + 0, f * 0, f / 3, Math.abs(a), Math.abs(f), Math.sqrt(a),
            (float) Math.sqrt(f), Math.floor(a), Math.ceil(a), Math.rint(a), Math.round(a),
            Math.round(f), Math.signum(a), StrictMath.sin(a), StrictMath.log(a), StrictMath.exp(a),
        };
    }

    static void mixInto(long[] checksums, double[] results) {
        for (int i = 0; i < results.length; i++) {
            checksums[i] = Check.mix(checksums[i], results[i]);
        }
    }

    public static void main(String[] args) {
        long[] checksums = new long[floats(0, 0).length];
        for (float a : Edges.FLOATS) {
            for (float b : Edges.FLOATS) {
                mixInto(checksums, floats(a, b));
            }
        }
        Check.show("float pairs", Arrays.toString(checksums));
        checksums = new long[doubles(0, 0).length];
        for (double a : Edges.DOUBLES) {
            Check.show("unary", a, Arrays.toString(unary(a)));
            for (double b : Edges.DOUBLES) {
                mixInto(checksums, doubles(a, b));
            }
        }
        Check.show("double pairs", Arrays.toString(checksums));
        Check.show("raw NaN",
                Double.doubleToRawLongBits(Double.longBitsToDouble(0x7FF8000000000123L)),
                Float.floatToRawIntBits(Float.intBitsToFloat(0xFFC00123)));
    }
}
