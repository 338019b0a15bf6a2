import java.util.Random;

/** Mathematical functions: option prices by simulation, and distances on a sphere. */
public class Functions {
    static double price(Random random, double strike) {
        double total = 0;
        for (int path = 0; path < 1_000; path++) {
            total += Math.max(100 * Math.exp(0.03 + 0.2 * random.nextGaussian()) - strike, 0);
        }
        return Math.log(total) * Math.pow(1.05, -strike / 50);
    }

    static double distance(double latitude, double longitude) {
        double half = Math.pow(Math.sin(latitude / 2), 2)
                + Math.cos(latitude) * Math.pow(Math.sin(longitude / 2), 2);
        return 2 * Math.atan2(Math.sqrt(half), Math.sqrt(1 - half));
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        double total = 0;
        for (int i = 0; i < 300; i++) {
            total += price(random, 80 + i % 40);
            for (int j = 1; j <= 1_000; j++) {
                total += distance(i / 200.0, j / 400.0) + Math.pow(j, 0.3) + Math.log(j);
            }
        }
        // Math may differ between VMs in the last place.
        System.out.println(Math.round(total));
    }
}
