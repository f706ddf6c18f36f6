public class Unchecked {
    //@ public invariant true; // notes unchecked
    //@ public ghost int calls = 0; // notes unchecked

    /*@ requires n >= 0;
      @ public static pure model int twice(int n) { return 2 * n; } // notes unchecked
      @*/

    //@ ensures \result == twice(n); // notes unchecked
    //@ ensures missing > 0 && \result != 3; // notes unchecked // finds postcondition
    //@ ensures \fresh(\result) && 1 / n > -2; // notes unchecked
    //@ ensures (\forall int n; n >= 0; n > 5); // notes unchecked
    //@ assignable \nothing; // notes unchecked
    public static int othersAreStillChecked(int n) {
        //@ assert false; // notes unchecked
        //@ maintaining false; // notes unchecked
        for (int i = 0; i < 2; i++) {
            //@ set calls = calls + 1; // notes unchecked
        }
        return n;
    }

    //@ requires n < 100 && (* n is not zero *); // notes unchecked
    //@ ensures \result >= 0; // notes unconfirmed
    public static int informalPrecondition(int n) {
        if (n >= 100) {
            throw new IllegalStateException("outside the part that can be evaluated");
        }
        return 100 / n; // notes unconfirmed
    }

    //@ require n != 0; // notes unchecked
    public static int misspeltPrecondition(int n) {
        return 100 / n; // notes unconfirmed
    }

    //@ requires n != ; // notes unchecked
    public static int brokenPrecondition(int n) {
        return 100 / n; // notes unconfirmed
    }

    //@ signals_only NoSuchException; // notes unchecked
    public static int brokenExceptionList(int n) {
        return 100 / n;
    }

    /*@ requires n >= 0;
      @ also
      @ requires n < 0 && n > 0;
      @*/
    public static void deadCase(int n) {} // notes unchecked

    private enum Hidden {
        ONLY
    }

    static void needsAPrivateType(Hidden hidden) {} // notes skipped

    //@ ensures false;
    private static void neverCalled() {} // notes unchecked

    public static void needsAnObject(Thread thread) {} // notes skipped

    //@ ensures false; // notes unchecked
}
