import java.util.function.Supplier;

/** An app to learn. Tests make further classes by editing the bytes of Word and Part000. */
public class Pupil {
    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "word" -> System.out.println(Word.text());
            case "parts" ->
                loadParts(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
            case "order" -> initialize();
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    static void loadParts(int first, int end) throws Exception {
        for (int number = first; number < end; number++) {
            Class.forName("Part" + Integer.toString(1000 + number).substring(1));
        }
    }

    static void initialize() throws Exception {
        say("main");
        Class.forName("Idle", false, Pupil.class.getClassLoader());
        Supplier<Object> later = Derived::new;
        say("before " + Idle.CONSTANT);
        later.get();
        later.get();
        Greeter greeter = () -> "lambda";
        say(greeter.name() + " " + Derived.GIVEN + " " + Base.count);
    }

    static boolean say(String text) {
        System.out.println(text);
        return true;
    }
}

class Word {
    static String text() {
        return "first";
    }
}

class Part000 {}

class Idle {
    static final int CONSTANT = 7;
    static final boolean SAID = Pupil.say("Idle");
}

interface Polite {
    boolean SAID = Pupil.say("Polite");

    default void bow() {}
}

interface Greeter {
    boolean SAID = Pupil.say("Greeter");

    String name();

    default void wave() {}
}

class Base {
    static int count;
    static final boolean SAID = Pupil.say("Base");

    Base() {
        count++;
    }
}

class Derived extends Base implements Polite {
    static final String GIVEN = System.getProperty("given") + " " + System.getenv("GIVEN");

    static {
        Pupil.say("Derived");
    }
}
