// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.Random;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Which classes the verifier accepts, by type checking and by inference. */
public class Verification {
    static final String OBJECT = "java/lang/Object";
    static final String SUPER = "java/util/AbstractList";

    static String link(String name, byte[] bytes) {
        try {
            new BytesLoader(name, "-").define(name, bytes).getDeclaredFields();
            return "accepted";
        } catch (LinkageError error) {
            return error.getClass().getSimpleName();
        }
    }

    static String link(int version, String method, String text) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, ACC_PUBLIC | ACC_ABSTRACT, "Own", null, SUPER,
                new String[] {"java/lang/Runnable"});
        writer.visitField(0, "own", "I", null, null);
        int split = method.indexOf('(');
        MethodVisitor code = writer.visitMethod(0, method.substring(0, split),
                method.substring(split), null, null);
        Assembler.code(code, text, version >= V1_6);
        code.visitMaxs(4, 5);
        return link("Own", writer.toByteArray());
    }

    static void rule(String label, String method, String text) throws Exception {
        Check.show(label, link(V1_5, method, text), link(V1_6, method, text),
                link(V17, method, text));
    }

    static void passes(String from, String to) throws Exception {
        rule(from + " as " + to, "m(" + from + ")" + to, "aload 1; areturn");
    }

    static void values() throws Exception {
        rule("int as reference", "m(I)Ljava/lang/Object;", "iload 1; areturn");
        rule("reference as int", "m()I", "iload 0; ireturn");
        rule("unset local", "m()I", "iload 2; ireturn");
        rule("local out of range", "m()V", "lconst_0; lstore 4; return");
        rule("broken long", "m(J)J", "iconst_0; istore 2; lload 1; lreturn");
        rule("half a long", "m(J)V", "lload 1; pop; return");
        rule("split long", "m(J)V", "lload 1; iconst_0; dup_x1; return");
        rule("whole long", "m(J)V", "lload 1; iconst_0; dup_x2; pop; pop2; pop; return");
        rule("underflow", "m()V", "pop; return");
        rule("overflow", "m()V", "lconst_0; lconst_0; iconst_0; return");
        rule("missing result", "m()I", "return");
        rule("no end", "m()V", "nop");
        rule("wrong element", "m([I)V", "aload 1; iconst_0; baload; return");
        rule("boolean element", "m([Z)V", "aload 1; iconst_0; baload; return");
        rule("length of object", "m()V", "aload 0; arraylength; return");
        rule("throwing an object", "m()V", "aload 0; athrow");
        passes("Ljava/lang/Integer;", "Ljava/lang/Number;");
        passes("Ljava/lang/Number;", "Ljava/lang/Integer;");
        passes("LMissing;", "Ljava/lang/Runnable;");
        passes("LMissing;", "Ljava/lang/Number;");
        passes("LMissing;", "LMissing;");
        passes("[I", "Ljava/lang/Cloneable;");
        passes("[I", "Ljava/lang/Runnable;");
        passes("[I", "[Ljava/lang/Object;");
        passes("[[I", "[Ljava/lang/Object;");
        passes("[Z", "[B");
        for (String array : new String[] {"[[I", "[LMissing;", "[[LMissing;"}) {
            passes(array, "Ljava/io/Serializable;");
            passes(array, "Ljava/lang/Runnable;");
            passes(array, "[Ljava/lang/Runnable;");
            passes(array, "LMissing;");
        }
        rule("field of an array", "m([I)V", "aload 1; getfield [I length I; return");
        rule("store to an array's field", "m([I)V", "aload 1; iconst_0; putfield [I f I; return");
    }

    static void objects() throws Exception {
        String callSuper = "aload 0; invokespecial " + SUPER + " <init> ()V; ";
        rule("no super", "<init>()V", "return");
        rule("super", "<init>()V", callSuper + "return");
        rule("super twice", "<init>()V", callSuper + callSuper + "return");
        rule("grandparent", "<init>()V",
                "aload 0; invokespecial " + OBJECT + " <init> ()V; return");
        rule("early own field", "<init>()V",
                "aload 0; iconst_1; putfield Own own I; " + callSuper + "return");
        rule("early inherited field", "<init>()V",
                "aload 0; iconst_1; putfield Own modCount I; " + callSuper + "return");
        rule("uninitialized escapes", "m()Ljava/lang/Object;", "new Own; areturn");
        rule("other constructor", "m()V",
                "new Own; invokespecial " + OBJECT + " <init> ()V; return");
        rule("protected constructor", "m()V",
                "new " + SUPER + "; invokespecial " + SUPER + " <init> ()V; return");
        String readCount = "; getfield " + SUPER + " modCount I; ireturn";
        rule("own protected field", "m()I", "aload 0" + readCount);
        rule("foreign protected field", "m(L" + SUPER + ";)I", "aload 1" + readCount);
        String clone = "aload 1; invokevirtual " + OBJECT + " clone ()Ljava/lang/Object;; return";
        rule("clone of an array", "m([I)V", clone);
        rule("clone of a string", "m(Ljava/lang/String;)V", clone);
        rule("special on a stranger", "m(Ljava/lang/String;)V",
                "aload 1; invokespecial java/lang/String length ()I; return");
        for (String owner : new String[] {"Own", OBJECT, "java/lang/Runnable", "java/util/List",
                "Missing"}) {
            rule("special in " + owner, "m()V",
                    "aload 0; invokespecial " + owner + " m ()V; return");
        }
        for (String use : new String[] {"monitorenter", "monitorexit", "ifnull a", "ifnonnull a",
                "dup; if_acmpeq a", "aconst_null; if_acmpne a"}) {
            rule("uninitialized " + use, "m()V", "new Own; " + use + "; label a; frame |; return");
        }
    }

    static void flow() throws Exception {
        rule("no frame", "m(I)V", "iload 1; ifeq a; label a; return");
        rule("true frame", "m(I)V", "iload 1; ifeq a; label a; frame Own I |; return");
        rule("false frame", "m(I)V", "iload 1; ifeq a; label a; frame Own J |; return");
        rule("uneven stack", "m(I)V", "iload 1; ifeq a; iconst_0; label a; frame Own I |; return");
        rule("merged classes", "m(Ljava/lang/Long;Ljava/lang/Byte;)Ljava/lang/Number;",
                "aload 1; dup; ifnonnull a; pop; aload 2; label a; frame | java/lang/Number; "
                        + "areturn");
        rule("forgotten this", "<init>()V", "goto a; label a; frame T |; return");
        rule("this only on the stack", "<init>()V", "aload 0; goto a; label a; frame T | U; "
                + "invokespecial " + SUPER + " <init> ()V; return");
        rule("unreachable local", "m()V", "return; iload 9; return");
        rule("unreachable half of a long", "m()V", "return; lload 4; return");
        for (String call : new String[] {"invokevirtual Own m ()V", "invokestatic Own <init> ()V",
                "invokevirtual Own m ()V interface", "invokestatic Own m ()V interface",
                "invokeinterface Own m ()V class", "invokespecial java/lang/String m ()V"}) {
            rule("unreachable " + call, "m()V", "return; " + call + "; return");
        }
        rule("catching a string", "m()V",
                "catch a b b java/lang/String; label a; return; label b; "
                        + "frame | java/lang/String; return");
        rule("handler sees a store", "m(I)I",
                "catch a b b java/lang/Error; label a; aconst_null; astore 1; iconst_0; ireturn; "
                        + "label b; frame Own I | java/lang/Error; iload 1; ireturn");
        rule("subroutine keeps locals", "m(I)I",
                "jsr a; iload 1; i2f; fstore 1; jsr a; fload 1; f2i; ireturn; label a; "
                        + "astore 2; ret 2");
        rule("subroutine changes locals", "m(I)I",
                "jsr a; iload 1; ireturn; label a; astore 2; aconst_null; astore 1; ret 2");
        rule("return to an int", "m(I)V", "ret 1");
        rule("loading a return address", "m()V",
                "jsr a; return; label a; astore 1; aload 1; return");
    }

    static void variable(String name, String type, String signature, int slot, int excess) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC, "Own", null, OBJECT, null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "m", "(J)V", null, null);
        Label start = new Label();
        code.visitLabel(start);
        code.visitInsn(RETURN);
        Label end = new Label();
        MethodVisitor longer = new ClassWriter(0).visitMethod(0, "m", "()V", null, null);
        for (int i = 0; i <= excess; i++) {
            longer.visitInsn(NOP);
        }
        longer.visitLabel(end);
        code.visitLocalVariable(name, type, signature, start, end, slot);
        code.visitMaxs(0, 2);
        Check.show("variable", name, type, slot, excess, link("Own", writer.toByteArray()));
    }

    static void ownOuterClass() {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC, "Own", null, OBJECT, null);
        writer.visitInnerClass("Own", "Own", "Own", 0);
        Check.show("its own outer class", link("Own", writer.toByteArray()));
    }

    static void variables() {
        variable("x", "J", null, 0, 0);
        variable("x", "J", null, 1, 0);
        variable("x", "J", null, 0, 1);
        variable("x", "I", null, 1, 0);
        variable("x", "I", null, 2, 0);
        variable("x", "V", null, 0, 0);
        variable("x;", "I", null, 0, 0);
        variable("x", "LOwn;", "TT;", 1, 0);
    }

    static class Sample extends java.io.FilterReader {
        long total;

        Sample(int size, Object[] items) throws java.io.IOException {
            super(size > 0 ? new java.io.StringReader("text") : nullReader());
            for (int i = 0; i < size; i++) {
                try {
                    double[][] grid = new double[i][2];
                    grid[0][1] += total++ * 0.5f;
                    switch (in.read()) {
                        case 1, 2, 3 -> items[i] = items[0] instanceof Number n ? n : this;
                        case 4 -> total <<= ((Comparable<?>) items[i]).hashCode();
                        default -> super.close();
                    }
                } catch (IllegalStateException | ArithmeticException e) {
                    throw new java.io.IOException(e.getMessage() + i);
                } finally {
                    synchronized (items) {
                        total ^= items.length;
                    }
                }
            }
        }
    }

    /** Changes one byte of a constructor's code at a time. */
    static void mutants() {
        String name = Sample.class.getName();
        byte[] original = BytesLoader.classFile(name);
        String text = new String(original, java.nio.charset.StandardCharsets.ISO_8859_1);
        int start = text.indexOf("" + (char) 0x2a + (char) 0x1b + (char) IFLE);
        int size = java.nio.ByteBuffer.wrap(original).getInt(start - 4);
        Random random = new Random(1);
        for (int pc = 0; pc < size; pc++) {
            StringBuilder accepted = new StringBuilder();
            for (int i = 0; i < 8; i++) {
                byte[] bytes = original.clone();
                bytes[start + pc] += i < 2 ? 2 * i - 1 : random.nextInt(256);
                if (link(name, bytes).equals("accepted")) {
                    accepted.append(' ').append(bytes[start + pc] & 0xff);
                }
            }
            Check.show("at " + pc, accepted);
        }
    }

    public static void main(String[] arguments) throws Exception {
        values();
        objects();
        flow();
        variables();
        ownOuterClass();
        mutants();
    }
}
