// options: --add-opens java.base/java.util=ALL-UNNAMED
import java.lang.reflect.Proxy;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;

/** The boot layer, encapsulation and services. */
public class Modules {
    public static void main(String[] args) throws Exception {
        Module base = Object.class.getModule();
        Module own = Modules.class.getModule();
        Module sql = java.sql.Date.class.getModule();
        Check.show("modules", base, sql, own.isNamed(), int[].class.getModule(),
                void.class.getModule());
        Check.show("reads", sql.canRead(base), base.canRead(sql), own.canRead(sql));
        Check.show("exports", base.isExported("java.lang"), base.isExported("sun.nio.ch", own),
                base.isOpen("java.util", own), base.isOpen("java.lang", own));
        Check.show("layer",
                ModuleLayer.boot().modules().stream().map(Module::getName).sorted().toList());
        Check.attempt("opened", () -> ArrayList.class.getDeclaredField("size").setAccessible(true));
        Check.attempt("closed", () -> String.class.getDeclaredField("value").setAccessible(true));
        Check.attempt("not exported", () -> new jdk.internal.org.objectweb.asm.Label());
        Check.show("services", ServiceLoader.load(FileSystemProvider.class).stream()
                .map(provider -> provider.type().getName()).sorted().toList());
        Check.show("tool", ToolProvider.findFirst("jar").orElseThrow().getClass().getModule());
        Check.show("resource", Object.class.getResource("Object.class"),
                BytesLoader.classFile("java.sql.Date").length);
        Check.show("package", String.class.getPackage(), String.class.getPackage().isSealed());
        Class<?>[] interfaces = {Runnable.class};
        Package ofProxy = Proxy.newProxyInstance(null, interfaces, (proxy, method, values) -> null)
                .getClass().getPackage();
        List<Package> packages = Arrays.asList(Package.getPackages());
        Check.show("packages", packages.contains(null), packages.contains(ofProxy),
                packages.contains(String.class.getPackage()));
    }
}
