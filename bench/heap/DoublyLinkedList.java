/** A list of integers, whose contracts speak of a ghost sequence. */
public class DoublyLinkedList {
    static class Node {
        int item;
        /*@ nullable @*/ Node previous;
        /*@ nullable @*/ Node next;
    }

    private /*@ nullable @*/ Node first;
    private /*@ nullable @*/ Node last;
    private int size;

    /*@ public ghost \seq items;
      @ private invariant size == items.length && \reach(first, Node, next).int_size() == size;
      @ private invariant size == 0 ? last == null
      @     : first.previous == null && last.next == null && \reach(first.next, first, last);
      @ private invariant (\forall Node n; \reach(first, Node, next).has(n);
      @     n.next == null || n.next.previous == n);
      @ private invariant items == (\seq_def int i; 0; size; fromFirst(i).item);
      @*/

    /*@ requires 0 <= index && index <= items.length;
      @ ensures items == \old(items[0 .. index] + \seq(item) + items[index .. items.length]);
      @*/
    public void insert(int index, int item) {
        Node node = new Node();
        node.item = item;
        Node after = index == size ? null : at(index);
        link(after == null ? last : after.previous, node);
        link(node, after);
        size++;
        /*@ set items = items[0 .. index] + \seq(item) + items[index .. items.length]; @*/
    }

    /*@ requires 0 <= index && index < items.length;
      @ ensures \result == \old(items[index]) && items == \dl_seqRemove(\old(items), index);
      @*/
    public int remove(int index) {
        Node gone = at(index);
        link(gone.previous, gone.next);
        size--;
        /*@ set items = \dl_seqRemove(items, index); @*/
        return gone.item;
    }

    /*@ requires 0 <= index && index < items.length; ensures \result == items[index]; @*/
    public /*@ pure @*/ int get(int index) {
        return at(index).item;
    }

    /*@ ensures \result == (\contains(items, item) ? \indexOf(items, item) : -1); @*/
    public /*@ pure @*/ int indexOf(int item) {
        int index = 0;
        for (Node node = first; node != null; node = node.next) {
            if (node.item == item) {
                return index;
            }
            index++;
        }
        return -1;
    }

    /*@ ensures items == \seq_reverse(\old(items)); @*/
    public void reverse() {
        Node node = first;
        first = last;
        last = node;
        while (node != null) {
            Node following = node.next;
            node.next = node.previous;
            node.previous = following;
            node = following;
        }
        /*@ set items = \seq_reverse(items); @*/
    }

    private /*@ helper @*/ void link(/*@ nullable @*/ Node left, /*@ nullable @*/ Node right) {
        if (left == null) {
            first = right;
        } else {
            left.next = right;
        }
        if (right == null) {
            last = left;
        } else {
            right.previous = left;
        }
    }

    private /*@ helper @*/ Node at(int index) {
        if (index < size / 2) {
            return fromFirst(index);
        }
        Node node = last;
        for (int i = size - 1; i > index; i--) {
            node = node.previous;
        }
        return node;
    }

    private /*@ helper @*/ Node fromFirst(int index) {
        Node node = first;
        for (int i = 0; i < index; i++) {
            node = node.next;
        }
        return node;
    }
}
