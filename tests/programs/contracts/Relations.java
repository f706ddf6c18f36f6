import java.util.*;

public class Relations {
    static class Tariff {
        //@ requires 0 <= grams && grams <= 100000;
        //+JMLFUZZ@ relates \other(\result) >= \result \given \other(grams) >= grams; // finds relation
        static int postage(int grams, boolean express) { return grams > 5000 && express ? 7 : 9; }

        //+JMLFUZZ@ relates \other(\result) == 3 * \result \given \other(n) == 3 * n && n > 70000; // finds relation
        static long scaled(int n) { return n % 1000 == 17 ? 0 : 5L * n; }

        //+JMLFUZZ@ relates \result < \other(\result) \given n <= \other(n); // finds relation
        static long strictly(int n) { return n; }

        /*@ requires n >= 0;
          @ relates \other(\result) >= \result \given \other(n) > n;
          @ also requires n < 0;
          @ relates \other(\result) <= \result \given \other(n) > n; @*/
        static long size(int n) { return Math.abs((long) n); }

        //+JMLFUZZ@ relates \result == \other(\result) \given \other(n) > n && \other(n) < n; // notes unchecked
        static int never(int n) { return n; }

        //+JMLFUZZ@ relates \result == \other(\result) \given (* close *) && \other(n) > n; // notes unchecked
        static int informal(int n) { return n; }

        //@ ensures \result == \other(\result); // notes unchecked
        static int misplaced(int n) { return hidden(n); }

        //@ determines \result \by \nothing; // notes unchecked
        private static int hidden(int n) { return n; }

        //@ determines \result \by n;
        static int refusing(int n, int secret) {
            if (secret == 1) throw new IllegalArgumentException();
            return n;
        }
    }

    static class Rows {
        /*@ relates \result == \other(\result) // finds relation
          @   \given \other(a).length == a.length
          @     && (\forall int i; 0 <= i && i < a.length; \other(a)[i] == a[a.length - 1 - i]); @*/
        static int largest(int[] a) {
            int best = 0;
            for (int i = a.length > 2 ? 1 : 0; i < a.length; i++) best = Math.max(best, a[i]);
            return best;
        }

        /*@ requires a.length > 0 && a[0] < 1000 && -1000 < step && step < 1000 && a[0] > 0;
          @ relates \other(a[0] - \old(a[0])) > a[0] - \old(a[0]) \given \other(step) > step; @*/
        static void bump(int[] a, int step) { a[0] += step; }

        //@ determines \result \by text, a.length;
        static String[] padded(String text, int[] a) { return new String[] {text + a.length}; }

        //@ determines \result \by a.length; // finds relation
        static int[] blank(int[] a) { return a.length == 2 && a[1] == 77 ? a.clone() : new int[a.length]; }

        //@ determines \result \by key \declassifies secret > 0;
        static Map<String, List<Double>> sign(String key, int secret) {
            return Map.of(key, List.of(secret > 0 ? Double.NaN : 0));
        }
    }

    static class Safe {
        private int shown;
        private int code;

        void show(byte n) { shown = n; }

        void lock(int secret) { code = secret; }

        /*@ pure @*/ int display() { return shown; }

        //@ determines shown \by shown; // finds relation
        void tick() { if (code == 4711) shown = 1; }

        //@ determines display() \by \itself;
        void clear() { shown /= 2; code = 0; }

        //@ determines \result, shown \by \itself;
        int half() { return shown / 2; }

        //@ determines \result, shown \by \itself; // finds relation
        int hint() { return shown + code % 2; }

        //+JMLFUZZ@ relates \other(display()) >= display() && \other(this.code) == code \given \other(n) >= n;
        void raise(byte n) { shown = Math.max(shown, n); }

        //+JMLFUZZ@ relates \result == \other(\result) \given \other(code) > code; // notes unchecked
        int peek() { return code; }
    }

    interface Scale<T> {
        //+JMLFUZZ@ relates \other(\result) >= \result \given \other(n) >= n; // finds relation
        long weigh(T item, short n);
    }

    static class Kitchen implements Scale<String> {
        public long weigh(String item, short n) { return n == 300 ? 0 : n; }
    }

    static class Dice {
        //@ determines \result \by n; // notes flaky
        static boolean toss(int n, int secret) { return new Random().nextBoolean(); }

        //@ determines \result \by n; // notes flaky
        static long clock(int n, int secret) { return System.nanoTime(); }
    }
}
