/** The messages of the exceptions that instructions raise. */
public class ExceptionMessages {
    public static void main(String[] args) {
        int zero = args.length;
        int[] ints = new int[3];
        Object[] strings = new String[1];
        Object number = 1;
        Object own = new ExceptionMessages();
        Check.explain("divide", () -> ints[0] = 1 / zero);
        Check.explain("long remainder", () -> ints[0] = (int) (1L % zero));
        Check.explain("index", () -> ints[3] = 0);
        Check.explain("negative index", () -> strings[zero - 1] = null);
        Check.explain("size", () -> strings[0] = new int[zero - 5]);
        Check.explain("store", () -> strings[0] = number);
        Check.explain("cast", () -> strings[0] = (String) number);
        Check.explain("cast across modules", () -> strings[0] = (String) own);
        Check.explain("copy source", () -> System.arraycopy(ints, 2, ints, 0, 2));
        Check.explain("copy length", () -> System.arraycopy(ints, 0, ints, 0, -1));
        Check.explain("copy type", () -> System.arraycopy(ints, 0, new long[3], 0, 1));
        Check.explain("notify", () -> own.notify());
        Check.explain("clone", () -> ((ExceptionMessages) own).clone());
        Check.explain("class", () -> Class.forName("no.Such"));
    }
}
