package jmlfuzz.worker;

import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.Invariants;
import jmlfuzz.runtime.input.Decoder;

/**
 * Under {@code --any-state}, an input may set fields that no client could. It may take several such
 * steps to get from one valid state to another, so the invariants need only hold again before a
 * call that could see the objects.
 */
final class ForcedState {
    private boolean isUnjudged;

    void reset() {
        isUnjudged = false;
    }

    /**
     * Whether the input has become invalid before the step with an index, which is then not made.
     */
    boolean bars(Callable next, Decoder decoder, int index) {
        if (next.forcesState) {
            isUnjudged = true;
        } else if (isUnjudged && next.setup.takesObjects()) {
            isUnjudged = false;
            return breaksInvariants(decoder, index);
        }
        return false;
    }

    private static boolean breaksInvariants(Decoder decoder, int index) {
        Checks.startAdmission();
        try {
            Invariants.requireOfAll(decoder.resultsBefore(index));
            return false;
        } catch (Abort rejected) {
            decoder.takeOperandMissing();
            return true;
        }
    }
}
