// Generated from src/junit/trial/messages.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.junit;

import jmlfuzz.link.Request;

/**
 * Loads the program anew, which resets its static state.
 * @param variables The environment variables that are to have other values than the real ones.
 * @param properties The same for system properties.
 */
public record LoadProgram(
        java.util.List<String> classPath,
        jmlfuzz.generated.worker.ModulePath modules,
        java.util.List<Replacement> variables,
        java.util.List<Replacement> properties) {
    public static LoadProgram read(Request in) {
        return new LoadProgram(
                in.texts(),
                jmlfuzz.generated.worker.ModulePath.read(in),
                Replacement.readList(in),
                Replacement.readList(in));
    }

    public static java.util.List<LoadProgram> readList(Request in) {
        java.util.List<LoadProgram> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
