/** Each function of the heap dialects is held to a true claim, and to one that is false for some input. */
public class Heap {
    //@ ensures \seq(a, b) == \seq_concat(\seq_singleton(a), \seq_singleton(b)) && \seq_empty.length == 0;
    //@ ensures \seq_reverse(\seq(a, b, 1)) == \seq(1, b, a) && \seq(a, b, 1)[1 .. 3] == \seq(b, 1);
    //@ ensures \seq_sub(\seq(a), 1, 0) == \seq_empty && \seq_upd(\seq(a, b), 1, a) == \seq(a, a);
    //@ ensures \dl_seqSwap(\seq(a, b), 0, 1) == \seq(b, a) && \dl_seqRemove(\seq(a, b), 0) == \seq(b);
    //@ ensures (\bigint) \seq(a + b)[0] == a + b && \seq(a, true)[0] == a && (boolean) \seq(a, true)[1];
    //@ ensures \contains(\seq(a, b), b) && \indexOf(\seq(a, a), a) == 0 && \dl_seqNPerm(\seq(1, 0));
    //@ ensures (\seq_def int i; 1; 3; i * a) == \seq(a, 2 * a) && (\bsum int i; 0; 3; a) == 3 * a;
    //@ ensures \map_get(\map_update(\map_singleton(a, 1), a, b), a) == b;
    //@ ensures !\in_domain(\map_remove(\map_update(\map_empty, a, 1), a), a);
    //@ ensures \map_size(\map_override(\map_singleton(a, 1), \map_singleton(b, 2))) == 2; // finds postcondition
    //@ ensures \dl_inInt(a + b); // finds postcondition
    public static void values(int a, int b) {}

    //@ ensures (\forall Object o; !\fresh(o)); // notes unchecked
    //@ ensures \typeof(\seq(1)[0]) == \type(int); // notes unchecked
    //@ ensures \result <==> \contains(\seq_singleton(one), other);
    public static boolean boxesHaveIdentities(Integer one, Integer other) {
        return one == other;
    }

    //@ requires 2 <= a.length && a.length <= 8;
    //@ ensures \dl_seqPerm(\dl_array2seq(a), \old(\dl_array2seq(a))); // finds postcondition
    //@ ensures (\forall int i; 2 <= i < a.length; \old(\dl_array2seq(a)[i]) == a[i]);
    public static void swapsBadly(int[] a) {
        a[0] = a[1];
        a[1] = a[0];
    }

    //@ requires a.length == 3;
    //@ ensures \subset(a[0 .. 1], a.*) && \locset(a[*]) == \all_fields(a) && \disjoint(a[0], a[1], a[2]);
    //@ ensures \set_minus(a[0 .. 2], a[1]) == \set_union(a[0], a[2]) && \intersect(a[0], a[1]) == \empty;
    //@ ensures (\infinite_union int i; 0 <= i && i < 2 ? \singleton(a[i]) : \empty) == \locset(a[0 .. 1]);
    //@ assignable \set_minus(\all_fields(a), a[1]); // finds frame
    public static void locations(int[] a, int at) {
        a[at & 1]++;
    }

    //@ ensures (\forall int d; d > 0 && n % d == 0; d <= n) || n <= 0; // notes unchecked
    //@ ensures (\exists long m; m == n - 1 + 1 || m * m < 0);
    //@ ensures (\forall \bigint m; m > n; m >= \result); // finds postcondition // notes unchecked
    //@ ensures !(\forall int m; m != 123456789 * n - 5); // notes unchecked
    public static long sampled(int n) {
        return n + (n == 7 ? 2L : 1L);
    }

    //@ requires (\forall int d; d > n; d > 5); // notes unchecked
    public static int aCounterexampleRejects(int n) {
        return 1 / (n - 2) + 1 / (n - 9); // notes unconfirmed
    }

    //@ requires 0 <= n && n < 50;
    //@ measured_by n;
    public static int countsDown(int n) {
        return n == 0 ? 0 : countsDown(n - 1);
    }

    //@ requires 0 <= n && n < 50;
    //@ measured_by n; // finds variant
    public static int countsUp(int n) {
        return n == 49 ? 0 : countsUp(n + 1);
    }

    public interface Stack {
        //@ instance ghost \seq items;
        //@ instance model \locset footprint;

        //@ requires items.length < 5;
        //@ ensures items == \seq_concat(\seq_singleton(item), \old(items)) && \new_elems_fresh(footprint);
        //@ assignable footprint;
        void push(int item);

        //@ requires items.length > 0;
        //@ ensures \result == (int) \old(items[0]); // finds postcondition
        //@ assignable footprint;
        int pop();
    }

    static class Node {
        int item;
        /*@ nullable @*/ Node next;
    }

    public static class Linked implements Stack {
        private /*@ nullable @*/ Node top;

        //@ represents footprint = top, items, \reachLocs(top.next, top);
        //@ private invariant \reach(top, Node, next).int_size() == items.length && \reach(this).has(this);
        //@ private invariant (\forall Node n; \reach(top.next, top, n, 1); n == top.next);

        //@ also ensures (\forall Node n; \old(\reach(top, Node, next)).has(n) == true; n.item == \old(n.item));
        //@ ensures \inv && \reach(top, Node, nxt).isEmpty(); // notes unchecked
        public void push(int item) {
            Node node = new Node();
            node.item = item;
            node.next = top;
            top = node;
            //@ set items = \seq(item) + items;
            //@ assert items.length > 0 \by { auto; }
        }

        public int pop() {
            Node popped = top;
            top = top.next;
            //@ set items = items[1 .. items.length];
            return top == null ? popped.item : top.item;
        }
    }
}
