// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED -XX:TieredStopAtLevel=1
import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;

/** What JVMS 5.5 and chapter 6 say of code that javac does not emit. */
public class InstructionRules {
    static final String NOTE = "; invokestatic Scenario note (I)V";
    static final int HOT = 30_000;

    static void hot(String label, String text) throws Exception {
        hot(label, new Scenario(text).loadClass("Hot"));
    }

    /** Runs it until it is compiled. */
    static void hot(String label, Class<?> type) throws Exception {
        IntUnaryOperator operator = (IntUnaryOperator) type.getConstructor().newInstance();
        long checksum = 0;
        for (int i = 0; i < HOT; i++) {
            checksum = Check.mix(checksum, operator.applyAsInt(i * 0x01010101));
        }
        Check.show(label, checksum);
    }

    static String operator(int version, String code) {
        return "class public Hot implements java/util/function/IntUnaryOperator version " + version
                + "\nmethod public applyAsInt(I)I: " + code + "; ireturn\n";
    }

    static void narrowing() throws Exception {
        for (String type : new String[] {"Z boolean b", "B byte b", "C char c", "S short s"}) {
            String[] words = type.split(" ");
            String members = """
                    field f #
                    field volatile v #
                    field static s #
                    field static final c # = 98434
                    method static narrow(I)#: iload 0; ireturn
                    method static synchronized locked(I)#: iload 0; ireturn
                    method static same(#)#: iload 0; ireturn
                    method static widen(#)I: iload 0; ireturn
                    method static constant()#: ldc 98434; ireturn
                    """;
            String array = "iconst_1; newarray " + words[1] + "; iconst_0; dup2; iload 1; ";
            for (String code : new String[] {
                    "aload 0; dup; iload 1; putfield Hot f #; getfield Hot f #",
                    "make Hot; dup; iload 1; putfield Hot f #; getfield Hot f #",
                    "make Hot; dup; ldc 98434; putfield Hot f #; getfield Hot f #",
                    "aload 0; dup; iload 1; putfield Hot v #; getfield Hot v #",
                    "iload 1; putstatic Hot s #; getstatic Hot s #", "getstatic Hot c #",
                    array + words[2] + "astore; " + words[2] + "aload",
                    "iload 1; invokestatic Hot narrow (I)#", "iload 1; invokestatic Hot same (#)#",
                    "iload 1; invokestatic Hot locked (I)#", "invokestatic Hot constant ()#",
                    "iload 1; invokestatic Hot widen (#)I"}) {
                hot(code.replace("#", words[0]),
                        (operator(61, code) + members).replace("#", words[0]));
            }
        }
    }

    /** The compiler trusts the final fields of a hidden class's instances too. */
    static void hiddenFinal() throws Exception {
        byte[] bytes = Assembler.classes(operator(52, "getstatic Hot only Ljava/lang/Object;; "
                + "checkcast Hot; dup; iload 1; putfield Hot f I; getfield Hot f I") + """
                field static final only Ljava/lang/Object;
                field final f I
                method static <clinit>()V: make Hot; putstatic Hot only Ljava/lang/Object;; return
                """).get("Hot");
        hot("old hidden final",
                MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass());
    }

    /** HotSpot's top tier reuses an earlier read of a final field, so the options turn it off. */
    static void finalFields() throws Exception {
        String members = """
                field static final s I
                field final f I
                method static set(I)V: iload 0; putstatic Hot s I; return
                method static get()I: getstatic Hot s I; ireturn
                """;
        hot("old static final", operator(52,
                "iload 1; invokestatic Hot set (I)V; invokestatic Hot get ()I") + members);
        hot("old final", operator(52, "aload 0; getfield Hot f I; aload 0; iload 1; "
                + "putfield Hot f I; aload 0; getfield Hot f I; isub") + members);
        hiddenFinal();
        for (String version : new String[] {" version 52", " version 53"}) {
            Scenario.each("", version + "\nfield static final s I\nfield final f I",
                    "iconst_1; putstatic Main s I", "make Main; iconst_1; putfield Main f I");
        }
    }

    /** Where a stack map says `top`, the ways there may leave different values. */
    static void unusableOperands() throws Exception {
        for (String[] ways : new String[][] {{"iconst_0", "aload 0", "T"},
                {"lconst_0", "aload 0; fconst_0", "T T"},
                {"aload 0; dconst_0", "lconst_0; aload 0", "T T T"}}) {
            String frame = "frame Hot I | " + ways[2] + " I; ";
            hot(ways[0] + " or " + ways[1], operator(61, "iload 1; iconst_1; iand; ifeq a; "
                    + ways[0] + "; iload 1; goto b; label a; frame Hot I |; " + ways[1]
                    + "; iconst_5; label b; " + frame + "iconst_2; iushr; dup; ldc 99; "
                    + "if_icmpgt b; iload 1; ixor"));
        }
    }

    static void arrays() {
        Scenario.each("", "", "iconst_0; iconst_m1; multianewarray [[I 2",
                "iconst_1; iconst_0; ldc -3; multianewarray [[[I 3",
                "ldc -2; ldc -3; multianewarray [[I 2",
                "aconst_null; iconst_m1; aconst_null; aastore",
                "iconst_0; anewarray Main; iconst_0; ldc text x; aastore",
                "iconst_1; anewarray Main; iconst_0; ldc text x; aastore",
                "aconst_null; iconst_0; baload", "aconst_null; athrow", "aconst_null; monitorexit",
                "iconst_1; anewarray " + "[".repeat(254) + "I",
                "iconst_1; anewarray " + "[".repeat(255) + "I");
    }

    static void handlers() {
        String classes = "class q/Hidden extends java/lang/Error\n";
        String start = "label a; aconst_null; athrow; label b; ";
        Scenario.each(classes, " version 49",
                "catch a b b q/Hidden; " + start + "note hidden",
                "catch a b b Absent; " + start + "note absent");
    }

    static void locking() {
        String holds = "ldc class Locks; invokestatic java/lang/Thread holdsLock "
                + "(Ljava/lang/Object;)Z" + NOTE;
        String locks = """
                class Locks version 49
                method static exit()V: ldc class Locks; monitorexit; return
                method static synchronized early()V: ldc class Locks; monitorexit; return
                method static synchronized earlyFail()V: ldc class Locks; monitorexit; aconst_null;
                  athrow
                method static synchronized again()V: ldc class Locks; dup; monitorexit;
                  monitorenter; return
                method static crossed()V: ldc class Locks; monitorenter; ldc class Main;
                  monitorenter; ldc class Locks; monitorexit; ldc class Main; monitorexit; return
                """;
        for (String name : new String[] {"exit", "early", "earlyFail", "again", "crossed"}) {
            String code = "catch a b b java/lang/IllegalMonitorStateException; label a; "
                    + "invokestatic Locks " + name + " ()V; goto c; label b; pop; note refused; "
                    + "label c; " + holds;
            new Scenario(locks + Scenario.main(" version 49", code)).show(name);
        }
    }

    /** The object does not escape, so the compiler would like to drop its lock. */
    static void unbalancedLocks() throws Exception {
        String enter = "aload 2; monitorenter; ";
        String exit = "aload 2; monitorexit; ";
        String unlessOdd = "iload 1; iconst_1; iand; ifne c; ";
        for (String code : new String[] {exit, enter + exit + exit,
                "aload 2; invokevirtual Hot early ()V; ", unlessOdd + enter + "label c; " + exit,
                enter + "label d; " + exit + unlessOdd + "iconst_1; istore 1; goto d; label c; "}) {
            hot(code, operator(49, "catch a b b java/lang/IllegalMonitorStateException; make Hot; "
                    + "astore 2; label a; " + code + "iconst_0; ireturn; label b; pop; iconst_1")
                    + "method synchronized early()V: aload 0; monitorexit; return");
        }
    }

    static void initialization() {
        StringBuilder text = new StringBuilder();
        for (String type : new String[] {"interface I\nmethod public d()V: return",
                "interface J implements I\nfield public static final j I",
                "interface K implements J\nmethod private p()V: return",
                "interface S\nmethod public static s()V: return",
                "A implements S\nfield static a I\nmethod static s()V: return",
                "B extends A implements K", "C extends A implements J,S", "abstract D extends A"}) {
            String name = type.replaceAll("(?s)[a-z ]*(.).*", "$1");
            text.append("class " + type + "\n");
            text.append("method static <clinit>()V: note " + name + "; return\n");
        }
        text.append("""
                class interface Bad
                method public d()V: return
                method static <clinit>()V: aconst_null; athrow
                class OnBad extends A implements Bad,I
                class Cyclic
                method static <clinit>()V: make Child; putstatic Child kept LChild;;
                  aconst_null; athrow
                class Child extends Cyclic
                field static kept LChild;
                class Old version 50
                method <clinit>()V: note Old; return
                method static <clinit>(I)V: note other; return
                class Unverifiable extends A
                method m()V: iconst_0; areturn
                """);
        Scenario.each(text.toString(), "", "make B", "make C", "getstatic B j I", "getstatic B a I",
                "getstatic K j I", "invokestatic B s ()V", "invokestatic S s ()V interface",
                "new D", "new B", "iconst_1; anewarray B", "ldc class B", "make A; instanceof B",
                "aconst_null; getfield B a I", "iconst_0; putstatic B j I",
                "aconst_null; invokevirtual B s ()V", "ldc handle invokestatic B s ()V",
                "ldc handle invokestatic B s ()V; note resolved; "
                        + "invokevirtual java/lang/invoke/MethodHandle invokeExact ()V",
                "ldc handle getstatic B j I; note resolved; "
                        + "invokevirtual java/lang/invoke/MethodHandle invokeExact ()I",
                "make OnBad", "make Cyclic", "make Child", "make Old", "make Unverifiable",
                "invokestatic Unverifiable s ()V", "getstatic Unverifiable a I",
                "aconst_null; invokevirtual Unverifiable m ()V", "ldc class Unverifiable",
                "ldc handle invokestatic Unverifiable s ()V");
    }

    /** What the verifier, and then the linker, let an interface call of Object's methods. */
    static void interfaceInitializers() {
        String finalize = "; invokevirtual java/lang/Object finalize ()V";
        for (String version : new String[] {"49", "61"}) {
            for (String code : new String[] {"make java/lang/Object" + finalize,
                    "ldc text x" + finalize,
                    "ldc text x; invokespecial java/lang/Object hashCode ()I",
                    "iconst_0; newarray int; invokevirtual [I clone ()Ljava/lang/Object;"}) {
                new Scenario("class interface Face version " + version
                        + "\nfield public static final f I\nmethod static <clinit>()V: " + code
                        + "; return\n" + Scenario.main("", "getstatic Face f I"))
                        .show(version + " " + code);
            }
        }
    }

    /** Only the kinds of these errors are compared. */
    static void specialNames() {
        for (String version : new String[] {"49", "50", "51", "61"}) {
            for (String member : new String[] {"method static <clinit>(I)V: return",
                    "method static <clinit>()I: iconst_0; ireturn", "method <clinit>()V: return",
                    "method static native <clinit>()V",
                    "method static abstract <clinit>()V: return",
                    "method <init>()I: iconst_0; ireturn", "method static <init>()V: return",
                    "field <init> I", "field <clinit> I", "method <x>()V: return",
                    "method public private m()V: return", "method abstract strict m()V",
                    "method m()V: aload 0; invokeinterface X <init> ()V; return",
                    "method m()V: new X; invokespecial X <init> ()V interface; return",
                    "method m()V: invokedynamic <init> ()V; return",
                    "method m()V: ldc dynamic <init> I; return",
                    "method m()V: ldc handle getfield X <init> I; return",
                    "method m()V: ldc class " + "[".repeat(256) + "I; return",
                    "method m()V: ldc class [V; return", "method m()V: ldc class a//b; return",
                    "method m()V: getstatic [I f I; return",
                    "method m()V: invokestatic [I m ()V; return",
                    "method m(LL;L;)V: return", "field f V", "field static f J = 1",
                    "field f J = 1"}) {
                String outcome = new Scenario("class X version " + version + "\n" + member + "\n"
                        + Scenario.main("", "new X")).call("Main", "run");
                Check.show(version + " " + member, outcome.replaceAll(":.*", "]"));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        narrowing();
        finalFields();
        unusableOperands();
        arrays();
        handlers();
        locking();
        unbalancedLocks();
        initialization();
        interfaceInitializers();
        specialNames();
    }
}
