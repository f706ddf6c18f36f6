// Generated from src/worker/path.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/** The types that the JVM computes in. A value is held in 64 bits: an int with its sign extended, and a float as the bits of a double. */
public enum Sort {
    INT,
    LONG,
    FLOAT,
    DOUBLE;

    public static Sort read(Request in) {
        return values()[in.integer()];
    }
}
