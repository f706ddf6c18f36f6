package jmlfuzz.runtime.frame;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmlfuzz.generated.jvm.Names;

/** A field whose value can be read for the {@link WriteLog}. */
public final class TrackedField {
    private static final String GHOST = Names.GENERATED + "ghost$";

    private static final ClassValue<List<TrackedField>> DECLARED =
            new ClassValue<>() {
                @Override
                protected List<TrackedField> computeValue(Class<?> type) {
                    return declaredBy(type);
                }
            };

    /** The fields resolved so far, by the number that {@code WriteProbes} gave to each. */
    private static Use[] uses = new Use[0];

    /** The name in JML, so without the prefix of a ghost field. It is interned. */
    final String name;

    final boolean isStatic;
    final boolean isReference;
    private final Field field;
    private final Class<?> type;

    private TrackedField(Field field) {
        this.field = field;
        type = field.getType();
        name = field.getName().replace(GHOST, "").intern();
        isStatic = Modifier.isStatic(field.getModifiers());
        isReference = !type.isPrimitive();
    }

    /** The fields of a class and of its superclasses, as far as they can be read. */
    static List<TrackedField> of(Class<?> type) {
        return DECLARED.get(type);
    }

    /** The names of an object's fields, with those of its ghost fields. */
    public static List<String> namesIn(Object object) {
        List<String> names = new ArrayList<>();
        for (TrackedField field : of(object.getClass())) {
            if (!field.isStatic) {
                names.add(field.name);
            }
        }
        return names;
    }

    /** The field that a probe names by owner, name and number. Null if it cannot be read. */
    static TrackedField named(Class<?> owner, String name, int number) {
        Use use = number < uses.length ? uses[number] : null;
        return use != null && use.owner == owner ? use.field : resolve(owner, name, number);
    }

    /** The static fields of reference types to which a probe has ever seen a store. */
    static List<TrackedField> staticReferences() {
        List<TrackedField> fields = new ArrayList<>();
        for (Use use : uses) {
            if (use != null && use.field != null && use.field.isStatic && use.field.isReference) {
                fields.add(use.field);
            }
        }
        return fields;
    }

    Object reference(Object object) {
        try {
            return field.get(object);
        } catch (IllegalAccessException madeAccessible) {
            throw new IllegalStateException(madeAccessible);
        } catch (LinkageError failedToInitialise) {
            return null;
        }
    }

    long bits(Object object) {
        try {
            if (type == int.class) {
                return field.getInt(object);
            } else if (type == boolean.class) {
                return field.getBoolean(object) ? 1 : 0;
            } else if (type == double.class || type == float.class) {
                return Double.doubleToLongBits(field.getDouble(object));
            }
            return field.getLong(object);
        } catch (IllegalAccessException madeAccessible) {
            throw new IllegalStateException(madeAccessible);
        }
    }

    private static synchronized TrackedField resolve(Class<?> owner, String name, int number) {
        if (number >= uses.length) {
            uses = Arrays.copyOf(uses, 2 * number + 16);
        }
        TrackedField found = null;
        for (TrackedField candidate : of(owner)) {
            if (found == null && candidate.field.getName().equals(name)) {
                found = candidate;
            }
        }
        uses[number] = new Use(owner, found);
        return found;
    }

    private static List<TrackedField> declaredBy(Class<?> type) {
        List<TrackedField> fields = new ArrayList<>();
        try {
            for (Field field : type.getDeclaredFields()) {
                if (field.trySetAccessible()) {
                    fields.add(new TrackedField(field));
                }
            }
        } catch (LinkageError someTypeIsMissing) {
            fields.clear();
        }
        if (type.getSuperclass() != null) {
            fields.addAll(of(type.getSuperclass()));
        }
        return fields;
    }

    private record Use(Class<?> owner, TrackedField field) {}
}
