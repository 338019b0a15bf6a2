import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Annotations in every place that a class file keeps them, with every kind of value. */
public class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Tag {
        String value() default "none";
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Values {
        byte small() default -1;

        long big();

        float single() default 0.5f;

        double[] wide();

        Class<?> type() default int[].class;

        Thread.State state() default Thread.State.NEW;

        Tag nested();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Typed {
        int value();
    }

    @interface Invisible {}

    @Tag("base")
    @Invisible
    static class Base {
        @Tag("field")
        @Typed(1)
        String field;

        @Tag("constructor")
        Base() {}

        @Values(big = 1L << 40, wide = {1e100, -0.0}, nested = @Tag)
        @Typed(2)
        String method(int plain, @Tag("parameter") int tagged) {
            return field;
        }
    }

    static class Derived extends @Typed(3) Base {}

    record Pair(@Tag("component") int left) {}

    public static void main(String[] args) throws Exception {
        Check.show("class", Arrays.toString(Derived.class.getAnnotations()),
                Derived.class.getDeclaredAnnotations().length,
                Derived.class.getAnnotatedSuperclass());
        var field = Base.class.getDeclaredField("field");
        Check.show("field", field.getAnnotation(Tag.class), field.getAnnotatedType());
        Check.show("constructor", Base.class.getDeclaredConstructor().getAnnotation(Tag.class));
        Method method = Base.class.getDeclaredMethod("method", int.class, int.class);
        Values values = method.getAnnotation(Values.class);
        Check.show("values", values.small(), values.big(), values.single(),
                Arrays.toString(values.wide()), values.type(), values.state(), values.nested());
        Check.show("method", Arrays.deepToString(method.getParameterAnnotations()),
                method.getAnnotatedReturnType());
        Check.show("default", Tag.class.getMethod("value").getDefaultValue());
        Check.show("record", Pair.class.getRecordComponents()[0].getAnnotation(Tag.class));
        Check.show("library", Runnable.class.isAnnotationPresent(FunctionalInterface.class));
    }
}
