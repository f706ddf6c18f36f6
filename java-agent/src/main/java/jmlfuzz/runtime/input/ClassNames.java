package jmlfuzz.runtime.input;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Finds the classes that an input names, where the type of a parameter does not tell them. */
public final class ClassNames {
    private final ClassLoader loader;

    /** The keys are the bytes of the names, so a known name is never decoded. */
    private final Map<ByteBuffer, Class<?>> known = new HashMap<>();

    ClassNames(ClassLoader loader) {
        this.loader = loader;
    }

    /** Tells by the module too, since the agent's classes have the boot loader as well. */
    public static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null && type.getModule().isNamed();
    }

    /** Throws a LinkageError if the class cannot be loaded or initialised. */
    public static Class<?> initialise(String name, ClassLoader loader) {
        try {
            return Class.forName(name, true, loader);
        } catch (LinkageError unusable) {
            throw unusable;
        } catch (ClassNotFoundException | Error unusable) {
            // The JVM wraps an initialiser's exceptions in a LinkageError, but not its errors.
            throw new ExceptionInInitializerError(unusable);
        }
    }

    Class<?> find(ByteBuffer name) {
        Class<?> type = known.get(name);
        if (type == null) {
            byte[] copy = new byte[name.remaining()];
            name.get(copy);
            type = load(new String(copy, StandardCharsets.UTF_8));
            known.put(ByteBuffer.wrap(copy), type);
        }
        return type;
    }

    private Class<?> load(String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException missing) {
            throw new NoClassDefFoundError(name);
        }
    }
}
