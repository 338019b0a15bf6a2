/** Table and lookup switches at the ends of the int range, on strings and on enums. */
@SuppressWarnings("fallthrough")
public class Switches {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static int dense(int key) {
        int result = 0;
        switch (key) {
            case -2:
                result += 1;
            case -1:
                result += 2;
                break;
            default:
                result += 4;
            case 1:
                result += 8;
                break;
            case 2, 3:
                return 16;
        }
        return result;
    }

    static int lowest(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case Integer.MIN_VALUE + 1 -> 2;
            case Integer.MIN_VALUE + 2 -> 3;
            default -> 0;
        };
    }

    static int highest(int key) {
        return switch (key) {
            case Integer.MAX_VALUE - 2 -> 1;
            case Integer.MAX_VALUE - 1 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
    }

    static int sparse(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -32769, 255 -> 2;
            case 0 -> 3;
            case 31, 32, 33 -> 4;
            case 65536 -> 5;
            case Integer.MAX_VALUE -> 6;
            default -> 7;
        };
    }

    /** "Aa" and "BB" have one hash code. */
    static int named(String key) {
        return switch (key) {
            case "Aa" -> 1;
            case "BB" -> 2;
            case "" -> 3;
            default -> 4;
        };
    }

    static int worth(Suit suit) {
        return switch (suit) {
            case CLUBS, SPADES -> 1;
            case DIAMONDS -> 2;
            case HEARTS -> 3;
        };
    }

    static long stateMachine(int steps) {
        long trail = 0;
        int state = 0;
        outer:
        while (true) {
            switch (state) {
                case 0:
                    state = steps % 3 + 1;
                    continue;
                case 1:
                    trail += steps;
                    break;
                case 2:
                    trail ^= trail << 3;
                case 3:
                    if (steps < 0) {
                        break outer;
                    }
            }
            steps--;
            state = steps < 0 ? 3 : 0;
        }
        return trail;
    }

    public static void main(String[] args) {
        for (int key : Edges.INTS) {
            Check.show("key", key, dense(key), lowest(key), highest(key), sparse(key));
        }
        Check.show("strings", named("Aa"), named("BB"), named("C#"), named(""));
        for (Suit suit : Suit.values()) {
            Check.show("suit", suit, worth(suit));
        }
        Check.show("machine", stateMachine(200_000));
    }
}
