// Generated from src/observe/difference.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.observe;

import jmlfuzz.link.Request;

/**
 * Where a worker finds the reference.
 */
public record ReferenceSetup(
        java.util.List<String> classPath,
        jmlfuzz.generated.worker.ModulePath modules,
        Sight sight) {
    public static ReferenceSetup read(Request in) {
        return new ReferenceSetup(
                in.texts(),
                jmlfuzz.generated.worker.ModulePath.read(in),
                Sight.read(in));
    }

    public static java.util.List<ReferenceSetup> readList(Request in) {
        java.util.List<ReferenceSetup> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
