// Generated from src/contract/model/law.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.contract;

import jmlfuzz.link.Request;

/** What the JDK's Javadoc demands of a class. */
public enum Law {
    REFLEXIVE,
    SYMMETRIC,
    TRANSITIVE,
    REPEATABLE,
    UNEQUAL_TO_NULL,
    HASH_CODE,
    EQUALS_RETURNS,
    HASH_CODE_RETURNS,
    TO_STRING_RETURNS,
    COMPARE_TO_ANTISYMMETRIC,
    COMPARE_TO_TRANSITIVE,
    COMPARE_ANTISYMMETRIC,
    COMPARE_TRANSITIVE,
    NEXT_RETURNS,
    NEXT_THROWS,
    SIZE,
    EMPTINESS,
    CONTAINS_MEMBERS,
    CONTAINS_ONLY_MEMBERS;

    public static Law read(Request in) {
        return values()[in.integer()];
    }
}
