// Generated from src/worker/setup.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

/** The room that the build sets aside for the agent, after what the program itself uses. */
public final class Reserved {
    /** The counters in which the agent records where the results of a pair's two calls differ. */
    public static final int DIVERGENCE_COUNTERS = 256;
    /** The counters for the jumps that the two calls of a pair take in different ways. */
    public static final int FORK_COUNTERS = 768;
    /** One precondition often guards several of the calls that {@code runrac} makes. So many of those calls each get their own copy of the conjuncts' numbers, and so their own distances. */
    public static final int STEERED_CALLS = 8;

    private Reserved() {}
}
