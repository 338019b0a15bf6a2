import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Defines its own copy of each class whose name has a given prefix, and delegates the rest. */
class BytesLoader extends ClassLoader {
    private final String prefix;

    BytesLoader(String name, String prefix) {
        super(name, BytesLoader.class.getClassLoader());
        this.prefix = prefix;
    }

    static byte[] classFile(String name) {
        try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The two names must be equally long, so that the constant pool stays well formed. */
    static byte[] rename(byte[] classFile, String from, String to) {
        String text = new String(classFile, StandardCharsets.ISO_8859_1);
        return text.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    byte[] bytesOf(String name) throws ClassNotFoundException {
        return classFile(name);
    }

    Class<?> define(String name, byte[] bytes) {
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(prefix)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name, bytesOf(name));
        }
    }

    <T> T instantiate(String name, Class<T> type) throws ReflectiveOperationException {
        var constructor = loadClass(name).getDeclaredConstructor();
        constructor.setAccessible(true);
        return type.cast(constructor.newInstance());
    }
}
