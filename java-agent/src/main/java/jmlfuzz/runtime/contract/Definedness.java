package jmlfuzz.runtime.contract;

import java.util.BitSet;
import java.util.Map;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;

/** Finds the clauses that mean nothing for some input. Each is reported once, by the search. */
public final class Definedness {
    /** Asking for a precondition before each call in a clause would double the cost of many. */
    private static final int CALLS_ALWAYS_SAMPLED = 1 << 14;

    /** A prime, so that the samples do not always hit the same turn of a loop. */
    private static final int CALLS_PER_SAMPLE = 13;

    private static final BitSet REPORTED = new BitSet();
    private static final CheckedCall SAMPLE = new CheckedCall(CheckedCall.SILENT);

    private static long calls;

    private Definedness() {}

    /** Before a call in a clause: takes its precondition, or is null if that is skipped. */
    public static CheckedCall sample(int conjunct) {
        if (!Checks.steering
                || (++calls > CALLS_ALWAYS_SAMPLED && calls % CALLS_PER_SAMPLE != 0)
                || REPORTED.get(conjunct)) {
            return null;
        }
        // Nothing in the precondition is counted, or sampled in its turn.
        Checks.steering = false;
        SAMPLE.open(0, 0, false);
        return SAMPLE;
    }

    /** After the precondition. {@code call} is the number of the text of the call. */
    public static void judge(int conjunct, int call) {
        Checks.steering = true;
        if (SAMPLE.validity() == CheckedCall.NO
                && SAMPLE.nearestConjunct() != BatchCodes.NO_CONJUNCT) {
            report(conjunct, Map.of(call, ""));
        }
    }

    /** A conjunct of a precondition has no value. */
    static void undefinedPrecondition(int conjunct) {
        if (Checks.steering && !REPORTED.get(conjunct)) {
            report(conjunct, Map.of());
        }
    }

    private static void report(int conjunct, Map<Integer, String> calls) {
        if (Failures.areHeeded()) {
            // After a walk, a shorter input is still wanted to show it.
            REPORTED.set(conjunct, !Checks.walking);
            Failure failure = new Failure(FailureKind.ILL_DEFINED, conjunct);
            failure.values = calls;
            Failures.add(failure);
        }
    }
}
