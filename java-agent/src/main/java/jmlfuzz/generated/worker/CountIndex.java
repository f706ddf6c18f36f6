// Generated from src/worker/counts.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

/** The index of each count among those of one conjunct, or among those of one callable. */
public final class CountIndex {
    public static final int JUDGED = 0;
    public static final int FAILED = 1;
    public static final int CUT = 2;
    public static final int REJECTED = 3;
    public static final int ENTERED = 4;
    public static final int PER_CONJUNCT = 5;
    public static final int INVALID_CALLS = 0;
    public static final int VALID_CALLS = 1;
    /** Those of the valid calls that the guard ended. */
    public static final int BLOCKED_CALLS = 2;
    /** Those of the valid calls whose input turned out to be invalid while they ran. */
    public static final int REJECTED_CALLS = 3;
    public static final int PER_CALLABLE = 4;

    private CountIndex() {}
}
