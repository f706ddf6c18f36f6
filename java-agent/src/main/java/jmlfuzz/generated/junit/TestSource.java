// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/**
 * A class that holds one test.
 * @param number The reply names the test by this.
 */
public record TestSource(
        int number,
        String simpleName,
        String beforeThrows,
        String afterThrows) {
    public static TestSource read(Request in) {
        return new TestSource(
                in.integer(),
                in.text(),
                in.text(),
                in.text());
    }

    public static java.util.List<TestSource> readList(Request in) {
        java.util.List<TestSource> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
