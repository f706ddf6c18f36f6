package jmlfuzz.modules;

import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;

/**
 * The files that declare a program's named modules. The classes stay on the class path, and belong
 * to whichever module has their package.
 *
 * @param own the modules that are fuzzed
 * @param libraries the explicit and automatic modules that the fuzzed ones need
 */
public record ModulePath(List<String> own, List<String> libraries) {
    public static final ModulePath NONE = new ModulePath(List.of(), List.of());

    static ModuleFinder finder(List<String> files) {
        return ModuleFinder.of(files.stream().map(Path::of).toArray(Path[]::new));
    }
}
