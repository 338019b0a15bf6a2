/** What the VM says when two loaders disagree on a class, or one defines a class twice. */
public class LoaderConstraints {
    public static class OwnValue {}

    public interface Source {
        OwnValue get();
    }

    public static class Holder implements Source {
        public static OwnValue field;

        public static Source source() {
            return new Holder();
        }

        @Override
        public OwnValue get() {
            return null;
        }
    }

    public static class OwnFieldUser implements Runnable {
        public void run() {
            new OwnValue();
            Holder.field = null;
        }
    }

    public static class OwnCaller implements Runnable {
        public void run() {
            new OwnValue();
            new Holder().get();
        }
    }

    public static class OwnInterfaceCaller implements Runnable {
        public void run() {
            new OwnValue();
            Holder.source().get();
        }
    }

    public static class OwnLateLoader implements Runnable {
        public void run() {
            new Holder().get();
            new OwnValue();
        }
    }

    public static class OwnOverrider extends Holder {
        @Override
        public OwnValue get() {
            return null;
        }
    }

    public static class OwnImplementer implements Source {
        @Override
        public OwnValue get() {
            return null;
        }
    }

    static final String PREFIX = "LoaderConstraints$Own";

    static void explain(String label, Check.Action action) {
        try {
            action.run();
            Check.show(label, "completed");
        } catch (Throwable thrown) {
            Throwable cause = thrown.getCause() == null ? thrown : thrown.getCause();
            Check.show(label, cause.toString().replaceAll("@\\p{XDigit}+", "@hash"));
        }
    }

    public static void main(String[] args) throws Exception {
        new OwnValue();
        for (String name : new String[] {"FieldUser", "Caller", "InterfaceCaller", "LateLoader"}) {
            BytesLoader loader = new BytesLoader("own", PREFIX);
            explain(name, () -> loader.instantiate(PREFIX + name, Runnable.class).run());
        }
        for (String name : new String[] {"Overrider", "Implementer"}) {
            BytesLoader loader = new BytesLoader(null, PREFIX);
            loader.loadClass(PREFIX + "Value");
            explain(name, () -> loader.instantiate(PREFIX + name, Source.class).get());
        }
        BytesLoader loader = new BytesLoader("twice", PREFIX);
        for (String name : new String[] {PREFIX + "Value", "LoaderConstraints$Source"}) {
            loader.define(name, BytesLoader.classFile(name));
            explain("duplicate", () -> loader.define(name, BytesLoader.classFile(name)));
        }
    }
}
