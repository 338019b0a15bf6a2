import java.lang.management.ManagementFactory;

/** Shows the VM's arguments and heap limit, or where the named classes come from. */
public class Origins {
    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
            System.out.println(Math.round(Runtime.getRuntime().maxMemory() / 32e6));
        }
        for (String name : args) {
            Class<?> type = Class.forName(name);
            String resource = "/" + name.replace('.', '/') + ".class";
            System.out.println(type.getPackage() + " " + type.getModule().getName() + " "
                    + type.getClassLoader() + " " + type.getResource(resource));
        }
    }
}
