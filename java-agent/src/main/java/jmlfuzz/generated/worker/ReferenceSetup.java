// Generated from src/worker/observe/difference.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * Where a worker finds the reference.
 */
public record ReferenceSetup(
        java.util.List<String> classPath,
        ModulePath modules,
        Sight sight) {
    public static ReferenceSetup read(Request in) {
        return new ReferenceSetup(
                in.texts(),
                ModulePath.read(in),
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
