import java.util.Random;

/** Looks through arrays for a value, an element at a time. */
public class LinearSearches {
    static final int[] NUMBERS = new Random(1).ints(1000).toArray();
    static final char[] TEXT =
            "A line of text, which is of the usual length.\n".repeat(50).toCharArray();

    static int indexOf(int[] numbers, int wanted) {
        for (int i = 0; i < numbers.length; i++) {
            if (numbers[i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    static int endOfLine(char[] text, int start) {
        while (start < text.length && text[start] != '\n') {
            start++;
        }
        return start;
    }

    public static void main(String[] args) {
        long checksum = 0;
        for (int number : NUMBERS) {
            checksum += indexOf(NUMBERS, number);
            for (int start = 0; start < TEXT.length; start = endOfLine(TEXT, start) + 1) {
                checksum++;
            }
        }
        System.out.println(checksum);
    }
}
