/** Virtual, interface, default, private and super calls. */
public class Dispatch {
    interface Top {
        default String name() {
            return "Top" + secret();
        }

        private String secret() {
            return "!";
        }

        static String helper() {
            return "static";
        }
    }

    interface Left extends Top {
        @Override
        default String name() {
            return "Left>" + Top.super.name();
        }
    }

    interface Right extends Top {}

    interface Abstracted extends Top {
        @Override
        String name();
    }

    static class Diamond implements Right, Left {}

    static class Named {
        public String name() {
            return "Named";
        }
    }

    static class ClassWins extends Named implements Left, Abstracted {}

    abstract static class Miranda implements Abstracted {
        String twice() {
            return name() + name();
        }
    }

    static class Concrete extends Miranda {
        @Override
        public String name() {
            return "C";
        }
    }

    static class Parent {
        String field = "parent";
        final String early = describe();

        private String hidden() {
            return "parent";
        }

        String describe() {
            return hidden();
        }

        Object covariant() {
            return "object";
        }
    }

    static class Middle extends Parent {}

    static class Child extends Middle {
        String field = "child";

        String hidden() {
            return "child";
        }

        @Override
        String describe() {
            return field + "/" + super.describe();
        }

        @Override
        String covariant() {
            return "string";
        }
    }

    /** HashMap has a package-private method of this name, which another package cannot override. */
    @SuppressWarnings("serial")
    static class Outsider extends java.util.HashMap<String, String> {
        void reinitialize() {
            throw new AssertionError();
        }
    }

    public static void main(String[] args) {
        Top[] tops = {new Top() {}, new Right() {}, new Diamond(), new ClassWins(), new Concrete(),
            (Abstracted) () -> "lambda"};
        for (Top top : tops) {
            Check.show("name", top.name(), top.equals(top));
        }
        Check.show("miranda", new Concrete().twice(), Top.helper());
        Child child = new Child();
        Parent parent = child;
        Check.show("child", parent.early, parent.describe(), parent.hidden(), child.hidden(),
                parent.field, child.field, parent.covariant());
        Check.show("package private", new Outsider().clone());
        for (int kinds = 1; kinds <= tops.length; kinds++) {
            long length = 0;
            for (int i = 0; i < 10_000; i++) {
                length += tops[i % kinds].name().length();
            }
            Check.show("receivers", kinds, length);
        }
    }
}
