import java.lang.reflect.Array;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.IntSupplier;

/** One name space per loader, lazy calls to loadClass, and run-time packages. */
public class CustomLoaders {
    static int packagePrivate() {
        return 1;
    }

    public static void main(String[] args) throws Exception {
        BytesLoader first = new BytesLoader("first", "Plugin") {
            @Override
            byte[] bytesOf(String name) {
                Check.show("loading", name);
                return classFile(name);
            }
        };
        BytesLoader second = new BytesLoader("second", "Plugin");
        IntSupplier one = first.instantiate("PluginCounter", IntSupplier.class);
        IntSupplier two = second.instantiate("PluginCounter", IntSupplier.class);
        Check.show("own statics", one.getAsInt(), one.getAsInt(), two.getAsInt());
        Check.show("third call", one.getAsInt());
        Check.show("identity", one.getClass() == two.getClass(), one instanceof PluginCounter,
                Class.forName("PluginCounter", false, first) == one.getClass(),
                Array.newInstance(two.getClass(), 0).getClass().getClassLoader().getName(),
                Class.forName("[LPluginCounter;", false, first).getComponentType()
                        == one.getClass(),
                one.getClass().getModule() == first.getUnnamedModule());
        Check.ask("other run-time package",
                second.instantiate("PluginIntruder", IntSupplier.class)::getAsInt);
        Check.ask("prohibited package", () -> second.define("java.lang.Mine", new byte[0]));
        Check.show("built in", String.class.getClassLoader(),
                java.sql.Date.class.getClassLoader().getName(),
                CustomLoaders.class.getClassLoader().getName());
        URL classes = CustomLoaders.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader isolated = new URLClassLoader(new URL[] {classes}, null)) {
            Class<?> copy = isolated.loadClass("PluginCounter");
            Check.show("by URL", copy.getClassLoader() == isolated,
                    copy.getProtectionDomain().getCodeSource().getLocation().equals(classes));
            Check.ask("platform is hidden", () -> isolated.loadClass("java.sql.Date"));
        }
        int sum = 0;
        for (int i = 0; i < 100; i++) {
            sum += new BytesLoader(null, "Plugin").instantiate("PluginCounter", IntSupplier.class)
                    .getAsInt();
        }
        System.gc();
        Check.show("many loaders", sum, two.getAsInt());
    }
}

class PluginCounter implements IntSupplier {
    private static int calls;

    @Override
    public int getAsInt() {
        return ++calls < 3 ? calls : PluginHelper.scale(calls);
    }
}

class PluginHelper {
    static int scale(int value) {
        return value * 100;
    }
}

class PluginIntruder implements IntSupplier {
    @Override
    public int getAsInt() {
        return CustomLoaders.packagePrivate();
    }
}
