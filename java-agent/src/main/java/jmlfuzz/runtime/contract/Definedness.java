package jmlfuzz.runtime.contract;

import java.util.BitSet;
import java.util.Map;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;

/** Finds the clauses that mean nothing for some input. Each is reported once, by the search. */
public final class Definedness {
    /** Asking for a precondition before each call in a clause would double the cost of many. */
    private static final int CALLS_ALWAYS_SAMPLED = 1 << 14;

    /** A prime, so that it keeps step with no loop. */
    private static final int CALLS_PER_SAMPLE = 13;

    private static final BitSet REPORTED = new BitSet();
    private static final CheckedCall SAMPLE = new CheckedCall(CheckedCall.SILENT);

    private static long calls;

    private Definedness() {}

    /** Before a call in a clause: a frame for its precondition, or null if that is not asked. */
    public static CheckedCall sample(int site) {
        if (!Checks.steering
                || (++calls > CALLS_ALWAYS_SAMPLED && calls % CALLS_PER_SAMPLE != 0)
                || REPORTED.get(site)) {
            return null;
        }
        // Nothing in there is counted, or sampled in its turn.
        Checks.steering = false;
        SAMPLE.open(0, 0, false);
        return SAMPLE;
    }

    /** After the precondition. The call goes by the number under which its value is shown. */
    public static void judge(int site, int call) {
        Checks.steering = true;
        if (SAMPLE.validity() == CheckedCall.NO && SAMPLE.nearestSite() != Failure.NO_SITE) {
            report(site, Map.of(call, ""));
        }
    }

    /** A conjunct of a precondition has no value. */
    static void undefinedPrecondition(int site) {
        if (Checks.steering && !REPORTED.get(site)) {
            report(site, Map.of());
        }
    }

    private static void report(int site, Map<Integer, String> calls) {
        if (Failures.areHeeded()) {
            REPORTED.set(site);
            Failure failure = new Failure(Failure.ILL_DEFINED, site);
            failure.values = calls;
            Failures.add(failure);
        }
    }
}
