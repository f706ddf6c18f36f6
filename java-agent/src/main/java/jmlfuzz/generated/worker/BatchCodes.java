// Generated from src/worker/request.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

/** The numbers with a meaning of their own in the request for a batch, and in its reply. */
public final class BatchCodes {
    /** Among external verdicts: the checker could not tell. */
    public static final int NO_VERDICT = -1;
    /** No conjunct has this number. */
    public static final int NO_CONJUNCT = 2147483647;
    /** A reply that starts with this is no result. It asks about the arguments of {@code runrac}. */
    public static final int QUESTION = 2;
    /** A moment in a run is the index of a call, shifted left by so many bits, plus how often that call has been repeated. */
    public static final int REPETITION_BITS = 16;
    /** In a batch, in the place of a length: the next input is a walk. */
    public static final int WALK = -2147483648;
    /** The ceiling of a run that only its own budgets limit. */
    public static final int NO_CEILING = 2147483647;

    private BatchCodes() {}
}
