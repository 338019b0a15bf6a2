import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.util.Arrays;
import java.util.List;

/** Direct handles, combinators, mutable call sites and hidden classes. */
public class MethodHandleCalls {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static long total;
    private double weight;

    static class Lazy {
        static {
            Check.show("initialising", "Lazy");
        }

        static int answer() {
            return 42;
        }
    }

    static int divide(int a, int b) {
        return a / b;
    }

    @Override
    public String toString() {
        return "weight " + weight;
    }

    static void direct() throws Throwable {
        Class<?> self = MethodHandleCalls.class;
        Object instance = LOOKUP.findConstructor(self, methodType(void.class)).invoke();
        LOOKUP.findSetter(self, "weight", double.class).invoke(instance, 2.5f);
        LOOKUP.findStaticSetter(self, "total", long.class).invokeExact(7L);
        Check.show("fields", LOOKUP.findGetter(self, "weight", double.class).invoke(instance),
                total);
        MethodHandle virtual =
                LOOKUP.findVirtual(Object.class, "toString", methodType(String.class));
        MethodHandle special =
                LOOKUP.findSpecial(Object.class, "toString", methodType(String.class), self);
        MethodHandle size = LOOKUP.findVirtual(List.class, "size", methodType(int.class));
        Check.show("calls", virtual.invoke(instance),
                special.invoke(instance).toString().contains("@"),
                size.invoke(List.of(1, 2)), LOOKUP.revealDirect(size));
        Check.ask("null receiver", () -> size.invoke(null));
        Check.explain("inexact", () -> size.invokeExact("s"));
        Check.ask("missing", () -> LOOKUP.findStatic(self, "absent", methodType(void.class)));
        Check.ask("private", () -> LOOKUP.findGetter(String.class, "value", byte[].class));
        MethodHandle lazy = LOOKUP.findStatic(Lazy.class, "answer", methodType(int.class));
        Check.show("found", lazy);
        Check.show("invoked", (int) lazy.invokeExact());
        Check.show("varargs",
                LOOKUP.findStatic(Arrays.class, "asList", methodType(List.class, Object[].class))
                        .invoke(1, "b", 3.0));
    }

    static void combinators() throws Throwable {
        MethodHandle divide =
                LOOKUP.findStatic(MethodHandleCalls.class, "divide",
                        methodType(int.class, int.class, int.class));
        MethodHandle half = MethodHandles.insertArguments(divide, 1, 2);
        MethodHandle fallback =
                MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0,
                        Exception.class);
        MethodHandle safe =
                MethodHandles.catchException(divide, ArithmeticException.class, fallback);
        Check.show("combined",
                MethodHandles.permuteArguments(divide, divide.type(), 1, 0).invoke(2, 10),
                MethodHandles.filterArguments(divide, 0, half, half).invoke(100, 10),
                MethodHandles.foldArguments(divide, half).invoke(9), safe.invoke(1, 0),
                divide.asSpreader(int[].class, 2).invoke(new int[] {9, 3}),
                divide.invokeWithArguments(8, (short) 2));
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += (int) safe.invokeExact(i, i % 500);
        }
        Check.show("hot", sum);
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(half, MethodHandles.identity(int.class));
        Check.show("valid", guarded.invoke(8));
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        Check.show("invalid", guarded.invoke(8));
    }

    public static void main(String[] args) throws Throwable {
        direct();
        combinators();
        long sum = 0;
        for (int i = 0; i < 150_000; i++) {
            if (i % 50_000 == 49_999) {
                SITE.setTarget(MethodHandles.constant(int.class, i));
            }
            sum += (int) INVOKER.invokeExact();
        }
        Check.show("retargeted", sum);
        var hidden = LOOKUP.defineHiddenClass(BytesLoader.classFile(Lazy.class.getName()), true);
        Check.show("hidden", hidden.lookupClass().isHidden(),
                hidden.findStatic(hidden.lookupClass(), "answer", methodType(int.class)).invoke());
    }
}
