package jmlfuzz.runtime.input;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * The enum constants or static fields of a class. Inputs name them by the hashes of their names, so
 * adding one changes no saved input.
 */
final class NamedConstants {
    private static final ClassValue<NamedConstants> BY_CLASS =
            new ClassValue<>() {
                @Override
                protected NamedConstants computeValue(Class<?> type) {
                    return new NamedConstants(type);
                }
            };

    /**
     * The last result of {@link #of}. A look-up takes as long as a small method, and mostly gives
     * the same class again.
     */
    private static NamedConstants latest;

    private final Class<?> type;
    private final Named[] constants;

    private record Named(int hash, Object value) {}

    private NamedConstants(Class<?> type) {
        // Without this, an enum whose initialiser throws would only give null below.
        ClassNames.initialise(type.getName(), type.getClassLoader());
        this.type = type;
        List<Named> found = new ArrayList<>();
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                found.add(new Named(((Enum<?>) constant).name().hashCode(), constant));
            }
        } else {
            for (Field field : type.getDeclaredFields()) {
                addIfStatic(field, found);
            }
        }
        constants = found.toArray(new Named[0]);
    }

    /** Throws a LinkageError if the class cannot be initialised. */
    static NamedConstants of(Class<?> type) {
        NamedConstants known = latest;
        if (known == null || known.type != type) {
            known = BY_CLASS.get(type);
            latest = known;
        }
        return known;
    }

    /** Null if the field holds null. */
    Object get(int hash) {
        for (Named constant : constants) {
            if (constant.hash == hash) {
                return constant.value;
            }
        }
        throw new IllegalStateException("no constant has the hash " + hash);
    }

    private static void addIfStatic(Field field, List<Named> found) {
        int modifiers = field.getModifiers();
        if (Modifier.isStatic(modifiers)
                && !Modifier.isPrivate(modifiers)
                && field.trySetAccessible()) {
            try {
                found.add(new Named(field.getName().hashCode(), field.get(null)));
            } catch (IllegalAccessException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }
}
