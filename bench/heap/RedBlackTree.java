/** A set of integers in a left-leaning red-black tree. */
public class RedBlackTree {
    static class Node {
        int key;
        boolean isRed = true;
        /*@ nullable @*/ Node left;
        /*@ nullable @*/ Node right;
    }

    private /*@ nullable @*/ Node root;
    private int size;

    /*@ private invariant size == \reach(root, Node, left + right).int_size() && !isRed(root);
      @ private invariant (\forall Node n; \reach(root, Node, left + right).has(n);
      @     (\forall Node m; \reach(n.left, Node, left + right).has(m); m.key < n.key)
      @     && (\forall Node m; \reach(n.right, Node, left + right).has(m); m.key > n.key));
      @ private invariant (\forall Node n; \reach(root, Node, left + right).has(n);
      @     !isRed(n.right) && !(n.isRed && isRed(n.left)) && height(n.left) == height(n.right));
      @
      @ private static model int height(nullable Node n) {
      @     return n == null ? 0 : height(n.left) + (n.isRed ? 0 : 1);
      @ }
      @*/

    /*@ private behavior ensures \result
      @     <==> (\exists Node n; \reach(root, Node, left + right).has(n); n.key == key);
      @*/
    public /*@ pure @*/ boolean contains(int key) {
        Node node = root;
        while (node != null && node.key != key) {
            node = key < node.key ? node.left : node.right;
        }
        return node != null;
    }

    /*@ private behavior ensures contains(key) && size == \old(size + (contains(key) ? 0 : 1));
      @ ensures \old(\reach(root, Node, left + right)).isSubset(\reach(root, Node, left + right));
      @*/
    public void add(int key) {
        root = insert(root, key);
        root.isRed = false;
    }

    /*@ private behavior ensures !contains(key) && size == \old(size - (contains(key) ? 1 : 0));
      @ ensures (\forall Node n; \old(\reach(root, Node, left + right)).has(n);
      @     \old(n.key) == key || contains(\old(n.key)));
      @*/
    public void remove(int key) {
        if (!contains(key)) {
            return;
        }
        root.isRed = !isRed(root.left);
        root = delete(root, key);
        size--;
        if (root != null) {
            root.isRed = false;
        }
    }

    private /*@ helper @*/ Node insert(/*@ nullable @*/ Node node, int key) {
        if (node == null) {
            Node leaf = new Node();
            leaf.key = key;
            size++;
            return leaf;
        } else if (key < node.key) {
            node.left = insert(node.left, key);
        } else if (key > node.key) {
            node.right = insert(node.right, key);
        }
        return balance(node);
    }

    private static /*@ nullable @*/ Node delete(Node top, int key) {
        Node node = top;
        if (key < node.key) {
            node = withRedLeft(node);
            node.left = delete(node.left, key);
            return balance(node);
        }
        node = isRed(node.left) ? rotateRight(node) : node;
        if (key == node.key && node.right == null) {
            return null;
        }
        node = withRedRight(node);
        if (key == node.key) {
            Node next = node.right;
            while (next.left != null) {
                next = next.left;
            }
            node.key = next.key;
            node.right = deleteLeast(node.right);
        } else {
            node.right = delete(node.right, key);
        }
        return balance(node);
    }

    private static /*@ nullable @*/ Node deleteLeast(Node top) {
        if (top.left == null) {
            return null;
        }
        Node least = withRedLeft(top);
        least.left = deleteLeast(least.left);
        return balance(least);
    }

    private static Node withRedLeft(Node node) {
        if (isRed(node.left) || isRed(node.left.left)) {
            return node;
        }
        flip(node);
        if (!isRed(node.right.left)) {
            return node;
        }
        node.right = rotateRight(node.right);
        return flip(rotateLeft(node));
    }

    private static Node withRedRight(Node node) {
        if (isRed(node.right) || isRed(node.right.left)) {
            return node;
        }
        flip(node);
        return isRed(node.left.left) ? flip(rotateRight(node)) : node;
    }

    private static Node balance(Node top) {
        Node node = isRed(top.right) && !isRed(top.left) ? rotateLeft(top) : top;
        node = isRed(node.left) && isRed(node.left.left) ? rotateRight(node) : node;
        return isRed(node.left) && isRed(node.right) ? flip(node) : node;
    }

    private static Node rotateLeft(Node node) {
        Node pivot = node.right;
        node.right = pivot.left;
        pivot.left = node;
        return raised(pivot, node);
    }

    private static Node rotateRight(Node node) {
        Node pivot = node.left;
        node.left = pivot.right;
        pivot.right = node;
        return raised(pivot, node);
    }

    private static Node raised(Node pivot, Node lowered) {
        pivot.isRed = lowered.isRed;
        lowered.isRed = true;
        return pivot;
    }

    private static Node flip(Node node) {
        node.isRed = !node.isRed;
        node.left.isRed = !node.left.isRed;
        node.right.isRed = !node.right.isRed;
        return node;
    }

    private static boolean isRed(/*@ nullable @*/ Node node) {
        return node != null && node.isRed;
    }
}
