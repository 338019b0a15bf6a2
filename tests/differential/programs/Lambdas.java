import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lambdas, each kind of method reference, and the streams built on them. */
public class Lambdas {
    private int count;

    private int next() {
        return ++count;
    }

    static Runnable stateless() {
        return () -> {};
    }

    static Supplier<String> capture(byte a, long b, float c, double d, char e, String f) {
        return () -> a + " " + b + " " + c + " " + d + " " + e + " " + f;
    }

    static Object roundTrip(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Check.show("capture", capture((byte) -1, 1L << 40, 0.5f, -0.0, 'e', null).get());
        Class<?> proxy = stateless().getClass();
        Check.show("proxy", stateless() == stateless(), proxy.isHidden(), proxy.isSynthetic(),
                proxy.getNestHost(), proxy.getName().startsWith("Lambdas$$Lambda$"));
        Supplier<Integer> bound = new Lambdas()::next;
        Function<CharSequence, Integer> unbound = CharSequence::length;
        BiFunction<Integer, Integer, Long> widening = Long::sum;
        Supplier<List<String>> constructor = ArrayList::new;
        IntFunction<int[][]> arrays = int[][]::new;
        Check.show("references", bound.get(), bound.get(), unbound.apply("four"),
                widening.apply(1, 2), constructor.get(), arrays.apply(3).length);
        Check.ask("null receiver", () -> unbound.apply(null));
        int offset = args.length + 5;
        Object copy = roundTrip((IntUnaryOperator & Serializable) x -> x + offset);
        Check.show("serialised", ((IntUnaryOperator) copy).applyAsInt(1));
        IntUnaryOperator chain = x -> x;
        for (int i = 1; i <= 10; i++) {
            int step = i;
            chain = chain.andThen(x -> x * 3 + step);
        }
        Check.show("chain", IntStream.range(0, 10_000).map(chain).asLongStream().sum());
        Check.show("grouped", IntStream.range(0, 2_000).boxed().filter(i -> i % 3 != 0)
                .collect(Collectors.groupingBy(i -> i % 7, TreeMap::new, Collectors.counting())));
        Check.show("parallel",
                IntStream.range(0, 20_000).parallel().mapToLong(i -> (long) i * i).sum());
    }
}
