import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Objects that hot code does without, until a late round asks who they are. */
public class ReplacedObjects {
    static final int ROUNDS = 30_000;
    static Object escaped;

    static class Pair {
        int first;
        int second;

        Pair(int first, int second) {
            this.first = first;
            this.second = second;
        }
    }

    /** Small boxes are shared, and a large one stays itself. */
    static int boxes(int number, boolean asks) {
        Integer box = number;
        Integer same = box;
        Long wide = (long) number << (number & 32);
        if (asks) {
            Check.show("boxes", box, wide, box == same, box == Integer.valueOf(number & 63),
                    wide == Long.valueOf(number & 63));
        }
        return box + wide.intValue();
    }

    static long boxInLoop(int count, int askedAt) {
        Long sum = 0L;
        for (int i = 0; i < count; i++) {
            sum += i;
            if (i == askedAt) {
                Check.show("box in loop", sum, sum == Long.valueOf(3));
            }
        }
        return sum;
    }

    static int carried(int count, int askedAt) {
        Pair pair = new Pair(0, 1);
        for (int i = 0; i < count; i++) {
            pair = i % 3 == 0 ? pair : new Pair(pair.second, pair.first + pair.second);
            synchronized (pair) {
                pair.first++;
                if (i == askedAt) {
                    escaped = pair;
                    Check.show("carried", pair.first, pair.second, Thread.holdsLock(escaped));
                }
            }
        }
        return pair.first;
    }

    static int swapped(int count) {
        Pair left = new Pair(1, 2);
        Pair right = new Pair(3, 4);
        for (int i = 0; i < count; i++) {
            Pair saved = left;
            left = right;
            right = saved;
            left.first += right.first;
        }
        return left.first * 31 + right.first;
    }

    /** The first object lives on under its own name. */
    static int aliased(int round) {
        Pair first = new Pair(1, 2);
        Pair chosen = round % 2 == 0 ? first : new Pair(3, 4);
        chosen.first += round;
        return first.first;
    }

    /** Two phis may stand for one object. */
    static int twins(int round) {
        Pair left = new Pair(1, 2);
        Pair right = left;
        if (round % 2 == 0) {
            left = new Pair(3, 4);
            right = new Pair(5, 6);
        }
        left.first += round;
        return right.first;
    }

    static int iterated(List<Object> list) {
        int sum = 0;
        for (Iterator<Object> items = list.iterator(); items.hasNext();) {
            sum += (Integer) items.next();
        }
        return sum;
    }

    /** Wraps around if it starts beyond its limit. */
    static int untilEqual(int[] values, int from, int to) {
        int sum = 0;
        for (int i = from; i != to; i++) {
            sum += values[i];
        }
        return sum;
    }

    public static void main(String[] args) {
        List<Object> list = new ArrayList<>(List.of(1, 200, 30_000));
        int[] values = {1, 2, 3, 4, 5};
        long checksum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            checksum = Check.mix(checksum, boxes(round % 300, false) + boxInLoop(round % 20, -1));
            checksum = Check.mix(checksum, carried(round % 9, -1) + swapped(round % 5));
            checksum = Check.mix(checksum, aliased(round) * 31 + twins(round));
            checksum = Check.mix(checksum, iterated(list) + untilEqual(values, round % 3, 4));
        }
        Check.show("checksum", checksum, boxes(7, true), boxes(1_000, true));
        Check.show("late", boxInLoop(9, 2), carried(9, 5));
        Check.explain("beyond", () -> untilEqual(values, 3, 2));
        list.add(null);
        Check.attempt("null element", () -> iterated(list));
        list.set(1, "text");
        Check.attempt("other element", () -> iterated(list));
    }
}
