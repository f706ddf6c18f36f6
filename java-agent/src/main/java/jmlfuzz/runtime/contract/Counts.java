package jmlfuzz.runtime.contract;

import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.CountIndex;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.values.Samples;

/**
 * Counts what the search does with each conjunct. The counts lie in the shared memory, so they
 * outlive a JVM.
 */
public final class Counts {
    private Counts() {}

    /** A conjunct of a precondition gave a verdict. */
    static void required(int conjunct, boolean holds) {
        add(conjunct, CountIndex.JUDGED);
        if (!holds) {
            add(conjunct, CountIndex.FAILED);
        }
    }

    /** Any other conjunct gave a verdict. That does not count where a failure would be ignored. */
    public static boolean judged(int conjunct, boolean holds) {
        if (Failures.areHeeded()) {
            required(conjunct, holds);
        }
        return holds;
    }

    /** A variant was counted as holding when it had a value, and that value is wrong. */
    static void failedAfterAll(int conjunct) {
        if (Failures.areHeeded()) {
            add(conjunct, CountIndex.FAILED);
        }
    }

    /** Tells whether a conjunct's result is no verdict, and counts it if so. */
    static boolean wasCut(int conjunct, long result) {
        if (result > CheckedCall.CUT && !Budget.specificationCut) {
            return false;
        } else if (result == Samples.UNDECIDED && !Budget.specificationCut) {
            // This is the usual end of a sampled clause, and no trouble that a run need report.
            cut(conjunct);
            return true;
        }
        Budget.resumeAfterCut();
        boolean isUnknown = result == CheckedCall.UNKNOWN;
        Failures.addCut(conjunct, isUnknown ? "for want of a definition of something in it" : "");
        return true;
    }

    public static void cut(int conjunct) {
        add(conjunct, CountIndex.CUT);
    }

    /** The fuzzer's call was not made, and this conjunct takes the blame. */
    static void rejected(int conjunct) {
        if (conjunct != BatchCodes.NO_CONJUNCT) {
            add(conjunct, CountIndex.REJECTED);
        }
    }

    /** Counts a spec case that applies, under the number of its first conjunct. */
    public static void entered(int applies, int conjunct) {
        if (applies != CheckedCall.NO) {
            add(conjunct, CountIndex.ENTERED);
        }
    }

    /** The left side of an {@code ==>}, or the range of a quantifier, was met or not. */
    public static void triggered(int conjunct, boolean isMet) {
        add(conjunct, isMet ? CountIndex.ENTERED : CountIndex.REJECTED);
    }

    /** Shrinking and tracing repeat inputs, and are left out. */
    private static void add(int conjunct, int what) {
        if (Checks.steering) {
            Shared.increment(CountIndex.PER_CONJUNCT * conjunct + what);
        }
    }
}
