package jmlfuzz.runtime.coverage;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.input.ClassNames;

/**
 * Reads the keys of a map or the elements of a collection, and runs only the JDK's code to do so.
 * It never calls {@code get}, which would reorder a {@code LinkedHashMap} in access order.
 */
final class Keys {
    private static final int MOST_VISITS = 2048;
    private static final int LONGEST_KEY = 256;

    /** Enough for a map, its table, an entry and its key. */
    private static final int DEEPEST = 3;

    private final Class<?> type;
    private final List<Object> found = new ArrayList<>();
    private int visitsLeft = MOST_VISITS;

    private Keys(Class<?> type) {
        this.type = type;
    }

    /** Those of one class, which is {@code String} or a box. */
    static List<Object> of(Object collection, Class<?> type) {
        Keys keys = new Keys(type);
        // A view of the JDK's, such as Collections.unmodifiableMap, may wrap the program's own map.
        int state = Checks.interrupt();
        int steps = Budget.barProgram();
        try {
            keys.visit(collection, 0);
            return keys.found;
        } catch (Abort | RuntimeException | LinkageError unreadable) {
            return keys.found;
        } finally {
            Budget.admitProgram(steps);
            Checks.resume(state);
        }
    }

    private void visit(Object object, int depth) {
        visitsLeft--;
        if (object == null) {
            return;
        } else if (object.getClass() == type) {
            if (!(object instanceof String text && text.length() > LONGEST_KEY)) {
                found.add(object);
            }
        } else if (depth == DEEPEST) {
            return;
        } else if (object instanceof Object[] array) {
            for (int i = 0; i < array.length && visitsLeft > 0; i++) {
                visit(array[i], depth + 1);
            }
        } else if (isKeptByJdk(object)) {
            Collection<?> all =
                    object instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) object;
            for (Iterator<?> each = all.iterator(); visitsLeft > 0 && each.hasNext(); ) {
                visit(each.next(), DEEPEST);
            }
        } else {
            for (Field field : Fields.of(object.getClass())) {
                if (visitsLeft > 0 && !field.getType().isPrimitive()) {
                    visit(Fields.read(field, object), depth + 1);
                }
            }
        }
    }

    /**
     * Whether the object is a collection whose elements are in the fields of a class of the JDK.
     */
    private static boolean isKeptByJdk(Object object) {
        Class<?> owner = object.getClass();
        while (!ClassNames.isOfJdk(owner)) {
            owner = owner.getSuperclass();
        }
        boolean isCollection =
                Map.class.isAssignableFrom(owner) || Collection.class.isAssignableFrom(owner);
        return isCollection && !Modifier.isAbstract(owner.getModifiers());
    }
}
