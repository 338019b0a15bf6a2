import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

/** The conversions, refusals and reference kinds of reflection and method-handle lookups. */
public class ReflectionErrors {
    static final Class<?>[] PRIMITIVES = {boolean.class, byte.class, char.class, short.class,
        int.class, long.class, float.class, double.class};
    static final Object[] BOXES = {true, (byte) -2, '\uffff', (short) -4, -16_777_217,
        Long.MAX_VALUE, 0.1f, 0.1, "text", null};

    interface Shape {
        default int sides() {
            return 0;
        }

        private void secret() {}
    }

    abstract static class Polygon implements Shape, Runnable {
        static long count;

        final void fixed() {}

        private void hidden() {}
    }

    static double half(double value) {
        return value / 2;
    }

    /** Shows the result, or what was thrown and its cause. */
    static void tell(String label, Check.Query query) {
        try {
            Check.show(label, query.get());
        } catch (Throwable thrown) {
            Check.show(label, thrown.getClass().getName(), thrown.getCause());
        }
    }

    static void arrays() {
        for (Class<?> type : PRIMITIVES) {
            Object array = Array.newInstance(type, 1);
            for (Object box : BOXES) {
                Check.explain(type + " from " + box, () -> Array.set(array, 0, box));
                Check.show("holds", Array.get(array, 0));
            }
            Check.explain("as int", () -> Check.show("int", Array.getInt(array, 0)));
            Check.explain("as float", () -> Check.show("float", Array.getFloat(array, 0)));
            Check.explain("from char", () -> Array.setChar(array, 0, 'x'));
        }
        Check.explain("no array", () -> Array.getLength("text"));
        Check.explain("index", () -> Array.get(new int[1], 1));
        Check.explain("index before type", () -> Array.set(new int[1], -1, "text"));
        Check.explain("element", () -> Array.set(new String[1], 0, 1));
        Check.explain("primitive of objects", () -> Array.getInt(new Integer[1], 0));
        Check.explain("void", () -> Array.newInstance(void.class, 1));
        Check.explain("negative", () -> Array.newInstance(int.class, 0, -3));
        Check.explain("no dimensions", () -> Array.newInstance(int.class));
        Check.explain("most dimensions", () -> Array.newInstance(int[].class, new int[254]));
        Check.explain("too many dimensions", () -> Array.newInstance(int[].class, new int[255]));
    }

    static void calls() throws Exception {
        Method half = ReflectionErrors.class.getDeclaredMethod("half", double.class);
        for (Object box : BOXES) {
            Check.explain("half", () -> Check.show("" + box, half.invoke(null, box)));
        }
        Check.explain("count", () -> half.invoke(null));
        Method size = List.class.getMethod("size");
        Check.explain("receiver", () -> size.invoke("text"));
        Method invoke = MethodHandle.class.getMethod("invoke", Object[].class);
        tell("polymorphic", () -> invoke.invoke(MethodHandles.zero(int.class), (Object) null));
    }

    static void lookups() throws Exception {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType none = methodType(void.class);
        MethodType number = methodType(int.class);
        List<Check.Query> queries = List.of(
                () -> lookup.findVirtual(Shape.class, "sides", number),
                () -> lookup.findVirtual(Polygon.class, "sides", number),
                () -> lookup.findVirtual(Polygon.class, "run", none),
                () -> lookup.findVirtual(Polygon.class, "fixed", none),
                () -> lookup.findVirtual(Polygon.class, "hidden", none),
                () -> lookup.findVirtual(Shape.class, "secret", none),
                () -> lookup.findVirtual(Shape.class, "hashCode", number),
                () -> lookup.findVirtual(Shape.class, "notify", none),
                () -> lookup.findVirtual(Polygon.class, "absent", number),
                () -> lookup.findVirtual(int[].class, "hashCode", number),
                () -> lookup.findVirtual(Thread.class, "yield", none),
                () -> lookup.findStatic(Polygon.class, "fixed", none),
                () -> lookup.findStatic(Polygon.class, "<clinit>", none),
                () -> lookup.findConstructor(ArrayList.class, none),
                () -> lookup.findStaticSetter(Polygon.class, "count", long.class),
                () -> lookup.findGetter(Polygon.class, "count", long.class),
                () -> lookup.findGetter(Polygon.class, "count", int.class),
                () -> lookup.findGetter(AbstractList.class, "modCount", int.class),
                () -> lookup.unreflect(String.class.getMethod("length")),
                () -> lookup.unreflect(List.class.getMethod("size")));
        for (Check.Query query : queries) {
            tell("lookup", () -> lookup.revealDirect((MethodHandle) query.get()));
        }
        Check.ask("primitive", () -> lookup.findVirtual(int.class, "hashCode", number));
        Check.ask("inherited constructor", () -> lookup.findConstructor(Integer.class, none));
        Check.ask("private", () -> lookup.findVirtual(ArrayList.class, "grow",
                methodType(Object[].class)));
        Check.ask("intrinsic", () -> lookup.findVirtual(MethodHandle.class, "invokeBasic", none));
        Check.ask("clone",
                () -> lookup.findVirtual(int[].class, "clone", methodType(Object.class)));
        Check.ask("access mode", () -> lookup.findVirtual(VarHandle.class, "get", number));
    }

    public static void main(String[] arguments) throws Exception {
        arrays();
        calls();
        lookups();
    }
}
