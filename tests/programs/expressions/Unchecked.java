public class Unchecked {
    //@ public model int vague;
    //@ public invariant vague > 0; // notes unchecked
    //@ public ghost int calls = 0;
    //@ public invariant calls == 1; // notes unchecked

    {
        //@ set calls = 1; // notes unchecked
    }

    /*@ requires n >= 0; // notes unchecked
      @ public static pure model int twice(int n);
      @*/

    //@ ensures \result == twice(n); // notes unchecked
    //@ ensures missing > 0 && \result != 3; // notes unchecked // finds postcondition
    //@ ensures \dl_even(n) && 1 / n > -2; // notes unchecked
    //@ ensures (\forall int n; n >= 0; n > -5); // notes unchecked
    //@ accessible \nothing; // notes unchecked
    public static int othersAreStillChecked(int n) {
        Runnable later =
                () -> {
                    //@ assert false; // notes unchecked
                };
        later.run();
        //@ maintaining false; // notes unchecked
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

    //@ accessible \inv: \nothing; // notes unchecked
    /*@ normal_behavior requires n != 0; @*/
    public static int afterAClauseAboutTheClass(int n) {
        return 100 / n;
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
