// Generated from src/observe/difference.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.observe;

import jmlfuzz.link.Request;

/** How a call ends. */
public enum Ending {
    RETURNS,
    THROWS,
    /** It calls {@code System.exit}, or the like. */
    EXITS,
    OUT_OF_STEPS,
    STACK_OVERFLOW,
    /** Nothing is known, as when the guard has stopped it. No side of a difference has this. */
    UNKNOWN;

    public static Ending read(Request in) {
        return values()[in.integer()];
    }
}
