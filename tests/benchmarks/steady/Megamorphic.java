import java.util.SplittableRandom;

/** Calls with many receiver types: evaluates random expression trees. */
public class Megamorphic {
    interface Expression {
        int evaluate(int[] variables);
    }

    record Constant(int value) implements Expression {
        @Override
        public int evaluate(int[] variables) {
            return value;
        }
    }

    record Variable(int index) implements Expression {
        @Override
        public int evaluate(int[] variables) {
            return variables[index];
        }
    }

    record Choice(Expression test, Expression even, Expression odd) implements Expression {
        @Override
        public int evaluate(int[] variables) {
            return ((test.evaluate(variables) & 1) == 0 ? even : odd).evaluate(variables);
        }
    }

    record Binary(Operator operator, Expression left, Expression right) implements Expression {
        @Override
        public int evaluate(int[] variables) {
            return operator.apply(left.evaluate(variables), right.evaluate(variables));
        }
    }

    enum Operator {
        ADD {
            @Override
            int apply(int a, int b) {
                return a + b;
            }
        },
        MULTIPLY {
            @Override
            int apply(int a, int b) {
                return a * b;
            }
        },
        MIX {
            @Override
            int apply(int a, int b) {
                return a ^ b >>> 3;
            }
        };

        abstract int apply(int a, int b);
    }

    static Expression grow(SplittableRandom random, int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? new Constant(random.nextInt())
                    : new Variable(random.nextInt(4));
        }
        Expression first = grow(random, depth - 1);
        return switch (random.nextInt(8)) {
            case 0 -> new Choice(first, grow(random, depth - 1), grow(random, depth - 1));
            case 1 -> variables -> -first.evaluate(variables);
            default -> new Binary(Operator.values()[random.nextInt(3)], first,
                    grow(random, depth - 1));
        };
    }

    public static void main(String[] args) {
        Expression tree = grow(new SplittableRandom(1), 9);
        int[] variables = {1, 2, 3, 4};
        for (int i = 0; i < 15_000; i++) {
            variables[i & 3] += tree.evaluate(variables) + i;
        }
        System.out.println(java.util.Arrays.toString(variables));
    }
}
