import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.function.Supplier;

/** StackWalker and caller-sensitive methods, through lambdas, reflection and inlined frames. */
public class StackWalking {
    static final StackWalker WALKER =
            StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() {
            return WALKER.getCallerClass();
        }
    }

    static List<String> frames() {
        return WALKER.walk(frames -> frames
                .map(frame -> frame.getMethodName() + frame.getDescriptor() + frame.getLineNumber()
                        + "@" + frame.getByteCodeIndex())
                .toList());
    }

    static long depth(int more) {
        return more == 0 ? WALKER.walk(frames -> frames.count()) : depth(more - 1);
    }

    static List<String> sometimes(int i) {
        return i % 20_000 == 19_999 ? frames() : null;
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Throwable {
        Supplier<List<String>> lambda = () -> frames();
        Check.show("lambda", lambda.get());
        Check.show("reflection", StackWalking.class.getDeclaredMethod("frames").invoke(null));
        Check.show("handle", MethodHandles.lookup()
                .findStatic(StackWalking.class, "frames", MethodType.methodType(List.class))
                .invoke());
        Check.show("privileged",
                AccessController.doPrivileged((PrivilegedAction<?>) StackWalking::frames));
        Check.show("batches", depth(300));
        Check.show("caller", Callee.caller(), Callee.class.getDeclaredMethod("caller").invoke(null),
                MethodHandles.class.getMethod("lookup").invoke(null));
        Check.show("element",
                WALKER.walk(frames -> frames.findFirst()).orElseThrow().toStackTraceElement());
        Check.show("thread", List.of(Thread.currentThread().getStackTrace()));
        for (int i = 0; i < 100_000; i++) {
            List<String> frames = sometimes(i);
            if (frames != null) {
                Check.show("hot", frames, MethodHandles.lookup().lookupClass());
            }
        }
    }
}
