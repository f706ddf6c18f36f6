public class AnyState {
    private boolean isLit;
    private boolean isWarm;

    //@ private invariant isLit == isWarm;

    /** Two fields must change together before this fails. */
    public int light() {
        return 1 / (isLit ? 0 : 1); // finds exception
    }

    /** The invariant keeps this safe. */
    public int warm() {
        return 1 / (isWarm == isLit ? 1 : 0);
    }

    //@ requires 0 <= a && 0 <= b;
    //@ ensures \result >= a;
    public static int sum(int a, int b) {
        return a + b;
    }

    //@ ensures \result >= 0 && \result <= Double.MAX_VALUE && x == x;
    //@ ensures \result != 4; // finds postcondition
    public static double square(double x) {
        return x * x;
    }
}
