package jmlfuzz.runtime;

import jmlfuzz.runtime.contract.Checks;

/**
 * Ends a run whose input has turned out to be invalid while a call was under way, as when a stub
 * cannot meet its contract. That call then counts as never made.
 */
public final class Rejection {
    private static final Thread FUZZ_THREAD = Thread.currentThread();

    private static volatile boolean isPending;

    private Rejection() {}

    /** Gives the error that unwinds the call. */
    public static Abort ofInput() {
        isPending = true;
        Budget.aborted = true;
        if (!Checks.onFuzzThread()) {
            // The call may be waiting for something that this thread will now never do.
            FUZZ_THREAD.interrupt();
        }
        return Abort.INSTANCE;
    }

    /** Whether the input has been rejected since the last time of asking. */
    public static boolean take() {
        if (!isPending) {
            return false;
        }
        isPending = false;
        Thread.interrupted();
        return true;
    }
}
