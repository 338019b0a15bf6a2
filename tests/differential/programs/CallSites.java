import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;

/** Call sites whose targets change under code that has folded them. */
public class CallSites {
    static final MutableCallSite SITE = new MutableCallSite(constant(0));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle GUARDED = SWITCH.guardWithTest(constant(1), constant(0));

    static MethodHandle constant(int value) {
        return MethodHandles.constant(int.class, value);
    }

    static int read() throws Throwable {
        return (int) CURRENT.invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        Thread spinner = new Thread(() -> Check.attempt("spinning", () -> {
            while ((int) GUARDED.invokeExact() == 1) {
                Thread.yield();
            }
        }));
        long checksum = 0;
        for (int i = 1; i <= 240_000; i++) {
            if (i % 20_000 == 0) {
                SITE.setTarget(constant(i));
            }
            checksum = Check.mix(checksum, read() + (int) GUARDED.invokeExact());
        }
        Check.show("retargeted", checksum);
        spinner.start();
        Thread.sleep(50);
        SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
        spinner.join();
    }
}
