import java.util.List;

public class InCode {
    //@ requires a.length < 100;
    static long sum(int[] a) {
        long sum = 0;
        //@ maintaining 0 <= i <= a.length && i == \count;
        //@ maintaining sum == (\sum int k; 0 <= k & k < i; a[k]);
        //@ decreases a.length - i;
        for (int i = 0; i < a.length; i++) {
            sum += a[i];
        }
        return sum;
    }

    //@ requires 0 <= n < 50;
    static void falseAtTheLastTest(int n) {
        int i = 0;
        //@ loop_invariant i == 0 || i < n; // finds loop-invariant
        while (i < n) i++;
    }

    //@ requires 0 <= n < 50;
    static void variants(int n) {
        //@ decreases i;
        for (int i = n; i >= 0; i--) {
            // The inner loop starts again on each turn.
            //@ decreasing j;
            for (int j = 2; j > 0; j--) {}
        }
        //@ decreases n - i - 2; // finds variant
        for (int i = 0; i < n; i++) {}
        //@ decreases (n - i) / 2; // finds variant
        for (int i = 0; i < n; i++) {}
    }

    //@ requires 0 < n < 50;
    static int doWhile(int n) {
        int i = 0;
        //@ maintaining 0 <= i < n;
        //@ decreases n - i;
        do {
            i++;
            if (i % 2 == 0) {
                continue;
            }
        } while (i < n);
        return i;
    }

    static int forEach(List<Integer> items) {
        int seen = 0;
        //@ maintaining seen == \count && seen <= items.size();
        for (int item : items) {
            seen += 5;
            if (item == 3) {
                break;
            }
            seen -= 4;
        }
        int count = 0;
        //@ maintaining count < 2; // finds loop-invariant
        for (int item : items) {
            count++;
        }
        return seen;
    }

    //@ requires 0 <= n < 50;
    static int endless(int n) {
        //@ maintaining n >= 0;
        //@ decreases n;
        while (true) {
            if (n == 0) {
                return 0;
            }
            n--;
        }
    }

    //@ requires 0 <= n < 9;
    static int labelled(int n) {
        int hits = 0;
        //@ maintaining hits == i;
        rows:
        for (int i = 0; ; i++) {
            if (i == n) {
                break;
            }
            for (; ; ) {
                hits++;
                continue rows;
            }
        }
        return hits;
    }

    static int assignedInTheTest(String text) {
        int at = -1;
        int found;
        //@ maintaining at < text.length();
        while ((found = text.indexOf('a', at + 1)) >= 0) {
            at = found;
        }
        return found;
    }

    static int statements(int n, int[] a) {
        final int first = n;
        n = 0;
        //@ assert \old(n) == first && n == 0;
        if (first > 5)
            //@ assert first > 5;
            n = 1;
        else
            //@ assert first < 5; // finds assertion
            n = 2;
        //@ assert a[0] >= Integer.MIN_VALUE; // finds undefined
        "a literal".length();
        switch (first) {
            case 77:
                //@ unreachable; // finds assertion
                break;
            default:
                //@ assert first != 77;
        }
        return n;
    }

    static int assumes(int n) {
        //@ assume n != 4; // notes assume
        return n;
    }

    //@ requires 0 <= n < 20;
    static int ghostVariables(int n) {
        //@ ghost int steps = 0;
        //@ ghost \bigint power = 1;
        //@ maintaining steps == i && power > 0;
        for (int i = 0; i < n; i++) {
            //@ set steps++;
            //@ set power = power * 1000000;
        }
        //@ assert steps != 11; // finds assertion
        return n;
    }

    //@ requires 0 <= n < 6;
    static int recursive(int n) {
        //@ ghost int own = n;
        int below = n == 0 ? 0 : recursive(n - 1);
        //@ assert own == n;
        return below + 1;
    }

    static <T extends Comparable<T>> T generic(T left, T right) {
        var larger = left.compareTo(right) > 0 ? left : right;
        //@ assert larger.compareTo(left) >= 0;
        return larger;
    }

    static int block(int[] cells, int n) {
        int twice = 0;
        if (cells.length < 2) {
            return 0;
        }
        //@ requires twice == 0;
        //@ requires n != 5; // finds assertion
        //@ ensures twice != 14; // finds assertion
        //@ assignable cells[0]; // finds frame
        //@ signals_only \nothing; // notes unchecked
        {
            twice = n % 100 * 2;
            cells[n == 9 ? 1 : 0]++;
        }
        cells[1]++;
        return twice;
    }

    InCode(int size) {
        int half = size / 2;
        //@ assert half * 2 == size; // finds assertion
    }
}
