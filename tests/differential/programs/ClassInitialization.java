import java.util.concurrent.CountDownLatch;

/** When classes are initialised (JVMS 5.5), in what order, and what a failure leaves behind. */
public class ClassInitialization {
    static final CountDownLatch ENTERED = new CountDownLatch(1);

    static int note(String name) {
        Check.show("initialising", name);
        return name.length();
    }

    interface Plain {
        int VALUE = note("Plain");
    }

    interface WithDefault {
        int VALUE = note("WithDefault");

        default void method() {}
    }

    interface Between extends WithDefault {
        int OWN = note("Between");
    }

    static class Base {
        static int inherited = note("Base");
    }

    static class Derived extends Base implements Plain, Between {
        static final String CONSTANT = "constant";
        static int own = note("Derived");
    }

    static class Hen {
        static int value = Egg.value + 1;
    }

    static class Egg {
        static int value = Hen.value + 10;
    }

    static class Failing {
        static int value = 1 / (note("Failing") - 7);
    }

    static class FailingChild extends Failing {}

    static class Erring {
        static {
            if (note("Erring") > 0) {
                throw new AssertionError();
            }
        }
    }

    static class Late {
        static int value = note("Late");
    }

    static class Slow {
        static int value;

        static {
            ENTERED.countDown();
            for (int i = 0; i < 200_000; i++) {
                step();
            }
        }

        /** Gets hot while its class is still being initialised. */
        static int step() {
            return ++value;
        }
    }

    public static void main(String[] args) throws Exception {
        Check.show("passive", Derived.CONSTANT, Derived.class, new Derived[1].length,
                Class.forName("ClassInitialization$Derived", false, Check.class.getClassLoader()));
        Check.show("inherited field", Derived.inherited);
        Check.show("instance", new Derived() instanceof Plain);
        Check.show("interface field", Between.OWN);
        Check.show("cycle", Hen.value, Egg.value);
        try {
            Failing.value++;
        } catch (ExceptionInInitializerError e) {
            Check.show("first use", e.getCause());
        }
        Check.explain("second use", () -> Failing.value++);
        Check.attempt("subclass", () -> new FailingChild());
        Check.attempt("error passes unwrapped", () -> new Erring());
        int sum = 0;
        for (int i = 0; i < 200_000; i++) {
            if (i == 199_998) {
                Check.show("before", "Late");
            }
            sum += i == 199_999 ? Late.value : 1;
        }
        Check.show("after", sum);
        new Thread(() -> Slow.step()).start();
        ENTERED.await();
        Check.show("waits for the initialising thread", Slow.step() > 200_000);
    }
}
