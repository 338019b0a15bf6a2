package greeter;

import java.util.List;

/** Shows the module that it was launched in. */
public class Main {
    public static void main(String[] args) {
        Module module = Main.class.getModule();
        System.out.println(module + " " + List.of(args) + " "
                + System.getProperty("jdk.module.main"));
        System.out.println(module.canRead(java.util.logging.Logger.class.getModule()));
        System.out.println(ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent());
        System.out.println(new Throwable().getStackTrace()[0]);
    }
}
