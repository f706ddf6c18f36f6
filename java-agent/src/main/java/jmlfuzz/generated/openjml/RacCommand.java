// Generated from src/openjml/process.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.openjml;

import jmlfuzz.link.Request;

/** The first field of each later request. */
public enum RacCommand {
    /** Change the class files on disk. The names of all classes follow. */
    PREPARE,
    /** Run a {@code main}. A {@code RunMain} follows. */
    RUN_MAIN,
    /** Judge encoded inputs. They follow as texts, with one character for each byte. */
    JUDGE;

    public static RacCommand read(Request in) {
        return values()[in.integer()];
    }
}
