// Generated from src/input/driver.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.input;

/** The methods of a harness, as Jazzer names them. */
public final class Harness {
    public static final String TEST_ONE_INPUT = "fuzzerTestOneInput";
    public static final String INITIALIZE = "fuzzerInitialize";
    public static final String TEAR_DOWN = "fuzzerTearDown";

    private Harness() {}
}
