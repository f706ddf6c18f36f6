// Generated from src/observe/difference.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.observe;

import jmlfuzz.link.Request;

/** Which fields count as state. */
public enum Sight {
    /** All. Only a mutant has the same fields as its reference. */
    PRIVATE,
    /** Those that a test in the same package can read. */
    PACKAGE,
    /** Those that any client of a library can read. */
    PUBLIC;

    public static Sight read(Request in) {
        return values()[in.integer()];
    }
}
