// Generated from src/input/driver.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated;

/** The names of a harness's methods. */
public final class Harness {
    public static final String TEST_ONE_INPUT = "fuzzerTestOneInput";
    public static final String INITIALIZE = "fuzzerInitialize";
    public static final String TEAR_DOWN = "fuzzerTearDown";

    private Harness() {}
}
