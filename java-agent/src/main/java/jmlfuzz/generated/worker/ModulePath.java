// Generated from src/worker/setup.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

import jmlfuzz.link.Request;

/**
 * The jars and folders that hold named modules.
 * @param own Those with the program's own modules.
 * @param libraries The entries of the class path that the program's own modules need as modules.
 */
public record ModulePath(
        java.util.List<String> own,
        java.util.List<String> libraries) {
    public static ModulePath read(Request in) {
        return new ModulePath(
                in.texts(),
                in.texts());
    }

    public static java.util.List<ModulePath> readList(Request in) {
        java.util.List<ModulePath> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}
