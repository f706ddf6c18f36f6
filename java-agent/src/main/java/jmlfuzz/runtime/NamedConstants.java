package jmlfuzz.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** The constants of a class, by the hash of their names, so adding one changes no saved input. */
final class NamedConstants {
    private static final ClassValue<NamedConstants> BY_CLASS =
            new ClassValue<>() {
                @Override
                protected NamedConstants computeValue(Class<?> type) {
                    return new NamedConstants(type);
                }
            };

    private final List<Named> constants = new ArrayList<>();

    private record Named(int hash, Object value) {}

    private NamedConstants(Class<?> type) {
        // Without this, an enum whose initialiser throws would only give null below.
        ClassNames.initialise(type.getName(), type.getClassLoader());
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                constants.add(new Named(((Enum<?>) constant).name().hashCode(), constant));
            }
        } else {
            for (Field field : type.getDeclaredFields()) {
                addIfStatic(field);
            }
        }
    }

    /** Throws a LinkageError if the class cannot be initialised. */
    static NamedConstants of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    /** Null if the field holds null. */
    Object get(int hash) {
        for (int i = 0; i < constants.size(); i++) {
            if (constants.get(i).hash == hash) {
                return constants.get(i).value;
            }
        }
        throw new IllegalStateException("no constant has the hash " + hash);
    }

    private void addIfStatic(Field field) {
        int modifiers = field.getModifiers();
        if (Modifier.isStatic(modifiers)
                && !Modifier.isPrivate(modifiers)
                && field.trySetAccessible()) {
            try {
                constants.add(new Named(field.getName().hashCode(), field.get(null)));
            } catch (IllegalAccessException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }
}
