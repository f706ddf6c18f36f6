package jmlfuzz.openjml;

/**
 * Stops a generated caller between OpenJML's precondition check and the call itself, so that an
 * input can be judged without running its last call.
 */
public final class CallBarrier {
    /** An Error, since the code that OpenJML puts around a call catches each Exception. */
    private static final Error CALL_SKIPPED = new Error("the last call is not made");

    private static boolean letsCallThrough;
    private static boolean reached;

    private CallBarrier() {}

    /**
     * Notes that the precondition has held. Throws unless a later call needs this call's effects.
     */
    public static void pass() {
        reached = true;
        if (!letsCallThrough) {
            throw CALL_SKIPPED;
        }
    }

    static void reset(boolean letThrough) {
        letsCallThrough = letThrough;
        reached = false;
    }

    static boolean wasReached() {
        return reached;
    }
}
