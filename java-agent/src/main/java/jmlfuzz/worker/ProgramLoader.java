package jmlfuzz.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.List;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.runtime.Startup;

/**
 * Loads the program and its libraries. The agent is on the boot class path, so that the program's
 * own loaders reach the counters whatever their parent is.
 */
final class ProgramLoader extends URLClassLoader {
    private static final String AGENT = "jmlfuzz/";

    /** Null unless this JVM counts branches. */
    private final BranchCounter branches;

    private final List<String> classPath;
    private final boolean watchesState;

    /** Whether the system loader has the program, and loads it as it would under plain Java. */
    private final boolean defers;

    ProgramLoader(
            List<String> classPath, BranchCounter branches, boolean watchesState, boolean defers)
            throws IOException {
        super(new URL[0], getSystemClassLoader());
        this.classPath = classPath;
        this.branches = branches;
        this.watchesState = watchesState;
        this.defers = defers;
        for (String entry : classPath) {
            addURL(new File(entry).toURI().toURL());
        }
        setDefaultAssertionStatus(true);
        getParent().setDefaultAssertionStatus(true);
    }

    /** Closes this loader, and gives one that has loaded nothing yet. */
    ProgramLoader renewed() throws IOException {
        close();
        StaticState.forget();
        return new ProgramLoader(classPath, branches, watchesState, defers);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (defers) {
            return getParent().loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            try {
                return loaded == null ? getPlatformClassLoader().loadClass(name) : loaded;
            } catch (ClassNotFoundException elsewhere) {
                return findClass(name);
            }
        }
    }

    /** A loader that defines all the class files it can find must not get counters of its own. */
    @Override
    public URL getResource(String name) {
        URL shared = name.startsWith(AGENT) ? null : getPlatformClassLoader().getResource(name);
        return shared == null ? findResource(name) : shared;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        Enumeration<URL> own = findResources(name);
        return own.hasMoreElements() ? own : getPlatformClassLoader().getResources(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        boolean mayChange =
                (branches != null || watchesState) && Startup.sourceClasses.contains(name);
        byte[] bytes = mayChange ? changed(name) : null;
        if (bytes == null) {
            return super.findClass(name);
        }
        CodeSource source = new CodeSource(getURLs()[0], (CodeSigner[]) null);
        return defineClass(name, bytes, 0, bytes.length, source);
    }

    /** Null if the class stays as it is. */
    private byte[] changed(String name) {
        try {
            byte[] original = read(name);
            if (ClassVersions.isTooNew(original)) {
                return null;
            }
            byte[] counted = branches == null ? null : branches.instrument(original, name);
            byte[] hooked =
                    watchesState ? InitialiserHook.add(counted == null ? original : counted) : null;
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
