package jmlfuzz.runtime.contract;

import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.runrac.Runrac;

/** Runs the JML that stands in a method's body. The frame is null if the call is not checked. */
public final class Statements {
    /** From {@link #beginUpdate}: the assignment cannot be made. */
    public static final int SKIP = -1;

    private Statements() {}

    /** The agent replaces each call of this with the frame of the method that holds it. */
    public static CheckedCall frame() {
        return null;
    }

    /** Tells whether to evaluate a clause. If so, {@link #end} must follow. */
    public static boolean begin(CheckedCall frame, int site) {
        if (frame == null
                || frame.validity() == CheckedCall.NO
                || Budget.aborted
                || Runrac.evaluating) {
            return false;
        }
        Budget.weighCheck();
        if (Budget.specificationExhausted()) {
            Failures.addCut(site, "");
            return false;
        }
        Checks.startSpecification();
        return true;
    }

    public static void end() {
        Checks.endSpecification();
    }

    /** Judges a conjunct of an {@code assume}, and tells whether to go on to the next. */
    public static boolean assume(CheckedCall frame, int site, long result, boolean afterUnchecked) {
        if (result > 0 && !Budget.specificationCut) {
            Counts.judged(site, false);
            Failures.breakAssumption(site);
            return false;
        }
        boolean holds = frame.ensure(frame.validity(), site, result, afterUnchecked);
        if (!holds) {
            Failures.doubtAssumption(site);
        }
        return holds;
    }

    /** Stands for an {@code assume} that is not evaluated. */
    public static void skipAssumption(int site) {
        if (!Checks.inSpecification && !Runrac.evaluating && Checks.onFuzzThread()) {
            Failures.doubtAssumption(site);
        }
    }

    /** Around each value that a {@code non_null} variable is given. */
    public static <T> T nonNull(CheckedCall frame, int site, T value) {
        if (value == null && begin(frame, site)) {
            frame.foundNull(site);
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

    public static void endUpdate(CheckedCall frame, int interrupted, int site, long result) {
        if (result != 0 || Budget.specificationCut) {
            if (frame != null && frame.validity() != CheckedCall.NO) {
                frame.ensure(frame.validity(), site, result, false);
            } else {
                Failures.addCut(site, "where no contract is checked");
            }
            Failures.distrustRun();
        }
        Checks.resume(interrupted);
    }

    /** After a {@code set} of a local ghost variable. */
    public static void updated(CheckedCall frame, int site, long result) {
        if (!frame.ensure(frame.validity(), site, result, false)) {
            Failures.distrustRun();
        }
    }
}
