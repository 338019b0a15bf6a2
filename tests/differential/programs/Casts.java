import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;

/** instanceof, checkcast and their reflective twins, over deep hierarchies and arrays. */
public class Casts {
    interface Marker {}

    interface SubMarker extends Marker {}

    static class C1 {}

    static class C2 extends C1 {}

    static class C3 extends C2 implements SubMarker {}

    static class C4 extends C3 {}

    static class C5 extends C4 {}

    static class C6 extends C5 {}

    static class C7 extends C6 {}

    static class C8 extends C7 {}

    static class C9 extends C8 {}

    static class C10 extends C9 {}

    static class C11 extends C10 implements Cloneable {}

    static final Object[] SAMPLES = {
        null, new Object(), new C1(), new C3(), new C9(), new C10(), new C11(), "s", 1,
        new ArrayList<String>(), new int[0], new long[0], new int[0][], new Object[0], new C11[0],
        new C2[0], new SubMarker[0], new String[0][], new Object[0][], new Marker[0][][],
    };

    static int kinds(Object o) {
        boolean[] answers = {
            o instanceof C1, o instanceof C3, o instanceof C10, o instanceof C11,
            o instanceof Marker,
            o instanceof Cloneable, o instanceof Serializable, o instanceof RandomAccess,
            o instanceof Number, o instanceof String, o instanceof int[], o instanceof Object[],
            o instanceof Marker[], o instanceof C10[], o instanceof Object[][],
            o instanceof Cloneable[], o instanceof Comparable<?>[][], o instanceof Serializable[][],
        };
        int bits = 0;
        for (boolean answer : answers) {
            bits = bits << 1 | (answer ? 1 : 0);
        }
        return bits;
    }

    static boolean casts(Object o, int target) {
        try {
            Object cast = switch (target) {
                case 0 -> (C10) o;
                case 1 -> (Marker) o;
                case 2 -> (List<?>) o;
                case 3 -> (Object[]) o;
                case 4 -> (Marker[]) o;
                default -> Serializable.class.cast(o);
            };
            return cast == o;
        } catch (ClassCastException e) {
            return false;
        }
    }

    public static void main(String[] args) {
        for (Object sample : SAMPLES) {
            StringBuilder row = new StringBuilder();
            for (int target = 0; target < 6; target++) {
                row.append(casts(sample, target) ? 'c' : '.');
            }
            for (int i = 1; sample != null && i < SAMPLES.length; i++) {
                Class<?> other = SAMPLES[i].getClass();
                row.append(other.isInstance(sample) ? 'i' : '.');
                row.append(sample.getClass().isAssignableFrom(other) ? 'a' : '.');
            }
            Check.show("sample", Integer.toBinaryString(kinds(sample)), row);
        }
        long checksum = 0;
        for (int i = 0; i < 30_000; i++) {
            checksum = Check.mix(checksum, kinds(SAMPLES[i < 20_000 ? 6 : i % SAMPLES.length]));
        }
        Check.show("hot", checksum);
        Check.show("primitives", Object.class.isAssignableFrom(int.class),
                long.class.isAssignableFrom(int.class),
                Object.class.isAssignableFrom(Marker.class));
    }
}
