package jmlfuzz.runtime.contract;

import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Shared;

/**
 * Counts what the search does with each conjunct. The counts lie in the shared memory, so they
 * outlive a JVM. {@code src/worker/counts.rs} reads them.
 */
public final class Counts {
    private static final int JUDGED = 0;
    private static final int FAILED = 1;
    private static final int CUT = 2;
    private static final int REJECTED = 3;
    private static final int ENTERED = 4;
    private static final int PER_SITE = 5;

    private Counts() {}

    /** A conjunct of a precondition gave a verdict. */
    static void required(int site, boolean holds) {
        add(site, JUDGED);
        if (!holds) {
            add(site, FAILED);
        }
    }

    /** Any other conjunct did. That is no check where its failure would be passed over. */
    public static boolean judged(int site, boolean holds) {
        if (Failures.areHeeded()) {
            required(site, holds);
        }
        return holds;
    }

    /** A variant was counted as holding when it had a value, and that value is wrong. */
    static void failedAfterAll(int site) {
        if (Failures.areHeeded()) {
            add(site, FAILED);
        }
    }

    public static void cut(int site) {
        add(site, CUT);
    }

    /** The fuzzer's call was not made, and this conjunct takes the blame. */
    static void rejected(int site) {
        if (site != Failure.NO_SITE) {
            add(site, REJECTED);
        }
    }

    /** A spec case goes by its first conjunct. */
    public static void entered(int applies, int site) {
        if (applies != CheckedCall.NO) {
            add(site, ENTERED);
        }
    }

    /** The left side of an {@code ==>}, or the range of a quantifier, was met or not. */
    public static void triggered(int site, boolean isMet) {
        add(site, isMet ? ENTERED : REJECTED);
    }

    /** Shrinking and tracing repeat inputs, and are left out. */
    private static void add(int site, int what) {
        if (Checks.steering) {
            Shared.increment(PER_SITE * site + what);
        }
    }
}
