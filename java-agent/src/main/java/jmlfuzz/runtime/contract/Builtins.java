package jmlfuzz.runtime.contract;

import java.lang.reflect.Array;
import jmlfuzz.runtime.frame.Contents;
import jmlfuzz.runtime.values.SpecValue;

/** The functions of JML that plain Java can compute. */
public final class Builtins {
    private Builtins() {}

    public static Class<?> typeOf(Object value) {
        if (value instanceof SpecValue) {
            // A sequence does not remember which of Java's types a number had.
            throw Computed.UNKNOWN;
        }
        return value.getClass();
    }

    public static Class<?> typeOf(boolean value) {
        return boolean.class;
    }

    public static Class<?> typeOf(byte value) {
        return byte.class;
    }

    public static Class<?> typeOf(short value) {
        return short.class;
    }

    public static Class<?> typeOf(char value) {
        return char.class;
    }

    public static Class<?> typeOf(int value) {
        return int.class;
    }

    public static Class<?> typeOf(long value) {
        return long.class;
    }

    public static Class<?> typeOf(float value) {
        return float.class;
    }

    public static Class<?> typeOf(double value) {
        return double.class;
    }

    /** Drops the type argument, so that any two types can be compared. */
    public static Class<?> type(Class<?> type) {
        return type;
    }

    public static Class<?> elementType(Class<?> type) {
        return type.getComponentType();
    }

    /** OpenJML lets an array stand for its type. */
    public static Class<?> elementType(Object array) {
        return array.getClass().getComponentType();
    }

    public static boolean isSubtype(Class<?> type, Class<?> supertype) {
        return supertype.isAssignableFrom(type);
    }

    /** Whether an array or a collection is there, and so is each of its elements. */
    public static boolean hasNoNull(Object elements) {
        if (elements instanceof Object[] array) {
            for (Object element : array) {
                if (element == null) {
                    return false;
                }
            }
        } else if (elements instanceof Iterable<?> collection) {
            for (Object element : collection) {
                if (element == null) {
                    return false;
                }
            }
        }
        return elements != null;
    }

    /** An {@code assume} in a model method. Where it is false, the method has no known value. */
    public static boolean assume(boolean holds) {
        if (!holds) {
            throw Computed.UNKNOWN;
        }
        return true;
    }

    /** Whether an array holds null so many levels down. A null on the way there does not count. */
    public static boolean holdsNull(Object array, int level) {
        if (array instanceof Object[] elements) {
            for (Object element : elements) {
                if (level == 1 ? element == null : holdsNull(element, level - 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether two arrays of one length agree from one index to another. */
    public static boolean agree(Object before, Object now, long first, long last) {
        for (long i = Math.max(first, 0); i <= last && i < Array.getLength(now); i++) {
            if (Contents.differsAt(before, now, (int) i)) {
                return false;
            }
        }
        return true;
    }

    /** Whether an object is of a class itself, and not of one that extends it. */
    public static boolean isExactly(Object object, String className) {
        return object.getClass().getName().equals(className);
    }
}
