import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** What keeps a class loaded, and that it is unloaded once nothing does. */
public class ClassUnloading {
    private static final String PREFIX = "ClassUnloading$Guest";

    public static class Guest implements Supplier<Object> {
        static final Object STATE = new int[100];

        @Override
        public Object get() {
            return STATE;
        }

        public static Object literal() {
            return "a literal of the guest";
        }

        public static Object lambda() {
            Supplier<String> supplier = () -> "state of " + ((int[]) STATE).length;
            return supplier;
        }

        public static void publish() {
            kept = Guest.class;
        }

        public static Object failure() {
            return new IllegalStateException();
        }

        public static void pause(Semaphore entered, Semaphore leave) {
            entered.release();
            leave.acquireUninterruptibly();
        }

        public static Object breakInitialization() {
            try {
                return GuestBroken.value;
            } catch (LinkageError e) {
                return e.getClass();
            }
        }
    }

    public static class GuestBroken {
        static Object value = new int[Integer.parseInt("-1")];
    }

    public static class GuestFinalized {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            kept = this;
        }
    }

    public static class Heir extends Guest {}

    public static class GuestToken {}

    public static class Acceptor {
        public void accept(GuestToken token) {}
    }

    public static class GuestAcceptor extends Acceptor {
        static final Object TOKEN = new GuestToken();

        @Override
        public void accept(GuestToken token) {}
    }

    interface Link {
        Object from(Class<?> guest) throws Throwable;
    }

    public static volatile Object kept;

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, true, new BytesLoader(null, PREFIX));
    }

    static Class<?> hide(Class<?> model, ClassOption... options) throws IllegalAccessException {
        byte[] bytes = BytesLoader.classFile(model.getName());
        return MethodHandles.lookup().defineHiddenClass(bytes, true, options).lookupClass();
    }

    static Object call(Class<?> guest, String name) throws ReflectiveOperationException {
        return guest.getMethod(name).invoke(null);
    }

    static Supplier<?> instantiate(Class<?> guest) throws ReflectiveOperationException {
        return (Supplier<?>) guest.getConstructor().newInstance();
    }

    static WeakReference<?> link(Check.Query maker, Link link) throws Throwable {
        Class<?> guest = (Class<?>) maker.get();
        kept = link.from(guest);
        return new WeakReference<>(guest);
    }

    static boolean survives(WeakReference<?> reference) {
        System.gc();
        System.gc();
        return !reference.refersTo(null);
    }

    static boolean dies(WeakReference<?> reference) throws InterruptedException {
        return Check.collectUntil(() -> reference.refersTo(null));
    }

    static void showKeeping(String label, Check.Query maker, Link link) throws Throwable {
        WeakReference<?> guest = link(maker, link);
        boolean survived = survives(guest);
        kept = null;
        Check.show(label, "keeps", survived, "then dies", dies(guest));
    }

    static void showLinks(String kind, Check.Query maker) throws Throwable {
        showKeeping(kind + " mirror", maker, guest -> guest);
        showKeeping(kind + " loader", maker, Class::getClassLoader);
        showKeeping(kind + " instance", maker, ClassUnloading::instantiate);
        showKeeping(kind + " array", maker, guest -> Array.newInstance(guest, 0, 0));
        showKeeping(kind + " array class", maker, Class::arrayType);
        showKeeping(kind + " method", maker, guest -> guest.getMethod("get"));
        showKeeping(kind + " static value", maker, guest -> instantiate(guest).get());
        showKeeping(kind + " literal", maker, guest -> call(guest, "literal"));
        showKeeping(kind + " handle", maker, guest -> MethodHandles.lookup().findStatic(
                guest, "literal", MethodType.methodType(Object.class)));
    }

    static Object defineHeir(Class<?> guest) throws ClassNotFoundException {
        return new BytesLoader(null, "ClassUnloading$Heir") {
            Class<?> borrowed = guest;

            @Override
            protected Class<?> loadClass(String name, boolean resolve)
                    throws ClassNotFoundException {
                if (!name.equals(PREFIX)) {
                    return super.loadClass(name, resolve);
                }
                Class<?> result = borrowed;
                borrowed = null;
                return result;
            }
        }.loadClass("ClassUnloading$Heir");
    }

    /** Makes a caller hot, so that its code inlines the guest's and holds the guest's constants. */
    static Object heat(Supplier<?> guest) {
        int count = 0;
        for (int i = 0; i < 1000000; i++) {
            count += ((int[]) guest.get()).length;
        }
        return count;
    }

    /** The last store is by compiled code, of a constant, to a slot that collections have passed. */
    static WeakReference<?> publishWhenHot(Class<?> guest) throws ReflectiveOperationException {
        Method publish = guest.getMethod("publish");
        for (int i = 0; i < 20000; i++) {
            publish.invoke(null);
        }
        kept = null;
        System.gc();
        publish.invoke(null);
        return new WeakReference<>(guest);
    }

    static void showCompiledCode() throws Throwable {
        for (int round = 0; round < 3; round++) {
            WeakReference<?> guest = link(() -> load(PREFIX), loaded -> heat(instantiate(loaded)));
            Check.show("hot guest dies", dies(guest), kept);
        }
        WeakReference<?> guest = publishWhenHot(load(PREFIX));
        Check.show("published mirror keeps", survives(guest), kept);
    }

    static Object pauseInside(Class<?> guest, Semaphore leave) throws Throwable {
        Semaphore entered = new Semaphore(0);
        Method[] only = {guest.getMethod("pause", Semaphore.class, Semaphore.class)};
        new Thread(() -> Check.attempt("paused", () -> take(only).invoke(null, entered, leave)))
                .start();
        entered.acquire();
        return null;
    }

    static Method take(Method[] only) {
        Method method = only[0];
        only[0] = null;
        return method;
    }

    static void showFrame() throws Throwable {
        Semaphore leave = new Semaphore(0);
        WeakReference<?> guest = link(() -> load(PREFIX), loaded -> pauseInside(loaded, leave));
        Check.show("frame keeps", survives(guest));
        leave.release();
        Check.show("after the frame, dies", dies(guest));
    }

    static void showStackTrace() throws Throwable {
        WeakReference<?> guest = link(() -> load(PREFIX), loaded -> call(loaded, "failure"));
        Check.show("stack trace keeps", survives(guest), ((Throwable) kept).getStackTrace()[0]);
        kept = null;
        Check.show("after the stack trace, dies", dies(guest));
    }

    static void showStatics() throws Throwable {
        link(() -> load(PREFIX), guest -> new WeakReference<>(instantiate(guest).get()));
        Check.show("static value dies", dies((WeakReference<?>) kept));
        link(() -> load(PREFIX), guest -> call(guest, "literal"));
        System.gc();
        Check.show("literal stays interned", kept == call(load(PREFIX), "literal"));
    }

    static void showFinalizer() throws Throwable {
        kept = null;
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        PhantomReference<?>[] phantom = new PhantomReference<?>[1];
        link(() -> load(PREFIX + "Finalized"), guest -> {
            guest.getConstructor().newInstance();
            phantom[0] = new PhantomReference<>(guest.getClassLoader(), queue);
            return kept;
        });
        Check.collectUntil(() -> kept != null);
        System.gc();
        Check.show("revived", kept.getClass().getName(), "loader enqueued", queue.poll() != null);
        kept = null;
        Check.show("then enqueued",
                Check.collectUntil(() -> phantom[0].refersTo(null)), queue.remove() == phantom[0]);
    }

    /** Overriding binds the host's GuestToken to the guest's, for as long as that is loaded. */
    static void showConstraint() throws Throwable {
        WeakReference<?> guest = link(() -> load(PREFIX + "Acceptor"), loaded -> loaded);
        System.gc();
        Check.ask("constrained", () -> Class.forName(PREFIX + "Token"));
        kept = null;
        Check.show("constraint lets it die", dies(guest));
        Check.ask("released", () -> Class.forName(PREFIX + "Token"));
    }

    public static void main(String[] arguments) throws Throwable {
        var bean = ManagementFactory.getClassLoadingMXBean();
        long unloaded = bean.getUnloadedClassCount();
        showLinks("custom", () -> load(PREFIX));
        Check.show("counted", bean.getUnloadedClassCount() - unloaded >= 9);
        showLinks("hidden", () -> hide(Guest.class));
        Check.show("strong hidden stays",
                survives(link(() -> hide(Guest.class, ClassOption.STRONG), guest -> null)));
        showKeeping("lambda", () -> load(PREFIX), guest -> call(guest, "lambda"));
        showKeeping("module", () -> load(PREFIX), Class::getModule);
        showKeeping("error", () -> load(PREFIX), guest -> call(guest, "breakInitialization"));
        showKeeping("subclass", () -> load(PREFIX), ClassUnloading::defineHeir);
        showKeeping("proxy", () -> load(PREFIX), guest -> Proxy.newProxyInstance(
                guest.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> null));
        showCompiledCode();
        showFrame();
        showStackTrace();
        showStatics();
        showFinalizer();
        showConstraint();
    }
}
