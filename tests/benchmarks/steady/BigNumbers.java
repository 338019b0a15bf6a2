import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** Big numbers: modular powers, factorials in decimal, and compound interest. */
public class BigNumbers {
    public static void main(String[] args) {
        BigInteger modulus = BigInteger.TWO.pow(521).subtract(BigInteger.ONE);
        BigInteger power = BigInteger.valueOf(3);
        for (int i = 0; i < 50; i++) {
            power = power.add(BigInteger.ONE).modPow(power, modulus);
        }
        long digits = 0;
        BigInteger factorial = BigInteger.ONE;
        for (int i = 1; i <= 4_000; i++) {
            factorial = factorial.multiply(BigInteger.valueOf(i));
            digits += i % 200 == 0 ? factorial.toString().length() : 0;
        }
        BigDecimal total = BigDecimal.ZERO;
        for (int account = 1; account <= 250; account++) {
            BigDecimal balance = BigDecimal.valueOf(account, 2);
            BigDecimal rate =
                    BigDecimal.ONE.divide(BigDecimal.valueOf(account + 50), MathContext.DECIMAL128);
            for (int month = 0; month < 240; month++) {
                balance = balance.add(balance.multiply(rate)).setScale(20, RoundingMode.HALF_EVEN);
            }
            total = total.add(balance);
        }
        System.out.println(power.hashCode() + " " + digits + " " + total);
    }
}
