package jmlfuzz.runtime.contract;

import java.util.Map;
import jmlfuzz.runtime.Budget;

/**
 * Decides when the contract of a model method is judged: after a call from a clause, but not after
 * the calls inside that one, since a recursive method would then take quadratic time or worse.
 */
public final class ModelContracts {
    private static int depth;

    /** The values that the calling clause has recorded so far. */
    private static Map<Integer, String> valuesOfCaller;

    private ModelContracts() {}

    /** Gives the value for {@link #leave}. */
    public static int enter() {
        return depth++;
    }

    /** Restores the depth and does not count down, since a full stack skips some of these calls. */
    public static void leave(int outerDepth) {
        depth = outerDepth;
    }

    /**
     * Null unless the contract is to be judged. If it is, {@link #end} must follow. Like any
     * method, a model method promises nothing for a null argument or for a broken object.
     */
    public static CheckedCall begin(Object receiver, boolean hasNullArgument) {
        if (depth > 1
                || hasNullArgument
                || Checks.isAdmitting()
                || CheckedCall.isProbing()
                || Budget.specificationCut) {
            return null;
        }
        valuesOfCaller = Explanation.ENABLED ? Explanation.take(false) : null;
        if (receiver != null && Invariants.probe(receiver) != 0) {
            end();
            return null;
        }
        return CheckedCall.ofNoCall();
    }

    public static void end() {
        Explanation.restore(valuesOfCaller);
    }
}
