package jmlfuzz.runtime.contract;

import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.runrac.Runrac;

/** Runs the JML that stands in a method's body. The call is null if it is not checked. */
public final class Statements {
    /** From {@link #beginUpdate}: the assignment cannot be made. */
    public static final int SKIP = -1;

    private Statements() {}

    /**
     * The agent replaces each call of this with the {@link CheckedCall} of the method that holds
     * it.
     */
    public static CheckedCall call() {
        return null;
    }

    /** Tells whether to evaluate a clause. If so, {@link #end} must follow. */
    public static boolean begin(CheckedCall call, int conjunct) {
        if (call == null
                || call.validity() == CheckedCall.NO
                || Budget.aborted
                || Runrac.isEvaluating()) {
            return false;
        }
        Budget.weighCheck();
        if (Budget.specificationExhausted()) {
            Failures.addCut(conjunct, "");
            return false;
        }
        Checks.startSpecification();
        return true;
    }

    public static void end() {
        Checks.endSpecification();
    }

    /** Judges a conjunct of an {@code assume}, and tells whether to go on to the next. */
    public static boolean assume(
            CheckedCall call, int conjunct, long result, boolean afterUnchecked) {
        if (result > 0 && !Budget.specificationCut) {
            Counts.judged(conjunct, false);
            Failures.breakAssumption(conjunct);
            return false;
        }
        boolean holds = call.ensure(call.validity(), conjunct, result, afterUnchecked);
        if (!holds || result != 0) {
            Failures.doubtAssumption(conjunct);
        }
        return holds;
    }

    /** Stands for an {@code assume} that is not evaluated. */
    public static void skipAssumption(int conjunct) {
        if (!Checks.inSpecification && !Runrac.evaluating && Checks.onFuzzThread()) {
            Failures.doubtAssumption(conjunct);
        }
    }

    /** Around each value that a {@code non_null} variable is given. */
    public static <T> T nonNull(CheckedCall call, int conjunct, T value) {
        if (value == null && begin(call, conjunct)) {
            call.foundNull(conjunct);
            end();
        }
        return value;
    }

    /**
     * Before a {@code set} of a ghost field. That must happen in unchecked calls too, as for an
     * object that a specification or a static initialiser makes.
     */
    public static int beginUpdate() {
        if (!Checks.onFuzzThread()) {
            Failures.distrustRun();
            return SKIP;
        }
        return Budget.aborted ? SKIP : Checks.interrupt();
    }

    public static void endUpdate(CheckedCall call, int interrupted, int conjunct, long result) {
        if (result != 0 || Budget.specificationCut) {
            if (call != null && call.validity() != CheckedCall.NO) {
                call.ensure(call.validity(), conjunct, result, false);
            } else {
                Failures.addCut(conjunct, "where no contract is checked");
            }
            Failures.distrustRun();
        }
        Checks.resume(interrupted);
    }

    /** After a {@code set} of a local ghost variable. */
    public static void updated(CheckedCall call, int conjunct, long result) {
        if (!call.ensure(call.validity(), conjunct, result, false)) {
            Failures.distrustRun();
        }
    }
}
