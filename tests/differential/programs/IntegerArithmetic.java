/** Every int and long operation on every pair of edge values, and with constant operands. */
public class IntegerArithmetic {
    static long[] ints(int a, int b) {
        return new long[] {
            a + b, a - b, a * b, b == 0 ? 0 : a / b, b == 0 ? 0 : a % b, a << b, a >> b, a >>> b,
            a & b, a | b, a ^ b, a < b ? 1 : 0, a <= b ? 1 : 0, a == b ? 1 : 0, a - b < 0 ? 1 : 0,
            Math.min(a, b), Math.max(a, b), Integer.compareUnsigned(a, b), Integer.rotateLeft(a, b),
            b == 0 ? 0 : Math.floorMod(a, b), b == 0 ? 0 : Integer.divideUnsigned(a, b),
        };
    }

    static long[] longs(long a, long b) {
        return new long[] {
            a + b, a - b, a * b, b == 0 ? 0 : a / b, b == 0 ? 0 : a % b, a << b, a >> b, a >>> b,
            a & b, a | b, a ^ b, a < b ? 1 : 0, a >= b ? 1 : 0, a != b ? 1 : 0, Math.min(a, b),
            Math.max(a, b), Long.compare(a, b), Long.compareUnsigned(a, b), Math.multiplyHigh(a, b),
            Long.rotateRight(a, (int) b), b == 0 ? 0 : Math.floorDiv(a, b),
        };
    }

    static long[] intWithConstants(int a) {
        return new long[] {
            -a, ~a, a / 1, a / -1, a / 2, a / -2, a / 3, a / 7, a / -7, a / 1000, a / (1 << 30),
            a / Integer.MIN_VALUE, a / Integer.MAX_VALUE, a % 1, a % -1, a % 2, a % -8, a % 10,
            a % Integer.MIN_VALUE, a * 0, a * -1, a * 3, a * 9, a * 31, a * Integer.MIN_VALUE,
            a << 32, a << 33, a >> -1, a >>> 32, a << 24 >> 24, a << 16 >>> 16, a + 1 > a ? 1 : 0,
            a - Integer.MIN_VALUE, a * 2 / 2, Math.abs(a), Integer.bitCount(a), Integer.reverse(a),
            Integer.numberOfLeadingZeros(a), Integer.numberOfTrailingZeros(a),
            Integer.reverseBytes(a), Short.reverseBytes((short) a),
            Character.reverseBytes((char) a),
        };
    }

    static long[] longWithConstants(long a) {
        return new long[] {
            -a, ~a, a / -1, a / 2, a / -4, a / 3, a / 10, a / -7, a / (1L << 40), a / 1000000007L,
            a / Long.MIN_VALUE, a / Long.MAX_VALUE, a % -1, a % 16, a % 10, a % (1L << 32),
            a % Long.MIN_VALUE, a * 5, a * (1L << 32), a * 0x80000000L, a + 0x80000000L,
            a - Integer.MIN_VALUE, a & 0xFFFFFFFFL, a | 0x80000000L, a << 64, a >> 65, a >>> -1,
            a << 32 >> 32, Math.abs(a), Long.bitCount(a), Long.numberOfLeadingZeros(a),
            Long.numberOfTrailingZeros(a), Long.reverseBytes(a), Long.signum(a),
        };
    }

    static long checked(int operation, long a, long b) {
        try {
            return switch (operation) {
                case 0 -> Math.addExact((int) a, (int) b);
                case 1 -> Math.subtractExact((int) a, (int) b);
                case 2 -> Math.multiplyExact((int) a, (int) b);
                case 3 -> Math.addExact(a, b);
                case 4 -> Math.subtractExact(a, b);
                case 5 -> Math.multiplyExact(a, b);
                case 6 -> (int) a / (int) b * 0;
                case 7 -> (int) a % (int) b;
                case 8 -> a / b;
                default -> a % b & 0;
            };
        } catch (ArithmeticException e) {
            return 42;
        }
    }

    static void mixInto(long[] checksums, long[] results) {
        for (int i = 0; i < results.length; i++) {
            checksums[i] = Check.mix(checksums[i], results[i]);
        }
    }

    public static void main(String[] args) {
        long[] checksums = ints(0, 0);
        for (int a : Edges.INTS) {
            Check.show("int", a, java.util.Arrays.toString(intWithConstants(a)));
            for (int b : Edges.INTS) {
                mixInto(checksums, ints(a, b));
            }
        }
        Check.show("int pairs", java.util.Arrays.toString(checksums));
        checksums = longs(0, 0);
        long[] checkedSums = new long[10];
        for (long a : Edges.LONGS) {
            Check.show("long", a, java.util.Arrays.toString(longWithConstants(a)));
            for (long b : Edges.LONGS) {
                mixInto(checksums, longs(a, b));
                for (int i = 0; i < checkedSums.length; i++) {
                    checkedSums[i] = Check.mix(checkedSums[i], checked(i, a, b));
                }
            }
        }
        Check.show("long pairs", java.util.Arrays.toString(checksums));
        Check.show("checked", java.util.Arrays.toString(checkedSums));
    }
}
