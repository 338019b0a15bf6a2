// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;

/** What bootstrap methods are given, how they fail, and which outcomes are remembered. */
public class Bootstraps {
    static final String OBJECT = "Ljava/lang/Object;";
    static final Handle BOOTSTRAP = new Handle(H_INVOKESTATIC, "Bootstraps", "bootstrap",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;" + OBJECT + "[" + OBJECT
                    + ")" + OBJECT, false);
    static int calls;

    public static Object bootstrap(MethodHandles.Lookup lookup, String name, Object type,
            Object... arguments) throws Exception {
        calls++;
        Object value = switch (name) {
            case "exception" -> throw new Exception("checked");
            case "error" -> throw new AssertionError("error");
            case "linkage" -> throw new NoSuchFieldError("linkage");
            case "nothing" -> null;
            case "array" -> new int[] {1, 2};
            default -> Arrays.deepToString(arguments);
        };
        return type instanceof MethodType && value != null
                ? new ConstantCallSite(MethodHandles.constant(Object.class, value)) : value;
    }

    static void runTwice(String label, Consumer<MethodVisitor> body) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "User", null, "java/lang/Object", null);
        MethodVisitor code =
                writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "get", "()" + OBJECT, null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Method get = new BytesLoader(label, "-").define("User", writer.toByteArray())
                .getMethod("get");
        calls = 0;
        for (int i = 0; i < 2; i++) {
            try {
                Check.show(label, get.invoke(null), calls);
            } catch (InvocationTargetException wrapper) {
                Check.show(label, wrapper.getCause().getClass(), calls);
            }
        }
    }

    static ConstantDynamic dynamic(String name, Object... arguments) {
        return new ConstantDynamic(name, OBJECT, BOOTSTRAP, arguments);
    }

    static void link(String name, Object... arguments) throws Exception {
        runTwice("constant " + name, code -> code.visitLdcInsn(dynamic(name, arguments)));
        runTwice("call site " + name,
                code -> code.visitInvokeDynamicInsn(name, "()" + OBJECT, BOOTSTRAP, arguments));
    }

    static void handle(int kind, String owner, String name, String descriptor) throws Exception {
        Handle handle = new Handle(kind, owner, name, descriptor, kind == H_INVOKEINTERFACE);
        runTwice(owner + "." + name, code -> code.visitLdcInsn(handle));
    }

    public static void main(String[] arguments) throws Exception {
        for (String name : new String[] {"exception", "error", "linkage", "nothing", "plain"}) {
            link(name);
        }
        link("numbers", 1, 2L, 3f, 4d);
        link("types", "text", Type.getType("[J"), Type.getMethodType("(I)V"), BOOTSTRAP);
        link("loneNull", dynamic("nothing"));
        link("loneArray", dynamic("array"));
        link("failedArgument", dynamic("exception"));
        link("missingClass", Type.getMethodType("(LMissing;)V"));
        link("hiddenClass", Type.getMethodType("(Ljava/lang/AbstractStringBuilder;)V"));
        handle(H_GETSTATIC, "java/lang/Integer", "SIZE", "I");
        handle(H_GETSTATIC, "java/lang/Integer", "absent", "I");
        handle(H_GETFIELD, "java/lang/Integer", "value", "I");
        handle(H_GETFIELD, "java/lang/Integer", "SIZE", "I");
        handle(H_INVOKESTATIC, "java/lang/Integer", "absent", "()V");
        handle(H_INVOKESTATIC, "java/lang/Integer", "intValue", "()I");
        handle(H_INVOKEVIRTUAL, "java/util/List", "size", "()I");
        handle(H_INVOKEINTERFACE, "java/util/List", "size", "()I");
        handle(H_INVOKEVIRTUAL, "[I", "clone", "()" + OBJECT);
        handle(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "(J)I");
        handle(H_NEWINVOKESPECIAL, "java/lang/Math", "<init>", "()V");
    }
}
