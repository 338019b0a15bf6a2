/** Hot code whose assumptions about types, branches and the class hierarchy stop being true. */
public class Deoptimization {
    static final int WARM = 200_000;
    static Object escaped;

    static class Counter {
        int step() {
            return 1;
        }
    }

    /** Named only in a string, so that nothing loads it early. */
    static class LateCounter extends Counter {
        @Override
        int step() {
            return 1_000;
        }
    }

    static final class Box {
        long value;
        double weight;
        Box next;
    }

    static Counter counter = new Counter();

    static void replaceCounterAt(int i) throws ReflectiveOperationException {
        if (i == WARM) {
            counter = (Counter) Class.forName("Deoptimization$LateCounter").getDeclaredConstructor()
                    .newInstance();
        }
    }

    /** Its frame is on the stack when the overriding class arrives. */
    static long hierarchyChanges() throws ReflectiveOperationException {
        long sum = 0;
        for (int i = 0; i < WARM + 100; i++) {
            replaceCounterAt(i);
            sum += counter.step();
        }
        return sum;
    }

    static double inner(Number number, int divisor, int[] table) {
        return number.doubleValue() + 100 / divisor + table[divisor];
    }

    static double outer(long pending, Number number, int divisor, int[] table) {
        try {
            return pending + 0.5f * inner(number, divisor, table);
        } catch (RuntimeException e) {
            return pending + e.getClass().getName().length();
        }
    }

    /** The boxes need no memory and no lock until the rare branch publishes them. */
    static long rematerialise(int i) {
        Box first = new Box();
        Box second = new Box();
        int[] pair = {i, -i};
        first.next = second;
        second.next = first;
        synchronized (first) {
            first.value = i * 3L;
            second.weight = i / 4.0;
            if (i == WARM) {
                escaped = new Object[] {first, pair, Thread.holdsLock(first)};
            }
            second.value = first.value + pair[1];
        }
        return first.next.value;
    }

    static int phased(int i) {
        return switch (i / (WARM / 4)) {
            case 0 -> i & 3;
            case 1 -> Integer.toString(i & 7).length();
            case 2 -> (int) Math.sqrt(i);
            default -> Math.addExact(i & 1, 5);
        };
    }

    public static void main(String[] args) throws Exception {
        Check.show("hierarchy", hierarchyChanges());
        int[] table = {1, 2, 3, 4};
        double sum = 0;
        for (int i = 0; i < WARM; i++) {
            sum += outer(i, i & 63, 1 + i % 3, table);
        }
        Check.show("surprises", sum, outer(1, 2.5, 1, table), outer(2, 3L, 2, table),
                outer(3, null, 1, table),
                outer(4, 1, 0, table), outer(5, 1, 4, table), outer(6, 1, 1, null));
        long checksum = 0;
        for (int i = 0; i <= WARM; i++) {
            checksum += rematerialise(i) + phased(i);
        }
        Object[] parts = (Object[]) escaped;
        Box box = (Box) parts[0];
        Check.show("escaped", checksum, box.value, box.next.value, box.next.weight,
                box.next.next == box, ((int[]) parts[1])[1], parts[2], Thread.holdsLock(box));
    }
}
