import java.util.SplittableRandom;

/**
 * Keeps a given number of megabytes alive, as trees of small objects, and renews them at random.
 * Most of what it allocates dies at once; the rest replaces a tree or is hung into an old one.
 */
public class LiveSet {
    static final int DEPTH = 5;
    static final int TREE_BYTES = 31 * 32 + 16 * 64;
    static final int RENEWALS_PER_TREE = 2;
    static final int SHORT_LIVED_PER_RENEWAL = 3;

    static final class Node {
        Node left;
        Node right;
        int[] payload;
        long value;
    }

    static Node grow(int depth, long value) {
        Node node = new Node();
        node.value = value;
        if (depth > 1) {
            node.left = grow(depth - 1, value * 2);
            node.right = grow(depth - 1, value * 2 + 1);
        } else {
            node.payload = new int[12];
            node.payload[11] = (int) value;
        }
        return node;
    }

    static long sum(Node node) {
        return node.value + (node.left == null ? node.payload[11] : sum(node.left) + sum(node.right));
    }

    public static void main(String[] arguments) {
        Node[] trees = new Node[(int) ((Long.parseLong(arguments[0]) << 20) / TREE_BYTES)];
        for (int i = 0; i < trees.length; i++) {
            trees[i] = grow(DEPTH, i);
        }
        SplittableRandom random = new SplittableRandom(1);
        long checksum = 0;
        for (int step = 0; step < trees.length * RENEWALS_PER_TREE; step++) {
            for (int i = 0; i < SHORT_LIVED_PER_RENEWAL; i++) {
                checksum += grow(DEPTH, step).right.value;
            }
            trees[random.nextInt(trees.length)] = grow(DEPTH, step);
            if (step % 4 == 0) {
                trees[random.nextInt(trees.length)].left.right.left = grow(DEPTH - 3, step);
            }
        }
        for (Node tree : trees) {
            checksum = checksum * 31 + sum(tree);
        }
        System.out.println(checksum);
    }
}
