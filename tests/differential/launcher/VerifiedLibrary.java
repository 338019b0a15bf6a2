import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.util.List;

/** The verifier accepts every class of java.base. */
public class VerifiedLibrary {
    public static void main(String[] args) throws Exception {
        List<String> files;
        try (ModuleReader reader = ModuleFinder.ofSystem().find("java.base").get().open()) {
            files = reader.list().filter(file -> file.matches(".*/.*\\.class")).toList();
        }
        for (String file : files) {
            String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
            // Reflection links a class without initialising it.
            Class.forName(name, false, null).getDeclaredConstructors();
        }
        System.out.println(files.size() + " classes");
    }
}
