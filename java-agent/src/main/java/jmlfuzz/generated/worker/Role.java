// Generated from src/worker/path.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/** What it would mean if a decision went the other way. */
public enum Role {
    /** The input would be invalid, or the terms would no longer describe its run. */
    GIVEN,
    /** The code would take another branch. */
    BRANCH,
    /** The check of a contract would take another way, and might fail. */
    CHECK,
    /** An exception: a division by zero, or an index or a size out of bounds. */
    HAZARD;

    public static Role read(Request in) {
        return values()[in.integer()];
    }
}
