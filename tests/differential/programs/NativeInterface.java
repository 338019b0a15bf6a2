import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/** The JNI function table, as native/functions.c uses it. */
public class NativeInterface {
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    static boolean staticZ;
    static byte staticB;
    static char staticC;
    static short staticS;
    static int staticI;
    static long staticJ;
    static float staticF;
    static double staticD;
    Object object;
    static Object staticObject;

    static class Derived extends NativeInterface {
        @Override
        int twice(int value) {
            return -1;
        }
    }

    static class Defined {}

    boolean twice(boolean value) { return !value; }
    byte twice(byte value) { return (byte) (value * 2); }
    char twice(char value) { return (char) (value * 2); }
    short twice(short value) { return (short) (value * 2); }
    int twice(int value) { return value * 2; }
    long twice(long value) { return value * 2; }
    float twice(float value) { return value * 2; }
    double twice(double value) { return value * 2; }
    static boolean same(boolean value) { return value; }
    static byte same(byte value) { return value; }
    static char same(char value) { return value; }
    static short same(short value) { return value; }
    static int same(int value) { return value; }
    static long same(long value) { return value; }
    static float same(float value) { return value; }
    static double same(double value) { return value; }

    static void note(String text) {
        System.out.println(text);
    }

    static void show(String label, Object value) {
        Check.show(label, Arrays.deepToString(new Object[] {value}));
    }

    static void showThread() {
        Thread thread = Thread.currentThread();
        Check.show("attached", thread.getName(), thread.isDaemon(),
                thread.getThreadGroup().getName(), thread.getStackTrace().length);
    }

    native void primitives();
    static native void strings(String text);
    native void objects();
    static native void classes(ClassLoader loader, byte[] classFile);
    static native void failures();
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer heap);
    static native void threads(Object monitor);
    static native void raise(Throwable thrown);
    static native int registered(int value);
    static native void unregister();
    static synchronized native boolean holdsOwnLock();
    static native int overloaded(int[] values);
    static native int overloaded(String text);
    static native void absent();
    static native double spread(byte b, float f1, long j1, double d1, char c, float f2, Object o,
            double d2, short s, float f3, int i, double d3, boolean z, float f4, long j2,
            double d4, float f5, double d5, byte last);

    public static void main(String[] args) throws Exception {
        Path classes = Path.of(System.getProperty("java.class.path"));
        System.load(classes.resolveSibling("libfunctions.so").toString());
        new NativeInterface().primitives();
        strings("a\0\u00e9\u20ac\ud83d\ude00");
        new Derived().objects();
        classes(new BytesLoader("own", "none"), BytesLoader.classFile("NativeInterface$Defined"));
        failures();
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        ByteBuffer wrapped = buffers(direct, ByteBuffer.allocate(8));
        Check.show("buffers", direct.get(3), wrapped, wrapped.get(1));
        Object monitor = new Object();
        threads(monitor);
        synchronized (monitor) {
            Check.show("released by detaching", holdsOwnLock());
        }
        Check.explain("raise", () -> raise(new java.io.IOException("from C")));
        Check.show("overloaded", overloaded(new int[3]), overloaded("four"), registered(20));
        Check.show("spread", spread((byte) -1, 2, 3, 4, '\uffff', 6, "", 8, (short) -9, 10, 11, 12,
                true, 14, 1L << 40, 16, 17, 18, (byte) -19));
        Check.explain("absent", NativeInterface::absent);
        unregister();
        Check.explain("unregistered", () -> registered(1));
    }
}
