// options: -Xmx96m
import java.util.Random;

/** Long lists, wide arrays and old objects that point at young ones survive collections intact. */
public class LargeGraphs {
    static final class Node {
        final long value;
        Node left;
        Node right;
        int hash;

        Node(long value, Node left, Node right) {
            this.value = value;
            this.left = left;
            this.right = right;
        }
    }

    static Node tree(int depth, long value) {
        return depth == 0 ? null
                : new Node(value, tree(depth - 1, 2 * value), tree(depth - 1, 2 * value + 1));
    }

    static long sum(Node node) {
        return node == null ? 0 : node.value + 3 * sum(node.left) + sum(node.right);
    }

    /** Keeps a reference in every frame while the deepest one collects. */
    static long rootsOnStack(int depth) {
        Node mine = new Node(depth, null, null);
        if (depth == 0) {
            System.gc();
            return 0;
        }
        return rootsOnStack(depth - 1) + sum(mine);
    }

    static void mutate(Node[] table, Random random) {
        for (int i = 0; i < 100_000; i++) {
            int slot = random.nextInt(table.length - 8);
            Node fresh = tree(2, i);
            switch (i % 4) {
                case 0 -> table[slot] = fresh;
                case 1 -> table[slot].left = fresh;
                case 2 -> System.arraycopy(new Node[] {fresh, fresh.left}, 0, table, slot, 2);
                default -> table[slot].hash = System.identityHashCode(table[slot]);
            }
            if (i % 500 == 0) {
                table[slot].right = new Node(new long[random.nextInt(100_000)].length, null, null);
            }
        }
    }

    public static void main(String[] args) {
        Node list = null;
        for (int i = 0; i < 300_000; i++) {
            list = new Node(i, list, null);
        }
        Node[] table = new Node[100_000];
        java.util.Arrays.setAll(table, i -> new Node(i, null, null));
        Check.show("stack", rootsOnStack(2_000));
        // An object that the VM made while it booted must keep a young one alive too.
        System.getProperties().put("graph", tree(8, 1));
        mutate(table, new Random(1));
        System.gc();
        long checksum = 0;
        boolean hashesKept = true;
        for (Node node : table) {
            checksum = Check.mix(checksum, sum(node));
            hashesKept &= node.hash == 0 || node.hash == node.hashCode();
        }
        Check.show("table", checksum, hashesKept);
        for (; list != null; list = list.left) {
            checksum = Check.mix(checksum, list.value);
        }
        Check.show("list", checksum, sum((Node) System.getProperties().get("graph")));
    }
}
