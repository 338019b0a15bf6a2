import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** What a NullPointerException says of the instruction and of where its null came from. */
public class NullPointerMessages {
    static NullPointerMessages shared;
    static int[][][] cube = new int[2][2][];
    NullPointerMessages next;
    long number;
    String text;
    Object[] objects;

    static NullPointerMessages none(int count, String[] names, List<?> list) {
        return null;
    }

    private NullPointerMessages hidden() {
        return null;
    }

    long follow(long wide, NullPointerMessages parameter, boolean reassign) {
        if (reassign) {
            parameter = next;
        }
        return parameter.number + wide;
    }

    int ownField() {
        return text.length();
    }

    static int locals(int index) {
        long padding = index;
        String[] names = new String[400];
        return names[index].length() + (int) padding;
    }

    static <T> T nothing() {
        return null;
    }

    public static void main(String[] args) {
        NullPointerMessages one = new NullPointerMessages();
        NullPointerMessages ring = new NullPointerMessages();
        ring.next = ring;
        int zero = args.length;
        Check.explain("static", () -> shared.number++);
        Check.explain("write", () -> one.next.text = "");
        Check.explain("deep", () -> ring.next.next.next.next.next.next.text.length());
        Check.explain("call", () -> none(1, null, null).follow(1, null, true));
        Check.explain("private call", () -> one.hidden().hidden());
        Check.explain("parameter", () -> one.follow(1, null, false));
        Check.explain("reassigned", () -> one.follow(1, one, true));
        Check.explain("this", one::ownField);
        Check.explain("local", () -> locals(3));
        Check.explain("length", () -> one.number = one.objects.length);
        Check.explain("load", () -> one.number = cube[1][zero][0]);
        Check.explain("computed index", () -> cube[zero + 1][1][0] = 1);
        Check.explain("large index", () -> (new String[400])[300].length());
        Check.explain("deep array", () -> (new int[1][1][1][1][1][1][])[0][0][0][0][0][0][0]++);
        Check.explain("store", () -> one.objects[0] = one);
        Check.explain("bytes", () -> NullPointerMessages.<byte[]>nothing()[0] = 1);
        Check.explain("chars", () -> one.number = NullPointerMessages.<char[]>nothing()[0]);
        Check.explain("doubles", () -> NullPointerMessages.<double[]>nothing()[0]++);
        Check.explain("interface", () -> NullPointerMessages.<List<String>>nothing().add(0, ""));
        Check.explain("unboxing", () -> one.number = NullPointerMessages.<Integer>nothing());
        Check.explain("either", () -> (zero == 0 ? one.next : shared).ownField());
        Check.explain("constant", () -> ((String) null).length());
        Check.explain("array method", () -> one.objects.clone());
        Check.explain("throw", () -> {
            throw NullPointerMessages.<RuntimeException>nothing();
        });
        Check.explain("lock", () -> {
            synchronized (one.next) {
                one.number++;
            }
        });
        Check.explain("switch", () -> {
            switch (one.text) {
                case "a" -> one.number++;
                default -> one.number--;
            }
        });
        Check.explain("explicit", () -> Objects.requireNonNull(null));
        Check.explain("native", () -> System.arraycopy(null, 0, args, 0, 0));
        Check.explain("method reference", () -> {
            java.util.function.Function<String, Integer> length = String::length;
            length.apply(null);
        });
        Check.explain("bound reference", () -> {
            Supplier<Integer> length = one.text::length;
        });
        Check.explain("library", () -> "".contains(null));
        Check.explain("library's local names", () -> new String((char[]) null));
        Check.explain("reflection", () -> String.class.getMethod("length").invoke(null));
        try {
            one.ownField();
        } catch (NullPointerException e) {
            Check.show("refilled", e.fillInStackTrace());
        }
    }
}
