import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/** Java's newer expressions in clauses, exact shifts, and names for clauses. */
public class Expressions {
    enum Size {
        SMALL,
        MEDIUM,
        LARGE
    }

    //@ ensures \result == switch (size) { case SMALL, MEDIUM -> 1; case LARGE -> 2; };
    static int rightSwitch(Size size) {
        return size == Size.LARGE ? 2 : 1;
    }

    //@ ensures \result == switch (n % 3) { default -> -1L; case 0 -> n + 1; case 1 -> 0; }; // finds postcondition
    static long wrongSwitch(int n) {
        return n % 3 == 0 ? n + 1L : -1;
    }

    //@ requires item instanceof String text && text.length() > 1 && text.charAt(1) == 'x';
    //@ ensures !(item instanceof String word) || \result == word.charAt(1);
    //@ ensures item instanceof CharSequence chars ==> chars.length() > 1;
    static char second(Object item) {
        return ((String) item).charAt(1);
    }

    //@ ensures \result == (low + high) >>> 1;
    static int middle(int low, int high) {
        return (low + high) >>> 1;
    }

    //@ requires -70 < by && by < 70;
    //@ ensures \result == (long) (((a - b) << by) >> 3);
    static long shiftedBothWays(long a, long b, int by) {
        return BigInteger.valueOf(a).subtract(BigInteger.valueOf(b)).shiftLeft(by).shiftRight(3).longValue();
    }

    //@ ensures \result == (n + 1) << 1; // finds postcondition
    static int doubledSuccessor(int n) {
        return (n + 1) << 1;
    }

    //@ ensures \result == (\bigint) a + b;
    /*@ spec_java_math @*/ static long bigintNeverWraps(int a, int b) {
        return (long) a + b;
    }

    //@ requires first: a > 0 else IllegalStateException;
    //@ requires second: b > 0 else ArithmeticException; // finds postcondition
    //@ ensures \result == a / b;
    static int twoRefusals(int a, int b) {
        if (a <= 0) {
            throw new IllegalStateException();
        }
        //@ assert positive: a > 0;
        return a / b;
    }

    /*@ static pure model int successor(int n) {
      @     assume n + 1 <= 100;
      @     return n + 1;
      @ }
      @ static pure model int square(int n) {
      @     assume -100 < n && n < 100;
      @     ghost int product = 0;
      @     set product = n * n;
      @     return product;
      @ }
      @*/

    //@ ensures \result == successor(n); // notes unchecked
    static int cappedSuccessor(int n) {
        return (int) Math.min(n + 1L, 100);
    }

    //@ ensures \result == square(n); // notes unchecked
    static long exactSquare(int n) {
        return (long) n * n;
    }

    static class Stock {
        final Map<Integer, Integer> counts = new HashMap<>();

        //@ ensures \forall Integer k; counts.keySet().contains(k); \old(counts.containsKey(k)) || k == key;
        void add(int key) {
            counts.put(key, 1);
        }
    }
}
