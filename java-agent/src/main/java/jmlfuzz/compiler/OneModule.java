package jmlfuzz.compiler;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/**
 * Shows javac the sources and the whole class path as one named module, in which a sealed type may
 * permit classes of other packages. A class file does not say in which module it was compiled.
 */
final class OneModule extends ForwardingJavaFileManager<JavaFileManager> {
    private static final String NAME = "jmlfuzz.sources";

    OneModule(JavaFileManager files) {
        super(files);
    }

    static Source declaration() {
        return new Source(0, "/module-info.java", "module " + NAME + " {}");
    }

    /** The options that let this module read all that code on the class path can. */
    static List<String> options() {
        String jdk =
                ModuleLayer.boot().modules().stream()
                        .map(Module::getName)
                        .collect(Collectors.joining(","));
        return List.of("--add-modules=ALL-SYSTEM", "--add-reads=" + NAME + "=" + jdk);
    }

    /** An option about the class path's code must now be about this module. */
    static String redirect(String option) {
        return option.replace("=ALL-UNNAMED", "=" + NAME);
    }

    @Override
    public boolean hasLocation(Location location) {
        return location == StandardLocation.CLASS_OUTPUT
                || (location != StandardLocation.SOURCE_PATH && super.hasLocation(location));
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        boolean isOutput = location == StandardLocation.CLASS_OUTPUT;
        return super.inferBinaryName(isOutput ? StandardLocation.CLASS_PATH : location, file);
    }

    /** javac looks for the other classes of a module where its output goes. */
    @Override
    public Iterable<JavaFileObject> list(
            Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse)
            throws IOException {
        if (location == StandardLocation.CLASS_OUTPUT) {
            Set<JavaFileObject.Kind> compiled = Set.of(JavaFileObject.Kind.CLASS);
            return super.list(StandardLocation.CLASS_PATH, name, compiled, recurse);
        }
        return location == StandardLocation.CLASS_PATH
                ? List.of()
                : super.list(location, name, kinds, recurse);
    }
}
