package jmlfuzz.rac;

/** Stands in a generated caller, between OpenJML's entry check and the call itself. */
public final class CallBarrier {
    /** An error, since the code that OpenJML puts around a call catches exceptions. */
    private static final Error CLOSED = new Error("the last call is not made");

    private static boolean open;
    private static boolean reached;

    private CallBarrier() {}

    /** Lets the call go ahead only if a later one needs its result. */
    public static void pass() {
        reached = true;
        if (!open) {
            throw CLOSED;
        }
    }

    static void reset(boolean letThrough) {
        open = letThrough;
        reached = false;
    }

    static boolean wasReached() {
        return reached;
    }
}
