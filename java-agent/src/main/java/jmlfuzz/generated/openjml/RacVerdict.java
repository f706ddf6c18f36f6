// Generated from src/openjml/process.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.openjml;

/** Two special verdicts on an input. Any other is the number of calls before the invalid one, counting each repetition of a call. */
public final class RacVerdict {
    public static final int VALID = -1;
    public static final int UNKNOWN = -2;

    private RacVerdict() {}
}
