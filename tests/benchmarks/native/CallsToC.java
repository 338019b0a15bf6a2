/** JNI: many calls of a small C function. */
public class CallsToC {
    static {
        System.loadLibrary("calls");
    }

    static native int mix(int state, int value);

    public static void main(String[] args) {
        int state = 0;
        for (int i = 0; i < 2_000_000; i++) {
            state = mix(state, i);
        }
        System.out.println(state);
    }
}
