// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/**
 * Runs one compiled test.
 * @param isAlone If so, the harness is torn down, and the test's threads and shutdown hooks are awaited.
 */
public record RunTest(
        String className,
        boolean isAlone) {
    public static RunTest read(Request in) {
        return new RunTest(
                in.text(),
                in.flag());
    }

    public static java.util.List<RunTest> readList(Request in) {
        java.util.List<RunTest> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
