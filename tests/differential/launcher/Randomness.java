import java.security.SecureRandom;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Prints values of which none may recur in another launch. */
public class Randomness {
    public static void main(String[] args) {
        System.out.println("Random " + new Random().nextLong());
        System.out.println("Math " + Math.random());
        System.out.println("ThreadLocalRandom " + ThreadLocalRandom.current().nextLong());
        System.out.println("SplittableRandom " + new SplittableRandom().nextLong());
        System.out.println("SecureRandom " + new SecureRandom().nextLong());
        System.out.println("UUID " + UUID.randomUUID());
    }
}
