import java.util.SplittableRandom;

/** Allocation and collection: an immutable search tree, of which recent versions stay alive. */
public class Allocation {
    record Node(int key, int size, Node left, Node right) {}

    static int size(Node node) {
        return node == null ? 0 : node.size();
    }

    static Node join(int key, Node left, Node right) {
        return new Node(key, size(left) + 1 + size(right), left, right);
    }

    static Node insert(Node node, int key) {
        if (node == null) {
            return join(key, null, null);
        }
        if (key < node.key()) {
            return join(node.key(), insert(node.left(), key), node.right());
        }
        return join(node.key(), node.left(), insert(node.right(), key));
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        Node[] versions = new Node[32];
        long checksum = 0;
        for (int round = 0; round < 25; round++) {
            Node root = null;
            for (int i = 0; i < 10_000; i++) {
                root = insert(root, random.nextInt());
            }
            versions[round % versions.length] = root;
            checksum += size(root.left()) + size(versions[round / 2].right());
        }
        System.out.println(checksum);
    }
}
