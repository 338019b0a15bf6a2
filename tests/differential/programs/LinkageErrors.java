/**
 * Runs code against classes that changed after it was compiled: the loader serves each class named
 * NewX when OldX is asked for. An error must come at the instruction that needs it, each time.
 */
public class LinkageErrors {
    public static void main(String[] args) throws Exception {
        BytesLoader loader = new BytesLoader("changed", "Linked") {
            @Override
            byte[] bytesOf(String name) throws ClassNotFoundException {
                if (name.endsWith("Gone")) {
                    throw new ClassNotFoundException(name);
                }
                return rename(classFile(name.replace("LinkedOld", "LinkedNew")), "LinkedNew",
                        "LinkedOld");
            }
        };
        var user = loader.instantiate("LinkedUser", java.util.function.IntConsumer.class);
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < LinkedUser.USES; i++) {
                int use = i;
                Check.attempt("use " + use, () -> user.accept(use));
            }
        }
        loader.instantiate("LinkedHotUser", Runnable.class).run();
        byte[] whole = BytesLoader.classFile("LinkedGone");
        Check.attempt("wrong name", () -> loader.define("Other", whole));
        Check.attempt("truncated", () -> loader.define(null, java.util.Arrays.copyOf(whole, 40)));
        Check.attempt("trailing bytes",
                () -> loader.define(null, java.util.Arrays.copyOf(whole, whole.length + 1)));
        Check.attempt("defined", () -> loader.define(null, whole));
        Check.attempt("defined twice", () -> loader.define(null, whole));
        whole[7] = 99;
        Check.attempt("future version", () -> loader.define(null, whole));
        whole[0] = 0;
        Check.attempt("magic", () -> loader.define(null, whole));
    }
}

class LinkedUser implements java.util.function.IntConsumer {
    static final int USES = 18;

    static native void unbound();

    /** Stock throws a subclass of the error that the specification names, so either will do. */
    static void callConflictingDefaults() {
        try {
            ((LinkedOldService) new LinkedOldProvider()).conflicting();
        } catch (IncompatibleClassChangeError e) {
            throw new IncompatibleClassChangeError();
        }
    }

    @Override
    public void accept(int use) {
        LinkedOldMembers members = new LinkedOldMembers();
        switch (use) {
            case 0 -> members.kept();
            case 1 -> members.removed();
            case 2 -> members.madePrivate();
            case 3 -> members.madeStatic();
            case 4 -> members.removedField++;
            case 5 -> members.staticField++;
            case 6 -> members.finalField = 1;
            case 7 -> new LinkedGone();
            case 8 -> new LinkedOldAbstract();
            case 9 -> ((LinkedOldService) new LinkedOldProvider()).added();
            case 10 -> callConflictingDefaults();
            case 11 -> ((LinkedOldService) members).added();
            case 12 -> new LinkedExtendsFinal();
            case 13 -> new LinkedExtendsInterface();
            case 14 -> LinkedOldKind.call();
            case 15 -> new LinkedOldCycle();
            case 16 -> new LinkedExtendsSealed();
            default -> unbound();
        }
    }
}

/** A receiver must implement the interface that the call names, not only the declaring one. */
class LinkedHotUser implements Runnable {
    static int count(LinkedNarrow receiver) {
        return receiver.count();
    }

    @Override
    public void run() {
        LinkedNarrow[] receivers = {() -> 1, () -> 2, () -> 3, () -> 4};
        int sum = 0;
        int errors = 0;
        for (int i = 0; i < 40_000; i++) {
            try {
                boolean isOdd = i > 30_000 && i % 100 == 0;
                sum += count(isOdd ? new LinkedOldWidened() : receivers[i % 4]);
            } catch (IncompatibleClassChangeError e) {
                errors++;
            }
        }
        System.out.println("named interface: " + sum + ", " + errors);
    }
}

interface LinkedWide {
    int count();
}

interface LinkedNarrow extends LinkedWide {}

class LinkedOldWidened implements LinkedNarrow {
    @Override
    public int count() {
        return 4;
    }
}

class LinkedNewWidened implements LinkedWide {
    @Override
    public int count() {
        return 5;
    }
}

class LinkedGone {}

class LinkedOldMembers implements LinkedOldService {
    int removedField;
    int staticField;
    int finalField;

    void kept() {}

    void removed() {}

    void madePrivate() {}

    void madeStatic() {}
}

class LinkedNewMembers {
    static int staticField;
    final int finalField = 0;

    void kept() {}

    private void madePrivate() {}

    static void madeStatic() {}
}

class LinkedOldAbstract {}

abstract class LinkedNewAbstract {}

interface LinkedOldService {
    default void added() {}

    default void conflicting() {}
}

interface LinkedNewService {
    void added();

    default void conflicting() {}
}

interface LinkedOldRival {}

interface LinkedNewRival {
    default void conflicting() {}
}

class LinkedOldProvider implements LinkedOldService {}

class LinkedNewProvider implements LinkedOldService, LinkedOldRival {}

class LinkedOldFinal {}

final class LinkedNewFinal {}

class LinkedExtendsFinal extends LinkedOldFinal {}

class LinkedOldKind {
    static void call() {}
}

interface LinkedNewKind {
    static void call() {}
}

class LinkedExtendsInterface extends LinkedOldKind {}

class LinkedOldCycle {}

class LinkedNewCycle extends LinkedCycleChild {}

class LinkedCycleChild extends LinkedOldCycle {}

class LinkedOldSealed {}

sealed class LinkedNewSealed permits LinkedPermitted {}

final class LinkedPermitted extends LinkedNewSealed {}

class LinkedExtendsSealed extends LinkedOldSealed {}
