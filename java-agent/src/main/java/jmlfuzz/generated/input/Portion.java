// Generated from src/input/model/consumed.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.input;

import jmlfuzz.link.Request;

/** What a fuzz test has asked its provider for. */
public enum Portion {
    /** A number, a character or a boolean, from the end of the bytes. */
    NUMBER,
    /** A text from their start. Unless it has its greatest length, two bytes mark its end. */
    TEXT,
    /** An array from their start, which is shorter than asked only if the bytes run out. */
    ARRAY,
    /** All that is left, as a text or as bytes. */
    REST,
    /** How many bytes are left. */
    COUNT;

    public static Portion read(Request in) {
        return values()[in.integer()];
    }
}
