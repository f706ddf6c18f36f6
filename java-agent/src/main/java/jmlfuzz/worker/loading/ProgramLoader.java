package jmlfuzz.worker.loading;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.List;
import java.util.function.UnaryOperator;
import jmlfuzz.concolic.ShadowProbes;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.generated.worker.ModulePath;
import jmlfuzz.instrument.ClassVersions;
import jmlfuzz.modules.ClassOrigin;
import jmlfuzz.modules.ModularLoader;
import jmlfuzz.runtime.Startup;
import jmlfuzz.worker.state.InitialiserHook;
import jmlfuzz.worker.state.StaticState;

/**
 * Loads the program and its libraries. The agent is on the boot class path, so that the program's
 * own loaders reach the counters whatever their parent is.
 */
public final class ProgramLoader extends ModularLoader {
    private static final String AGENT = Names.AGENT_PACKAGE.replace('.', '/');

    private final List<String> classPath;
    private final ModulePath modules;
    private final Changes changes;

    /** Whether the system loader has the program, and loads it as it would under plain Java. */
    private final boolean usesSystemLoader;

    /**
     * What is done to classes as they are loaded.
     *
     * @param branches null unless this JVM counts branches
     * @param dependencies null unless dependencies get probes
     * @param rewriting null unless the classes from the sources get a further change
     * @param recordsPaths whether all classes get the probes that record a path
     */
    public record Changes(
            BranchCounter branches,
            boolean restoresState,
            Dependencies dependencies,
            UnaryOperator<byte[]> rewriting,
            boolean recordsPaths) {}

    public ProgramLoader(
            List<String> classPath, ModulePath modules, Changes changes, boolean usesSystemLoader)
            throws IOException {
        super(classPath, modules, getSystemClassLoader());
        this.classPath = classPath;
        this.modules = modules;
        this.changes = changes;
        this.usesSystemLoader = usesSystemLoader;
        setDefaultAssertionStatus(true);
        getParent().setDefaultAssertionStatus(true);
    }

    /** A loader that changes no class. */
    public ProgramLoader(List<String> classPath) throws IOException {
        this(
                classPath,
                ModularLoader.NO_MODULES,
                new Changes(null, false, null, null, false),
                false);
    }

    /**
     * Closes this loader, and gives one that has loaded nothing yet. With null, the rewriting
     * stays.
     */
    public ProgramLoader renewed(UnaryOperator<byte[]> rewriting) throws IOException {
        close();
        StaticState.forget();
        if (rewriting == null) {
            return new ProgramLoader(classPath, modules, changes, usesSystemLoader);
        }
        return new ProgramLoader(
                classPath, modules, new Changes(null, false, null, rewriting, false), false);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (usesSystemLoader) {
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

    /**
     * Hides the agent's class files. A loader of the program that defines every class file it finds
     * would otherwise get a second set of counters.
     */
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
        if (changes.dependencies != null && Dependencies.mayHold(name)) {
            return findInDependency(name);
        }
        boolean mayChange =
                (changes.branches != null || changes.restoresState || changes.rewriting != null)
                        && Startup.sourceClasses.contains(name);
        byte[] bytes = mayChange ? changed(name) : null;
        if (bytes == null) {
            return changes.recordsPaths ? findUnchanged(name) : super.findClass(name);
        }
        bytes = shadowed(bytes);
        CodeSource source = new CodeSource(getURLs()[0], (CodeSigner[]) null);
        return defineClass(name, bytes, 0, bytes.length, source);
    }

    private Class<?> findInDependency(String name) throws ClassNotFoundException {
        try {
            ClassOrigin origin = origin(name);
            return define(
                    name,
                    shadowed(changes.dependencies.instrument(this, name, origin.bytes)),
                    origin);
        } catch (IOException unreadable) {
            changes.dependencies.giveUp(name, unreadable);
            return super.findClass(name);
        }
    }

    private Class<?> findUnchanged(String name) throws ClassNotFoundException {
        try {
            ClassOrigin origin = origin(name);
            return define(name, shadowed(origin.bytes), origin);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    private byte[] shadowed(byte[] bytes) {
        return changes.recordsPaths ? ShadowProbes.rewrite(bytes) : bytes;
    }

    /** Null if the class stays as it is. */
    private byte[] changed(String name) {
        try {
            byte[] original = read(name);
            if (ClassVersions.isTooNew(original)) {
                return null;
            }
            byte[] counted =
                    changes.branches == null
                            ? rewritten(original)
                            : changes.branches.instrument(original, name, this);
            byte[] hooked =
                    changes.restoresState
                            ? InitialiserHook.add(counted == null ? original : counted)
                            : null;
            return hooked == null ? counted : hooked;
        } catch (IOException tooLargeForProbes) {
            return null;
        }
    }

    private byte[] rewritten(byte[] original) {
        return changes.rewriting == null ? null : changes.rewriting.apply(original);
    }

    /**
     * Reads the class file and loads nothing, since this may be the class that is being defined.
     */
    boolean isFinal(String className) {
        try {
            return Modifier.isFinal(ClassVersions.outline(read(className)).getAccess());
        } catch (IOException missing) {
            return false;
        }
    }

    boolean has(String className) {
        return getResource(className.replace('.', '/') + ".class") != null;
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
