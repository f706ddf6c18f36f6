// Generated from src/observe/sample.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.observe;

import jmlfuzz.link.Request;

/** How a value becomes a number. */
public enum Measure {
    /** A number, a character, or 0 and 1 for a boolean. */
    VALUE,
    /** 0 for null, and otherwise 1. */
    PRESENCE,
    /** Of an array, a string, a collection or a map. */
    LENGTH,
    /** The rest are the least or the greatest over all elements, and absent if there is none. */
    LEAST_VALUE,
    GREATEST_VALUE,
    LEAST_MAGNITUDE,
    LEAST_PRESENCE,
    LEAST_LENGTH,
    GREATEST_LENGTH;

    public static Measure read(Request in) {
        return values()[in.integer()];
    }
}
