package jmlfuzz.worker;

import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.Pairs;
import jmlfuzz.runtime.coverage.Divergence;
import jmlfuzz.runtime.coverage.Forks;
import jmlfuzz.runtime.input.CallCursor;
import jmlfuzz.runtime.input.Invoker;

/** Makes the last two calls of an input, if a two-run clause speaks of them, and compares them. */
final class PairOfCalls {
    /** Whether both calls returned, and the pair was not a trivial one. */
    boolean wasCompared;

    /** How the clause failed. Null if it did not. */
    Failure failure;

    /** Whether the second call is made before the first. */
    boolean isReversed;

    final Object[] results = new Object[2];

    private final Invoker[] sides = new Invoker[2];
    private final int[] moments = new int[2];
    private final Runner runner;
    private final CallCursor cursor;

    /** Created for the first pair and no sooner, since it is as large as the coverage map. */
    private Forks forks;

    PairOfCalls(Runner runner, CallCursor cursor) {
        this.runner = runner;
        this.cursor = cursor;
    }

    /** The operands of the first call have been read. */
    void run(Callable callable, int firstAttempt) {
        wasCompared = false;
        failure = null;
        forks = forks == null ? new Forks() : forks;
        sides[0] = callable.invoker();
        moments[0] = cursor.moment();
        cursor.next();
        sides[1] = callable.second();
        moments[1] = cursor.moment();
        sides[1].read(runner.decoder);

        int clause = cursor.clause();
        boolean isTrivial = cursor.isTrivial();
        boolean haveReturned =
                !runner.decoder.takeOperandMissing()
                        && areValid(callable)
                        && Pairs.qualify(sides[0], sides[1], clause, isTrivial)
                        && callBoth(callable, firstAttempt);
        if (haveReturned) {
            failure = Pairs.relate(sides[0], sides[1], clause, isTrivial);
            wasCompared = !isTrivial;
            forks.record();
            Divergence.record(sides[0], sides[1], results);
        }
        forks.reset();
        runner.valid = haveReturned;
        Checks.endCall();
    }

    /**
     * Both preconditions are evaluated again when the calls are made, since only one {@link
     * CheckedCall} of the fuzzer can be open at a time.
     */
    private boolean areValid(Callable callable) {
        Pairs.start();
        boolean areValid = isValid(sides[0]) && isValid(sides[1]);
        Pairs.stopAdmitting();
        if (!areValid) {
            runner.count(callable, false, moments[0]);
        }
        return areValid;
    }

    private static boolean isValid(Invoker side) {
        Checks.startAdmission();
        CheckedCall call = side.enter();
        Checks.endCall();
        return call != null && call.validity() != CheckedCall.NO;
    }

    private boolean callBoth(Callable callable, int firstAttempt) {
        for (int turn = 0; turn < sides.length; turn++) {
            int side = isReversed ? 1 - turn : turn;
            forks.beforeCall(turn == 0);
            Failures.startIndependentCall(moments[turn]);
            results[side] =
                    runner.callIfValid(callable, sides[side], moments[turn], firstAttempt + side);
            if (results[side] == Runner.NO_RESULT || Checks.aborted(null)) {
                return false;
            }
        }
        return true;
    }
}
