// Generated from src/worker/request.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/** Which inputs of a batch are reported, and what is said about them. */
public enum Mode {
    /** Only inputs that add to the feedback, or fail in a new way, are reported. */
    SEARCH,
    /** Every input is reported, and the feedback is left alone. */
    JUDGE,
    /** Like {@code Judge}, with the operands that each input compared, and all of its coverage. */
    TRACE,
    /** Like {@code Judge}, with the coverage that each input would add to the feedback. */
    MEASURE,
    /** Like {@code Judge}, with the program's classes loaded anew for each input. For every second input, the reference makes its calls first. */
    AFRESH,
    /** Like {@code Measure}, for the last call of each input alone. */
    LAST_CALL,
    /** Like {@code Afresh}, and each overflow, NaN and infinity in the code is reported as a failure. The worker is of no other use afterwards. */
    ARITHMETIC;

    public static Mode read(Request in) {
        return values()[in.integer()];
    }
}
