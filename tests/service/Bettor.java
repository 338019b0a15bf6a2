/** Makes the compiler lose a bet in a loop that has a replaced object. */
public class Bettor {
    static final int ROUNDS = 100_000;

    static final class Total {
        int sum;
    }

    /** The check for null can be hoisted, but there are no values when there are no rounds. */
    static int add(int[] values, int rounds) {
        Total total = new Total();
        for (int i = 0; i < rounds; i++) {
            total.sum += values[0];
        }
        return total.sum;
    }

    public static void main(String[] args) {
        int[] values = {1};
        int losses = Integer.getInteger("losses", ROUNDS);
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            if (i % 2 == 0) {
                sum += add(values, 3);
            } else {
                sum += add(i < ROUNDS - 2 * losses ? values : null, 0);
            }
        }
        System.out.println(sum);
    }
}
