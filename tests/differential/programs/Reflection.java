import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** What classes say about themselves, and calls and field access by reflection. */
public class Reflection {
    protected abstract static class Sample<T extends Comparable<T>> implements Cloneable, Runnable {
        public static final long CONSTANT = 1L << 40;
        private transient volatile List<? super T>[] lists;

        Sample(int... sizes) throws java.io.IOException {}

        protected abstract <U extends T> U pick(U first, T second) throws IllegalStateException;
    }

    class Inner {}

    private final short small = Short.parseShort("7");

    static double widen(long a, float b, char c, boolean d) {
        return d ? a + b + c : 0;
    }

    private static void fail() {
        throw new UnsupportedOperationException("inside");
    }

    static void describe(Class<?> type) {
        Check.show(type.getName(), type.getSimpleName(), type.getCanonicalName(),
                type.descriptorString(),
                Modifier.toString(type.getModifiers()), type.getGenericSuperclass(),
                Arrays.toString(type.getInterfaces()), type.getComponentType(),
                type.getDeclaringClass(),
                type.getEnclosingMethod(), type.getNestHost(), type.isAnonymousClass());
    }

    static void showSorted(String label, java.util.stream.Stream<String> texts) {
        texts.sorted().forEach(text -> Check.show(label, text));
    }

    static void invocation() throws Exception {
        Method widen = Reflection.class.getDeclaredMethod("widen", long.class, float.class,
                char.class, boolean.class);
        double sum = 0;
        // After 15 calls the library switches to an accessor class that it generates.
        for (int i = 0; i < 40; i++) {
            sum += (Double) widen.invoke(null, i, (byte) 2, 'a', true);
            Reflection.class.getConstructor().newInstance();
        }
        Check.show("invoked", sum, Object.class.getMethod("toString").invoke(List.of(1)),
                CharSequence.class.getMethod("charAt", int.class).invoke("xyz", 1));
        Method length = String.class.getMethod("length");
        Check.ask("too many", () -> length.invoke("s", 1));
        Check.ask("wrong receiver", () -> length.invoke(1));
        Check.ask("null receiver", () -> length.invoke(null));
        Check.ask("narrowing", () -> Math.class.getMethod("abs", int.class).invoke(null, 1L));
        Check.ask("null primitive",
                () -> Math.class.getMethod("abs", int.class).invoke(null, (Object) null));
        Check.ask("abstract", () -> Number.class.getConstructor().newInstance());
        try {
            Reflection.class.getDeclaredMethod("fail").invoke(null);
        } catch (InvocationTargetException e) {
            Check.show("cause", e.getCause());
        }
    }

    static void fieldsAndArrays() throws Exception {
        Reflection instance = new Reflection();
        Field small = Reflection.class.getDeclaredField("small");
        Check.attempt("final", () -> small.setShort(instance, (short) 1));
        small.setAccessible(true);
        small.setByte(instance, (byte) -3);
        Check.show("fields", small.getDouble(instance),
                Sample.class.getField("CONSTANT").get(null));
        Object grid = Array.newInstance(long.class, 2, 3);
        Array.setInt(Array.get(grid, 1), 2, 9);
        Check.show("array", Arrays.deepToString((Object[]) grid), Array.getLength(grid));
        Check.ask("narrowing read", () -> Array.getInt(new long[1], 0));
        Check.ask("index", () -> Array.get(grid, 2));
        Check.ask("not an array", () -> Array.getLength("s"));
        Check.ask("void array", () -> Array.newInstance(void.class, 1));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Class<?> anonymous = new Object() {}.getClass();
        for (Class<?> type : List.of(Sample.class, Inner.class, Local.class, anonymous, int.class,
                void.class, int[][].class, Sample[].class, Runnable.class, Thread.State.class)) {
            describe(type);
        }
        showSorted("field",
                Arrays.stream(Sample.class.getDeclaredFields()).map(Field::toGenericString));
        showSorted("method",
                Arrays.stream(Sample.class.getDeclaredMethods()).map(Method::toGenericString));
        showSorted("public", Arrays.stream(Sample.class.getMethods()).map(Method::toString));
        showSorted("member",
                Arrays.stream(Reflection.class.getDeclaredClasses()).map(Class::getName));
        showSorted("nest", Arrays.stream(Inner.class.getNestMembers()).map(Class::getName));
        var constructor = Sample.class.getDeclaredConstructors()[0];
        Check.show("constructor", constructor, Arrays.toString(constructor.getParameters()));
        for (String name
                : List.of("[I", "[[Ljava.lang.String;", "int", "java/lang/String", "[V", "")) {
            Check.ask("forName " + name, () -> Class.forName(name));
        }
        invocation();
        fieldsAndArrays();
    }
}
