/** A test puts a case for each shape into the switches. */
public class Shapes {
    static class Node {
        /*@ nullable @*/ Node left;
        /*@ nullable @*/ Node right;
        /*@ nullable @*/ Node parent;
    }

    static class Tree {
        private /*@ nullable @*/ Node root;
        private int size;

        //@ invariant size == \reach(root, Node, left + right).int_size() && (root == null || root.parent == null);
        /*@ invariant (\forall Node n; \reach(root, Node, left + right).has(n);
          @     (n.left == null || n.left.parent == n && n.left != n.right)
          @     && (n.right == null || n.right.parent == n));
          @*/

        private static int walk(int bits, /*@ nullable @*/ Node node) {
            return node == null ? 2 * bits : walk(walk(2 * bits + 1, node.left), node.right);
        }

        int shape() {
            switch (walk(0, root)) {
                /* trees */
                default: return 0;
            }
        }
    }

    static class Heap {
        private int[] keys = {};
        private int size;

        //@ invariant size == keys.length && (\forall int i; 0 <= i < size; 0 <= keys[i] <= keys[(i - 1) / 2]);

        int content() {
            switch (size == 3 ? 1000 + 100 * keys[0] + 10 * keys[1] + keys[2] : 0) {
                /* heaps */
                default: return 0;
            }
        }
    }
}
