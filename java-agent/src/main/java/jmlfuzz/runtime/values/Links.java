package jmlfuzz.runtime.values;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.input.ClassNames;

/** Follows the references in an object, without running any of the program's code. */
public final class Links {
    private static final ClassValue<Field[]> REFERENCES =
            new ClassValue<>() {
                @Override
                protected Field[] computeValue(Class<?> type) {
                    List<Field> references = new ArrayList<>();
                    for (Field field : Fields.of(type)) {
                        if (!field.getType().isPrimitive()) {
                            references.add(field);
                        }
                    }
                    return references.toArray(new Field[0]);
                }
            };

    private Links() {}

    /**
     * Adds what the fields with some names refer to. With no name, that goes for every field, and
     * for the elements of an array or of a collection of the JDK.
     */
    static void follow(Object object, String[] names, Reached into) {
        for (Field field : REFERENCES.get(object.getClass())) {
            if (isNamed(field, names)) {
                into.add(Fields.read(field, object));
            }
        }
        if (names.length == 0) {
            for (Object element : elements(object)) {
                into.add(element);
            }
        }
    }

    private static boolean isNamed(Field field, String[] names) {
        for (String name : names) {
            if (name.equals(field.getName())) {
                return true;
            }
        }
        return names.length == 0;
    }

    private static Object[] elements(Object object) {
        boolean isOfJdk = ClassNames.isOfJdk(object.getClass());
        if (object instanceof Object[] array) {
            return array;
        } else if (isOfJdk && object instanceof Collection<?> collection) {
            return collection.toArray();
        }
        List<Object> both = new ArrayList<>();
        if (isOfJdk && object instanceof Map<?, ?> map) {
            both.addAll(map.keySet());
            both.addAll(map.values());
        }
        return both.toArray();
    }
}
