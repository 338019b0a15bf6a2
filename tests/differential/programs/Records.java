import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Records, sealed types and enums, with their generated methods and reflection. */
public class Records {
    sealed interface Shape permits Point, Group {}

    record Point(int x, double y) implements Shape {
        Point {
            if (x < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    record Group<T extends Shape>(String name, List<T> members) implements Shape {}

    record Primitives(boolean a, byte b, char c, short d, long e, float f) {}

    record Empty() {}

    enum Level {
        LOW,
        HIGH {
            @Override
            public String toString() {
                return "high";
            }
        }
    }

    public static void main(String[] args) {
        Shape group = new Group<>(null, List.of(new Point(1, 2)));
        Primitives primitives = new Primitives(true, (byte) -1, 'c', (short) 3, 1L << 40, 0.5f);
        Check.show("text", group, primitives, new Empty());
        Check.show("hash", group.hashCode(), primitives.hashCode(), new Empty().hashCode());
        Check.show("equal", new Point(1, Double.NaN).equals(new Point(1, Double.NaN)),
                new Point(1, 0.0).equals(new Point(1, -0.0)), group.equals(null));
        Check.explain("constructor", () -> new Point(-1, 0));
        for (RecordComponent component : Group.class.getRecordComponents()) {
            Check.ask(component.getName() + " " + component.getGenericType(),
                    () -> component.getAccessor().invoke(group));
        }
        Check.show("kinds", Point.class.isRecord(), Shape.class.isRecord(), Shape.class.isSealed(),
                Arrays.toString(Shape.class.getPermittedSubclasses()),
                String.class.getRecordComponents());
        Check.attempt("fields stay final", () -> {
            var field = Point.class.getDeclaredField("x");
            field.setAccessible(true);
            field.set(new Point(1, 1), 2);
        });
        Set<Point> points = new HashSet<>();
        for (int i = 0; i < 20_000; i++) {
            points.add(new Point(i % 100, i % 7));
        }
        Check.show("distinct", points.size());
        EnumMap<Level, Boolean> levels = new EnumMap<>(Level.class);
        levels.put(Level.valueOf("HIGH"), Level.HIGH.getClass().isEnum());
        Check.show("enum", levels, Level.HIGH.getDeclaringClass());
    }
}
