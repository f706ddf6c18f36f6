// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/** The first field of each request. The message of the same name follows it. */
public enum TrialCommand {
    COMPILE_TESTS,
    TAP_CLASSES,
    ARM_GUARD,
    LOAD_PROGRAM,
    RUN_TEST;

    public static TrialCommand read(Request in) {
        return values()[in.integer()];
    }
}
