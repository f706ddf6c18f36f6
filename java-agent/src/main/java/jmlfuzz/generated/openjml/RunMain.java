// Generated from src/openjml/process.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.openjml;

import jmlfuzz.link.Request;

/**
 * A class with a {@code main}, and the arguments for it.
 */
public record RunMain(
        String className,
        java.util.List<String> arguments) {
    public static RunMain read(Request in) {
        return new RunMain(
                in.text(),
                in.texts());
    }

    public static java.util.List<RunMain> readList(Request in) {
        java.util.List<RunMain> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
