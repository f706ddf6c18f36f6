// Generated from src/worker/setup.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * The checked classes of a JMLKelinci project, which answer its driver's calls of {@code runrac}.
 */
public record RunracSetup(
        java.util.List<String> classPath,
        int conjuncts) {
    public static RunracSetup read(Request in) {
        return new RunracSetup(
                in.texts(),
                in.integer());
    }

    public static java.util.List<RunracSetup> readList(Request in) {
        java.util.List<RunracSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
