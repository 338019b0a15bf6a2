/** A system class loader that only delegates. */
public class Loader extends ClassLoader {
    public Loader(ClassLoader parent) {
        super(parent);
    }
}
