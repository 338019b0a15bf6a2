/** JNI: many calls of small Java methods from C. */
public class CallsToJava {
    static {
        System.loadLibrary("calls");
    }

    private int total;

    static int mix(int state, int value) {
        return state * 31 + value;
    }

    void add(int value) {
        total += value;
    }

    native void repeat(int count);

    public static void main(String[] args) {
        CallsToJava receiver = new CallsToJava();
        receiver.repeat(250_000);
        System.out.println(receiver.total);
    }
}
