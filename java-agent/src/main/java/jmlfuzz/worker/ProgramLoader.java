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

    ProgramLoader(List<String> classPath, BranchCounter branches) throws IOException {
        super(new URL[0], ProgramLoader.class.getClassLoader());
        this.branches = branches;
        for (String entry : classPath) {
            addURL(new File(entry).toURI().toURL());
        }
        setDefaultAssertionStatus(true);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (branches == null || !Startup.sourceClasses.contains(name)) {
            return super.findClass(name);
        }
        try {
            byte[] bytes = branches.instrument(read(name), name);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException tooLargeForProbes) {
            return super.findClass(name);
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
