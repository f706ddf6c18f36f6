// Generated from src/input/model/stub.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.input;

import jmlfuzz.link.Request;

/** What a method of a stub does. */
public enum Answer {
    /** It returns no value. */
    NOTHING,
    /** It has no answer that is sure to be lawful, so a call of it makes the input invalid. */
    REFUSAL,
    /** It returns the stub. */
    ITSELF,
    /** It returns one of its arguments. */
    ARGUMENT,
    /** It always returns its one operand. */
    FIXED,
    /** It returns the items of its second operand in turn, and from then on its first. */
    IN_TURN,
    /** It returns its third operand if an argument is in the second, and else its first. */
    BY_KEY;

    public static Answer read(Request in) {
        return values()[in.integer()];
    }
}
