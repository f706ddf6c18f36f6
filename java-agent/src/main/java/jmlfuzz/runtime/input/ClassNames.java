package jmlfuzz.runtime.input;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import jmlfuzz.runtime.Startup;

/** Finds the classes that an input names, where the type of a parameter does not tell them. */
public final class ClassNames {
    /** {@code Class.forName} does not know these. */
    private static final Map<String, Class<?>> PRIMITIVES =
            Map.of("int", int.class, "void", void.class);

    /** The class of a lambda has the class in whose code it stands for the host of its nest. */
    private static final ClassValue<Boolean> OF_PROGRAM =
            new ClassValue<>() {
                @Override
                protected Boolean computeValue(Class<?> type) {
                    Class<?> written = type.isHidden() ? type.getNestHost() : type;
                    return Startup.sourceClasses.contains(written.getName());
                }
            };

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

    static boolean isOfProgram(Class<?> type) {
        return OF_PROGRAM.get(type);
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
            return PRIMITIVES.containsKey(name)
                    ? PRIMITIVES.get(name)
                    : Class.forName(name, false, loader);
        } catch (ClassNotFoundException missing) {
            throw new NoClassDefFoundError(name);
        }
    }
}
