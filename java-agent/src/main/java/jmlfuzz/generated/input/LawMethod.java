// Generated from src/input/model/law.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.input;

import jmlfuzz.link.Request;

/** A method of {@code Object} or of an interface of the JDK that has laws. */
public enum LawMethod {
    EQUALS,
    HASH_CODE,
    TO_STRING,
    COMPARE_TO,
    /** Of a {@code Comparator}. */
    COMPARE,
    HAS_NEXT,
    NEXT,
    /** {@code size} or {@code isEmpty}, of a collection or a map. */
    SIZE,
    /** {@code contains} of a collection, or {@code containsKey} of a map. */
    CONTAINS;

    public static LawMethod read(Request in) {
        return values()[in.integer()];
    }
}
