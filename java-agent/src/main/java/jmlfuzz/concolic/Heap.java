package jmlfuzz.concolic;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import jmlfuzz.runtime.values.Wide;

/** The terms of what objects hold. The JDK may change an object unseen, so any can be stale. */
final class Heap {
    /** Stands for the object that has the static fields. */
    static final Object STATICS = new Object();

    /** In the place of a field's name: the number in a box, and the length of a sequence. */
    static final String BOXED = "<value>";

    private static final String LENGTH = "<length>";
    private static final String CAPTURED = "<captured>";

    /** A key is the name of a field, or the index of an element. */
    private static final Map<Object, Map<Object, Object>> OBJECTS = new IdentityHashMap<>();

    private Heap() {}

    static void clear() {
        OBJECTS.clear();
    }

    /** Whether anything in the object may come from the input. */
    static boolean knows(Object object) {
        return OBJECTS.containsKey(object);
    }

    static Object attached(Object object, Object key) {
        Map<Object, Object> held = OBJECTS.get(object);
        return held == null ? null : held.get(key);
    }

    static Term get(Object object, Object key) {
        return (Term) attached(object, key);
    }

    static void put(Object object, Object key, Object term) {
        Map<Object, Object> held = OBJECTS.get(object);
        if (held == null && term != null && object != null) {
            held = new HashMap<>();
            OBJECTS.put(object, held);
        }
        if (held != null) {
            held.put(key, term);
        }
    }

    static Term length(Object sequence) {
        return get(sequence, LENGTH);
    }

    static void noteLength(Object sequence, Term length) {
        put(sequence, LENGTH, length);
    }

    /** The terms of the values that a lambda has captured. Null if it has captured none. */
    static Term[] captured(Object lambda) {
        return (Term[]) attached(lambda, CAPTURED);
    }

    static void noteCaptured(Object lambda, Term[] terms) {
        put(lambda, CAPTURED, terms.length == 0 ? null : terms);
    }

    static boolean isBox(Object object) {
        return object instanceof Integer
                || object instanceof Long
                || object instanceof Double
                || object instanceof Float
                || object instanceof Short
                || object instanceof Byte
                || object instanceof Character
                || object instanceof Boolean
                || object instanceof Wide;
    }

    /** The number in a box, as a term holds it. Anything else gives 0. */
    static long valueOf(Object box) {
        if (box instanceof Double || box instanceof Float) {
            return Double.doubleToLongBits(((Number) box).doubleValue());
        } else if (box instanceof Character character) {
            return character;
        } else if (box instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (box instanceof Wide wide) {
            return wide.wrapped();
        }
        return isBox(box) ? ((Number) box).longValue() : 0;
    }
}
