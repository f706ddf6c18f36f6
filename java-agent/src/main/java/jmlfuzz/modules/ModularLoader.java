package jmlfuzz.modules;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.jar.Manifest;
import jmlfuzz.generated.worker.ModulePath;

/** Loads a class path, of which some packages may belong to named modules. */
public class ModularLoader extends URLClassLoader {
    public static final ModulePath NO_MODULES = new ModulePath(List.of(), List.of());

    private final Set<String> namedPackages;

    /**
     * {@code this} escapes safely: defining the layer stores the loader, but calls none of its
     * methods.
     */
    @SuppressWarnings("this-escape")
    public ModularLoader(List<String> classPath, ModulePath modules, ClassLoader parent)
            throws IOException {
        super(new URL[0], parent);
        for (String entry : classPath) {
            addURL(new File(entry).toURI().toURL());
        }
        namedPackages = modules.own().isEmpty() ? Set.of() : ProgramLayer.define(modules, this);
    }

    /** Reads a class file. From a multi-release jar, it takes the version for this JVM. */
    public final ClassOrigin origin(String name) throws ClassNotFoundException, IOException {
        URL file = findResource(name.replace('.', '/') + ".class");
        if (file == null) {
            throw new ClassNotFoundException(name);
        }
        return new ClassOrigin(file, name);
    }

    /** Defines a class from other bytes, with the package and code source of its original file. */
    protected final Class<?> define(String name, byte[] bytes, ClassOrigin origin)
            throws IOException {
        String packageName = packageOf(name);
        if (!packageName.isEmpty()
                && !namedPackages.contains(packageName)
                && getDefinedPackage(packageName) == null) {
            Manifest manifest = origin.manifest();
            if (manifest != null) {
                definePackage(packageName, manifest, origin.source.getLocation());
            }
        }
        return defineClass(name, bytes, 0, bytes.length, origin.source);
    }

    /**
     * Defines the classes of named modules itself. {@code URLClassLoader} would take their packages
     * for sealed to the file that declares the module, and refuse classes from the class path.
     */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!namedPackages.contains(packageOf(name))) {
            return super.findClass(name);
        }
        try {
            ClassOrigin origin = origin(name);
            return define(name, origin.bytes, origin);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    /** The JDK calls this to load a module's service providers and resource bundles. */
    @Override
    protected Class<?> findClass(String module, String name) {
        try {
            return module == null ? null : loadClass(name);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    @Override
    protected URL findResource(String module, String name) {
        return findResource(name);
    }

    private static String packageOf(String className) {
        return className.substring(0, Math.max(className.lastIndexOf('.'), 0));
    }
}
