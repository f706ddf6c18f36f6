package jmlfuzz.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.runtime.contract.Computed;
import jmlfuzz.runtime.input.ClassNames;

/** Reads the state of an object without running any of its code. */
public final class Fields {
    private static final ClassValue<List<Field>> KNOWN =
            new ClassValue<>() {
                @Override
                protected List<Field> computeValue(Class<?> type) {
                    return find(type);
                }
            };

    private Fields() {}

    /** The instance fields that the program has declared in a class and in those above it. */
    public static List<Field> of(Class<?> type) {
        return KNOWN.get(type);
    }

    private static List<Field> find(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; !ClassNames.isOfJdk(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())
                        && !field.getName().startsWith(Names.GENERATED)) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    /** Sets a field that Java hides from the caller. */
    public static void write(Object object, Object value, Class<?> owner, String name)
            throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        field.set(object, value);
    }

    public static Object read(Field field, Object object) {
        try {
            field.setAccessible(true);
            return field.get(object);
        } catch (IllegalAccessException closed) {
            throw Computed.UNKNOWN;
        }
    }
}
