package jmlfuzz.export;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jmlfuzz.generated.junit.LoadProgram;
import jmlfuzz.modules.ClassOrigin;
import jmlfuzz.modules.ModularLoader;

/**
 * Loads the program for one trial. Each test gets such a loader, so a class file is looked for and
 * unpacked only once for all of them.
 */
final class TrialLoader extends ModularLoader {
    /** All loaders of one JVM have the same class path, and no class on it ever changes. */
    private static final Map<String, ClassFile> READ = new ConcurrentHashMap<>();

    private record ClassFile(ClassOrigin origin, byte[] bytes) {}

    TrialLoader(LoadProgram request) throws IOException {
        super(request.classPath(), request.modules(), TrialLoader.class.getClassLoader());
        setDefaultAssertionStatus(true);
        IdentityHashes.vary();
    }

    /** The parent is not asked again for a class that it did not have before. */
    @Override
    protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
        if (!READ.containsKey(name)) {
            return super.loadClass(name, resolves);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            ClassFile file = READ.get(name);
            if (file == null) {
                ClassOrigin origin = origin(name);
                file = new ClassFile(origin, IdentityHashes.redirect(origin.bytes));
                READ.put(name, file);
            }
            return define(name, file.bytes(), file.origin());
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }
}
