/** Numbers that never round or overflow, OpenJML's collections, and what model methods promise. */
public class Exact {
    //@ ghost \bigint product = 1;
    //@ ghost \seq<int> history = \seq.empty();
    //@ ghost \set<Integer> seen;
    //@ ghost \map<Integer, Integer> turnOf;
    //@ model \real mean;
    //@ represents mean = turns == 0 ? 0 : (\real) total / turns;
    private long total;
    private int turns;

    //@ axiom Integer.MAX_VALUE + 1 > 0;
    //@ axiom turns < 4; // finds invariant
    //@ invariant history.length == turns && seen.size() <= turns && turnOf.keys() == seen;
    //@ invariant (\forall int x; seen.contains(x); history[turnOf.get(x)] == x);
    //@ invariant mean * turns == total;

    //@ ensures history == \old(history).append(x) && seen == \old(seen).union(\set.of(x));
    //@ ensures history.get(turns - 1) == \seq.of(x).get(0);
    //@ ensures product == \old(product) * x;
    //@ ensures product < Long.MAX_VALUE; // finds postcondition
    //@ ensures !\old(seen).contains(x); // finds postcondition
    public void add(int x) {
        //@ set product = product * x;
        //@ set history = history.add(x);
        //@ set seen = seen.add(x);
        //@ set turnOf = turnOf.put(x, turns);
        total += x;
        turns++;
    }

    public static class Numbers {
        /*@ requires n >= 0;
          @ ensures \result >= 1;
          @ ensures \result < 1000; // finds postcondition
          @ static model \bigint power(\bigint base, int n) { return n == 0 ? 1 : base * power(base, n - 1); }
          @*/

        /*@ static model \bigint twice(\bigint n) { long sum = power(2, 1); return sum * n; } @*/

        //@ requires 0 <= n && n < 99;
        //@ ensures power(2, n + 1) == 2 * power(2, n) && twice(n) == n + n;
        public static void doubles(int n) {}

        //@ requires n > 0;
        //@ ensures (\real) 1 / n * n == 1 && (\bigint) ((\real) -7 / 2) == -3 && (\real) 7 % 2 == 1;
        //@ ensures (\sum int i; 0 <= i < 3; (\real) 1 / 3) == 1 && (double) ((\real) 1 / n) == 1.0 / n;
        //@ ensures (\real) \result * n == 1; // finds postcondition
        public static double inverse(int n) {
            return 1.0 / n;
        }

        //@ requires<heap> a.length > 1;
        public static void labels(int[] a, int n) {
            n &= 7;
            a[0] = n;
            filled:
            n++;
            for (int i = 0; i < a.length; i++) {
                //@ assert \old(n, filled) == n - 1 && \old(n, filled) == \old(a[0], filled);
                //@ assert (\forall int j; i <= j < a.length; \old(a[j], filled) == a[j]);
                //@ assert \old(a[0], filled) == a[0]; // finds assertion
                a[i]++;
            }
            //@ ensures n == \before(n) + 2;
            {
                n += 2;
            }
            //@ assert \old(n, nowhere) > 0; // notes unchecked
        }

        //@ requires n >= 0;
        //@ ensures \result >= 0; // finds postcondition
        public static int next(int n) {
            return n + 1;
        }

        //@ requires 0 <= x && x <= 1;
        //@ ensures \result == 1; // finds postcondition
        public static double ratio(double x) {
            return x / x;
        }
    }
}
