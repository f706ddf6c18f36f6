package jmlfuzz.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import jmlfuzz.runtime.Startup;

/** Loads the program and its libraries. */
final class ProgramLoader extends URLClassLoader {
    /** Null unless this JVM counts branches. */
    private final BranchCounter branches;

    private final List<String> classPath;
    private final boolean watchesState;

    ProgramLoader(List<String> classPath, BranchCounter branches, boolean watchesState)
            throws IOException {
        super(new URL[0], ProgramLoader.class.getClassLoader());
        this.classPath = classPath;
        this.branches = branches;
        this.watchesState = watchesState;
        for (String entry : classPath) {
            addURL(new File(entry).toURI().toURL());
        }
        setDefaultAssertionStatus(true);
    }

    /** Closes this loader, and gives one that has loaded nothing yet. */
    ProgramLoader renewed() throws IOException {
        close();
        StaticState.forget();
        return new ProgramLoader(classPath, branches, watchesState);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        boolean mayChange =
                (branches != null || watchesState) && Startup.sourceClasses.contains(name);
        byte[] bytes = mayChange ? changed(name) : null;
        return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
    }

    /** Null if the class stays as it is. */
    private byte[] changed(String name) {
        try {
            byte[] counted = branches == null ? null : branches.instrument(read(name), name);
            byte[] hooked =
                    watchesState
                            ? InitialiserHook.add(counted == null ? read(name) : counted)
                            : null;
            return hooked == null ? counted : hooked;
        } catch (IOException tooLargeForProbes) {
            return null;
        }
    }

    byte[] read(String className) throws IOException {
        try (InputStream in = getResourceAsStream(className.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new IOException("no class file for " + className);
            }
            return in.readAllBytes();
        }
    }
}
