// Generated from src/openjml/process.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.openjml;

import jmlfuzz.link.Request;

/**
 * A generated class that calls one callable.
 * @param signature The hash by which encoded inputs name the callable.
 */
public record CallerSetup(
        int signature,
        String className,
        String callee,
        String descriptor) {
    public static CallerSetup read(Request in) {
        return new CallerSetup(
                in.integer(),
                in.text(),
                in.text(),
                in.text());
    }

    public static java.util.List<CallerSetup> readList(Request in) {
        java.util.List<CallerSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
