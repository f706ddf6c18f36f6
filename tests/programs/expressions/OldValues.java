import java.util.ArrayList;
import java.util.List;

public class OldValues {
    private /*@ spec_public nullable @*/ final List<Integer> items = new ArrayList<>();
    private /*@ spec_public @*/ long total;

    public OldValues(int[] initial) {
        for (int item : initial) {
            items.add(item);
            total += item;
        }
    }

    //@ ensures total == \old(total) + item && \old(items.size()) + 1 == items.size();
    //@ ensures (\forall int i; 0 <= i < items.size() - 1; items.get(i + 1).equals(\old(items.get(i))));
    public void prepend(int item) {
        items.add(0, item);
        total += item;
    }

    //@ ensures (\forall int i; 0 <= i < \old(items.size()); (int) items.get(i) == \old(items.get(i))); // finds postcondition
    public void appendByMistakeAtFront(int item) {
        items.add(0, item);
    }

    //@ ensures (\forall int i, j; 0 <= i < m.length && 0 <= j < m[i].length; m[i][j] == ~\old(m[i][j])); // finds postcondition
    //@ ensures (\forall int i; 0 <= i < m.length; m[i] == \old(m[i]) && m[i].length == \old(m[i].length));
    public static void invert(int[][] m) {
        for (int[] row : m) {
            for (int j = 0; j < row.length; j++) {
                row[j] = ~row[j];
            }
        }
    }

    //@ requires a.length > 0;
    //@ ensures \old(a)[0] == 0 && \result == \old((\sum int i; 0 <= i < a.length; a[i]));
    public static long oldReferenceSeesNewElements(int[] a) {
        long sum = 0;
        for (int value : a) {
            sum += value;
        }
        a[0] = 0;
        a = null;
        return sum;
    }

    //@ ensures 0 <= at < a.length ==> \result == \old(a[at]);
    //@ ensures \result == \old(a[at]) || true; // finds undefined
    public static char guarded(char[] a, int at) {
        return 0 <= at && at < a.length ? a[at]++ : ' ';
    }

    //@ requires a.length > 0;
    //@ ensures a[\result] == 0 && \old(a[\result]) == \old(a[0]);
    //@ ensures (\forall int i; !(0 < i < a.length) || a[i] == \old(a[i]));
    public static int resultAsIndex(int[] a) {
        a[0] = 0;
        return 0;
    }

    //@ requires 0 <= n <= 30;
    //@ ensures counter[0] == \old(counter[0]) + n;
    private static void recurse(long[] counter, int n) {
        if (n > 0) {
            counter[0]++;
            recurse(counter, n - 1);
        }
    }

    //@ requires 0 <= n <= 30;
    public static void eachCallHasItsOwn(int n) {
        recurse(new long[1], n);
    }

    //@ requires a.length > 0 && a[0] == a[0];
    //@ old double first = a[0];
    //@ old double[] copy = a.clone();
    //@ ensures a[0] == -first && copy[0] == first && \old(a[0] > 0) == first > 0;
    public static void declared(double[] a) {
        a[0] = -a[0];
    }
}
