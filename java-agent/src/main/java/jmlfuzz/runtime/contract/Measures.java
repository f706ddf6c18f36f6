package jmlfuzz.runtime.contract;

import jmlfuzz.runtime.values.Wide;

/**
 * Checks {@code measured_by}: the measure of a recursive call must lie below that of its caller.
 */
public final class Measures {
    private Measures() {}

    /**
     * At the entry of a call. The clause has left its value in {@link Computed}, unless its case
     * does not apply. A slot keeps the value for the calls that this one makes.
     */
    public static void judge(CheckedCall call, int slot, int applies, int conjunct, long result) {
        call.setObject(slot, null);
        if (applies == CheckedCall.NO
                || call.depth == CheckedCall.SILENT
                || !call.ensure(applies, conjunct, result, false)) {
            return;
        }
        Wide own = (Wide) Computed.object;
        call.setObject(slot, own);
        CheckedCall caller = Checks.outerCallOfSameMethod(call);
        if (caller != null
                && caller.object(slot) instanceof Wide outer
                && (own.compare(outer) >= 0 || own.saturated() < 0)) {
            Counts.failedAfterAll(conjunct);
            String change =
                    Explanation.ENABLED
                            ? "it went from " + outer + " to " + own
                            : "it did not fall";
            call.fail(Math.min(applies, caller.validity()), conjunct, change);
        }
    }
}
