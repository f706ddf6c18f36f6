// Generated from src/observe/difference.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.observe;

import jmlfuzz.link.Request;

/** What differs. */
public enum Aspect {
    /** The way in which the calls end, or the class of their exceptions. */
    ENDING,
    RESULT,
    /** The state of the receiver or of an argument after the call. */
    OPERAND,
    /** A static field of the method's class. */
    STATIC,
    /** What the call prints to the standard output. */
    OUTPUT;

    public static Aspect read(Request in) {
        return values()[in.integer()];
    }
}
