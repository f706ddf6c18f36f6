package jmlfuzz.instrument;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;

/** Asks the JVM's own verifier about classes. They are linked, and none of their code runs. */
public final class Verifier extends URLClassLoader {
    private final Map<String, byte[]> classes;

    Verifier(Map<String, byte[]> classes, List<String> libraries) throws IOException {
        super(new URL[0], Verifier.class.getClassLoader());
        this.classes = classes;
        for (String library : libraries) {
            addURL(new File(library).toURI().toURL());
        }
    }

    boolean refuses(String internalName) {
        return refuses(this, internalName.replace('/', '.'));
    }

    /** The class is left loaded, so the loader must not be one that will run the program. */
    public static boolean refuses(ClassLoader loader, String name) {
        try {
            // Reflecting on a class's members makes the JVM link and verify it, but not initialise
            // it.
            loader.loadClass(name).getDeclaredConstructors();
            return false;
        } catch (VerifyError | ClassFormatError refusal) {
            return true;
        } catch (ClassNotFoundException | LinkageError | SecurityException incomplete) {
            return false;
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = classes.get(name.replace('.', '/'));
        return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
    }
}
