import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The kind of error that each flaw gives, or else the modifiers, in several versions. */
public class MalformedClasses {
    /** The Utf8 entries follow four others, so that `Own` has the index 5. */
    static final List<String> TEXTS = List.of("Own", "java/lang/Object", "[I", "m", "()V", "I",
            "a;", "Code", "StackMapTable", "LocalVariableTable", "LocalVariableTypeTable",
            "InnerClasses", "PermittedSubclasses", "NestHost", "NestMembers",
            "RuntimeInvisibleAnnotations", "SourceDebugExtension", "Synthetic", "Exceptions",
            "ConstantValue");
    static final int OWN = 1;
    static final int OBJECT = 2;
    static final int ARRAY = 3;
    static final String RETURN = "\u00b1";
    /** sipush 0, pop and return, at the pcs 0, 3 and 4. */
    static final String PLAIN = "\u0011\0\0\u0057" + RETURN;

    // A string stands for bytes here.
    static String u2(int... numbers) {
        StringBuilder bytes = new StringBuilder();
        for (int number : numbers) {
            bytes.append((char) (number >> 8)).append((char) (number & 0xff));
        }
        return bytes.toString();
    }

    static int index(String text) {
        return TEXTS.indexOf(text) + 5;
    }

    static String list(String... items) {
        return u2(items.length) + String.join("", items);
    }

    static String attribute(String name, String body) {
        return u2(index(name), 0, body.length()) + body;
    }

    /** A class with one field and one method; each case changes a part of it. */
    static class Parts {
        String spareConstant = "\1" + u2(0);
        int access = 0x21;
        int fieldAccess = 0x19;
        String fieldAttributes = list();
        int methodAccess = 8;
        List<String> methodAttributes = List.of();
        int maxStack = 1;
        String code = PLAIN;
        String handlers = list();
        String codeAttributes = list();
        String attributes = list();

        byte[] bytes(int version) {
            StringBuilder file = new StringBuilder(u2(0xcafe, 0xbabe, 0, version));
            file.append(u2(TEXTS.size() + 5)).append("\7").append(u2(5)).append("\7").append(u2(6));
            file.append("\7").append(u2(7)).append(spareConstant);
            for (String text : TEXTS) {
                file.append("\1").append(u2(text.length())).append(text);
            }
            String body = u2(maxStack, 1, 0, code.length()) + code + handlers + codeAttributes;
            List<String> ofMethod = new ArrayList<>(methodAttributes);
            if (!Modifier.isAbstract(methodAccess)) {
                ofMethod.add(attribute("Code", body));
            }
            file.append(u2(access, OWN, OBJECT, 0));
            file.append(list(u2(fieldAccess, index("m"), index("I")) + fieldAttributes));
            file.append(list(u2(methodAccess, index("m"), index("()V"))
                    + list(ofMethod.toArray(String[]::new))));
            return file.append(attributes).toString().getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    static void show(String label, Consumer<Parts> flaw) {
        Parts parts = new Parts();
        flaw.accept(parts);
        StringBuilder outcomes = new StringBuilder();
        for (int version : new int[] {47, 48, 49, 50, 51, 61}) {
            try {
                Class<?> own = new BytesLoader("Own", "-").define("Own", parts.bytes(version));
                outcomes.append(String.format(" %x/%x/%x", own.getModifiers(),
                        own.getDeclaredFields()[0].getModifiers(),
                        own.getDeclaredMethods()[0].getModifiers()));
            } catch (LinkageError error) {
                outcomes.append(' ').append(error.getClass().getSimpleName());
            }
        }
        Check.show(label, outcomes);
    }

    static void inCode(String label, String... attributes) {
        show(label, parts -> parts.codeAttributes = list(attributes));
    }

    static void inClass(String label, String... attributes) {
        show(label, parts -> parts.attributes = list(attributes));
    }

    static void constants() {
        for (String text : List.of("\300\200", "\300\201", "\301\277", "\340\237\277", "\340\240\200")) {
            show("encoding", parts -> parts.spareConstant = "\1" + u2(text.length()) + text);
        }
        show("unused name", parts -> parts.spareConstant = "\14" + u2(index("a;"), index("I")));
        show("unused type", parts -> parts.spareConstant = "\14" + u2(index("m"), index("m")));
    }

    static String variable(int start, int length) {
        return u2(start, length, index("m"), index("I"), 0);
    }

    static void variables() {
        String table = attribute("LocalVariableTable", list(variable(0, 5)));
        String types = attribute("LocalVariableTypeTable", list(variable(0, 5)));
        inCode("variable with a type", types, table);
        inCode("variable twice", table, table);
        inCode("type twice", table, types, types);
        inCode("types alone", types);
        inCode("stray type", table, attribute("LocalVariableTypeTable", list(variable(0, 4))));
        inCode("starts within", attribute("LocalVariableTable", list(variable(1, 4))));
        inCode("ends within", attribute("LocalVariableTable", list(variable(0, 2))));
    }

    static void stackMap(String label, String body) {
        inCode(label, attribute("StackMapTable", body));
    }

    static void code() {
        stackMap("sound map", list("\4"));
        stackMap("truncated map", u2(2) + "\4");
        stackMap("long map", list("\4") + "\0");
        stackMap("reserved frame", list("\200" + u2(4)));
        stackMap("unknown type", list("\103\11"));
        stackMap("type that is no class", list("\103\7" + u2(index("m"))));
        stackMap("uninitialized without new", list("\103\10" + u2(0)));
        stackMap("deep stack", list("\103\4"));
        stackMap("chop of nothing", list("\372" + u2(4)));
        stackMap("frame within", list("\1"));
        for (String padding : List.of("\0\0", "\0\1")) {
            show("switch padding", parts -> {
                parts.code = "\3\u00ab" + padding + u2(0, 11, 0, 0) + RETURN;
                parts.codeAttributes = list(attribute("StackMapTable", list("\14")));
            });
        }
        show("handler at the start", parts -> parts.handlers = list(u2(3, 4, 0, 0)));
        show("no room for the exception", parts -> {
            parts.maxStack = 0;
            parts.code = RETURN + "\u00bf";
            parts.handlers = list(u2(0, 1, 1, 0));
            parts.codeAttributes = list(attribute("StackMapTable", list("\101\7" + u2(OBJECT))));
        });
    }

    /** Inference checks the operands of code that it never reaches, too. */
    static void unreachedOperands() {
        for (String instruction : List.of("\u00bb" + u2(OWN), "\u00bb" + u2(ARRAY), "\u00bc\3",
                "\u00bc\4", "\u00c5" + u2(ARRAY) + "\0", "\u00c5" + u2(ARRAY) + "\1",
                "\u00c5" + u2(ARRAY) + "\2", "\u0013" + u2(OWN), "\u0014" + u2(OWN))) {
            show("unreached " + instruction.chars().boxed().toList(),
                    parts -> parts.code = RETURN + instruction + RETURN);
        }
        show("unreached new, with its own object on the stack", parts -> {
            parts.maxStack = 2;
            parts.code = RETURN + "\u00bb" + u2(OWN) + "\u0058" + RETURN;
            parts.codeAttributes = list(attribute("StackMapTable", list("\101\10" + u2(1))));
        });
    }

    static void members() {
        String synthetic = attribute("Synthetic", "");
        inClass("synthetic class", synthetic);
        show("synthetic field", parts -> parts.fieldAttributes = list(synthetic, synthetic));
        show("synthetic method", parts -> parts.methodAttributes = List.of(synthetic));
        inClass("synthetic with a body", attribute("Synthetic", u2(0)));
        String exceptions = attribute("Exceptions", list());
        show("Exceptions twice", parts -> parts.methodAttributes = List.of(exceptions, exceptions));
        for (int flags : new int[] {0, 8}) {
            show("two bad values, flags " + flags, parts -> {
                parts.fieldAccess = flags;
                parts.fieldAttributes =
                        list(attribute("ConstantValue", ""), attribute("ConstantValue", ""));
            });
        }
        for (int flags : new int[] {0x401, 0x404, 0x405}) {
            show("interface method " + flags, parts -> {
                parts.access = 0x601;
                parts.methodAccess = flags;
            });
        }
    }

    /** The modifiers show whether the attribute counts. The fourth constant is the class `m`. */
    static void innerClasses(String label, String... entries) {
        show(label, parts -> {
            parts.spareConstant = "\7" + u2(index("m"));
            parts.attributes = list(attribute("InnerClasses", list(entries)));
        });
    }

    static void unclearNesting() {
        String own = u2(OWN, 4, 0, 8);
        innerClasses("chain", own, u2(4, OBJECT, 0, 0));
        innerClasses("shared outer class", own, u2(OBJECT, 4, 0, 0), u2(4, 0, 0, 0));
        innerClasses("two outer classes", own, u2(OWN, OBJECT, 0, 8));
        innerClasses("two sets of flags", own, u2(OWN, 4, 0, 9));
        innerClasses("cycle", own, u2(4, OWN, 0, 0));
        innerClasses("cycle further out", own, u2(4, OBJECT, 0, 0), u2(OBJECT, 4, 0, 0));
    }

    static void nesting() {
        for (int flags : new int[] {0x608, 0x208, 0x628, 0x410, 0x2000, 0x4600, 0x8000}) {
            inClass("inner flags " + flags, attribute("InnerClasses", list(u2(OWN, 0, 0, flags))));
        }
        String entry = u2(OWN, OBJECT, 0, 0);
        inClass("inner twice", attribute("InnerClasses", list(entry, entry)));
        inClass("inner with more", attribute("InnerClasses", list(entry) + u2(0)));
        inClass("outer array", attribute("InnerClasses", list(u2(OWN, ARRAY, 0, 0))));
        inClass("host and member", attribute("NestHost", u2(OBJECT)),
                attribute("NestMembers", list()));
        show("sealed and final", parts -> {
            parts.access |= 0x10;
            parts.attributes = list(attribute("PermittedSubclasses", list(u2(OBJECT))));
        });
        for (String name : List.of("RuntimeInvisibleAnnotations", "SourceDebugExtension")) {
            inClass(name + " twice", attribute(name, list()), attribute(name, list()));
        }
    }

    public static void main(String[] arguments) {
        inClass("sound");
        constants();
        variables();
        code();
        unreachedOperands();
        members();
        nesting();
        unclearNesting();
    }
}
