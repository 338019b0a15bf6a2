package jdk.internal.vm;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatException;
import java.lang.invoke.StringConcatFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs once, while the boot image is built. The JDK generates code for each shape of call site and
 * keeps it, so linking the common shapes here spares every launch that work.
 */
final class WarmUp {
    private static final List<Class<?>> CONCATENATED_TYPES = List.of(
        String.class, Object.class, int.class, long.class, char.class, double.class, boolean.class);
    private static final List<Class<?>> COMMONEST_TYPES = List.of(String.class, int.class);
    private static final int MOST_OPERANDS = 5;

    private record Sample(int number, long wide, double real, boolean flag, String text) {}

    private WarmUp() {}

    static void run() throws Throwable {
        for (int count = 1; count <= MOST_OPERANDS; count++) {
            linkConcatenations(List.of(), count <= 2 ? CONCATENATED_TYPES : COMMONEST_TYPES, count);
        }
        Sample sample = new Sample(1, 2, 3, true, "");
        sample.equals(sample);
        sample.hashCode();
        sample.toString();
        linkLambdas(1, 2, "", sample, List.of());
        MethodHandle length = MethodHandles.lookup().findVirtual(
            String.class, "length", MethodType.methodType(int.class));
        length.invoke((Object) "");
        length.invokeWithArguments("");
    }

    private static void linkConcatenations(List<Class<?>> chosen, List<Class<?>> types, int count)
        throws StringConcatException {
        if (chosen.size() < count) {
            for (Class<?> type : types) {
                List<Class<?>> longer = new ArrayList<>(chosen);
                longer.add(type);
                linkConcatenations(longer, types, count);
            }
            return;
        }
        MethodType type = MethodType.methodType(String.class, chosen);
        String plain = "\1".repeat(count);
        String separated = "\1 ".repeat(count);
        for (String recipe : List.of(plain, separated, separated.strip(), " ".concat(separated),
                                     " ".concat(separated.strip()))) {
            StringConcatFactory.makeConcatWithConstants(MethodHandles.lookup(), "concat", type,
                                                        recipe);
        }
    }

    /** A lambda's shape is that of the values which it captures. */
    private static List<Runnable> linkLambdas(int number, long wide, Object first, Object second,
                                              Object third) {
        return List.of(() -> use(), () -> use(first), () -> use(first, second),
                       () -> use(first, second, third), () -> use(number), () -> use(wide),
                       () -> use(first, number), () -> use(number, first),
                       () -> use(first, second, number), () -> use(first, wide));
    }

    private static void use(Object... values) {}
}
