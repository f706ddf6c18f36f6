// Generated from src/worker/failure.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/** The ways in which a run can go wrong. */
public enum FailureKind {
    CLAUSE_FALSE,
    /** A clause has no value, as when it divides by zero. */
    CLAUSE_UNDEFINED,
    /** A clause could not be evaluated for this input, as when it ran out of steps. */
    CLAUSE_CUT,
    /** The program called a method outside its precondition. */
    PRECONDITION,
    EXCEPTION,
    STACK_OVERFLOW,
    OUT_OF_MEMORY,
    /** A class could not be loaded or initialised. */
    LINKAGE,
    /** The program called {@code System.exit}, or the like. */
    EXIT,
    OUT_OF_STEPS,
    /** A method with a contract ran unchecked, in a static initialiser or on another thread. */
    UNWATCHED,
    /** The external checker takes a call for valid, and ours does not. */
    ONLY_EXTERNAL_ADMITS,
    /** The external checker takes a call for invalid, and ours does not. */
    ONLY_EXTERNAL_REJECTS,
    /** The guard stopped a side effect. */
    BLOCKED,
    ASSUMPTION_FALSE,
    /** Integer arithmetic overflowed in code that is checked for it. */
    OVERFLOW,
    /** The code computed NaN or an infinity. Only {@code Mode::Arithmetic} reports that. */
    NOT_FINITE,
    /** A precondition had no value, or a clause called a method outside its precondition. */
    ILL_DEFINED,
    /** A throwable ended a thread that no call waited for. It came from an earlier input. */
    THREAD_ENDED,
    /** The program threw an exception on purpose, and nothing announces it. */
    REFUSED,
    /** A law of the JDK is broken. The failure has the law in the place of a conjunct, and as its frame the class of the object. */
    LAW,
    /** A call has done something else in the reference. */
    DIFFERENCE,
    /** A call has run out of steps, stack or memory, so that the versions cannot be compared. */
    UNCOMPARED,
    /** The watchdog killed the JVM. The agent never reports this kind or the following ones. */
    STALLED,
    /** The JVM ended by itself. */
    DIED,
    /** The JVM was killed from outside, which says nothing about the input. */
    KILLED;

    public static FailureKind read(Request in) {
        return values()[in.integer()];
    }
}
