import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Streams and lambdas: reports over a list of orders. */
public class Streams {
    record Order(int customer, String region, List<Integer> prices) {
        int total() {
            return prices.stream().mapToInt(Integer::intValue).sum();
        }
    }

    static long report(List<Order> orders, int threshold) {
        long byRegion = orders.stream().filter(order -> order.total() > threshold)
                .collect(Collectors.groupingBy(Order::region, TreeMap::new,
                        Collectors.summingInt(Order::customer)))
                .hashCode();
        long prices = orders.stream().flatMap(order -> order.prices().stream()).distinct().count();
        long best = orders.stream().filter(order -> order.customer() % 16 == 0)
                .sorted(Comparator.comparingInt(Order::total).reversed()).limit(5)
                .mapToLong(Order::customer).sum();
        return byRegion + prices + best;
    }

    public static void main(String[] args) {
        List<Order> orders = IntStream.range(0, 2_000)
                .mapToObj(i -> new Order(i * 7 % 501, "region" + i % 9,
                        List.of(i % 97, i % 389, i * i % 211)))
                .toList();
        System.out.println(IntStream.range(0, 80).mapToLong(i -> report(orders, i)).sum());
    }
}
