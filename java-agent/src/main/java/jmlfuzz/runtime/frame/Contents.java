package jmlfuzz.runtime.frame;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.Collection;
import java.util.Date;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import jmlfuzz.runtime.contract.Builtins;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.values.Snapshots;

/**
 * Copies and compares the contents of arrays and of the JDK's <em>containers</em>: collections,
 * maps, string builders, atomics and the like, whose fields the agent can neither read nor probe.
 */
public final class Contents {
    private Contents() {}

    public static boolean isContainer(Object object) {
        return object != null
                && ClassNames.isOfJdk(object.getClass())
                && (object instanceof Collection
                        || object instanceof Map
                        || object instanceof AtomicReference
                        || object instanceof Date
                        || isComparedAsText(object));
    }

    /**
     * A shallow copy of an array. For a container, an {@code Object[]} of its elements, or of its
     * keys and values in turn.
     */
    public static Object copy(Object whole) {
        if (whole instanceof Collection<?> collection) {
            return collection.toArray();
        } else if (whole instanceof Map<?, ?> map) {
            Object[] pairs = new Object[2 * map.size()];
            int next = 0;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                pairs[next++] = entry.getKey();
                pairs[next++] = entry.getValue();
            }
            return pairs;
        } else if (whole instanceof AtomicReference<?> holder) {
            return new Object[] {holder.get()};
        } else if (whole instanceof Date date) {
            return new Object[] {date.getTime()};
        }
        return isComparedAsText(whole)
                ? new Object[] {whole.toString()}
                : Snapshots.array(whole, 1);
    }

    /** Whether an array or a container still holds what it did when {@link #copy} was called. */
    public static boolean isLike(Object whole, Object copy) {
        if (whole.getClass().isArray()) {
            return Builtins.agree(copy, whole, 0, Integer.MAX_VALUE);
        }
        Object[] before = (Object[]) copy;
        Object[] now = (Object[]) copy(whole);
        int width = whole instanceof Map ? 2 : 1;
        // A set, a map or a priority queue may hold the same members in another order.
        boolean isOrdered = whole instanceof List || whole instanceof Deque;
        boolean isLike = before.length == now.length;
        for (int i = 0; isLike && i < now.length; i += width) {
            isLike = match(before, i, now, i, width);
            for (int j = 0; !isLike && !isOrdered && j < now.length; j += width) {
                isLike = match(before, i, now, j, width);
            }
        }
        return isLike;
    }

    public static boolean differsAt(Object one, Object other, int index) {
        if (one instanceof Object[] references) {
            return references[index] != ((Object[]) other)[index];
        }
        return bitsAt(one, index) != bitsAt(other, index);
    }

    static long bitsAt(Object array, int index) {
        if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof byte[] bytes) {
            return bytes[index];
        } else if (array instanceof char[] chars) {
            return chars[index];
        } else if (array instanceof double[] doubles) {
            return Double.doubleToLongBits(doubles[index]);
        } else if (array instanceof float[] floats) {
            return Double.doubleToLongBits(floats[index]);
        } else if (array instanceof boolean[] flags) {
            return flags[index] ? 1 : 0;
        }
        return ((short[]) array)[index];
    }

    static void setBits(Object array, int index, long bits) {
        if (array instanceof int[] ints) {
            ints[index] = (int) bits;
        } else if (array instanceof byte[] bytes) {
            bytes[index] = (byte) bits;
        } else if (array instanceof char[] chars) {
            chars[index] = (char) bits;
        } else if (array instanceof short[] shorts) {
            shorts[index] = (short) bits;
        } else if (array instanceof double[] doubles) {
            doubles[index] = Double.longBitsToDouble(bits);
        } else if (array instanceof float[] floats) {
            floats[index] = (float) Double.longBitsToDouble(bits);
        } else if (array instanceof boolean[] flags) {
            flags[index] = bits != 0;
        } else {
            Array.setLong(array, index, bits);
        }
    }

    private static boolean isComparedAsText(Object object) {
        return object instanceof StringBuilder
                || object instanceof StringBuffer
                || object instanceof BitSet
                || object instanceof AtomicInteger
                || object instanceof AtomicLong
                || object instanceof AtomicBoolean;
    }

    private static boolean match(Object[] one, int at, Object[] other, int otherAt, int width) {
        return isSame(one[at], other[otherAt])
                && isSame(one[at + width - 1], other[otherAt + width - 1]);
    }

    /**
     * Compares by identity, so that no code of the program runs. The JDK's strings and numbers are
     * compared by value, since boxing makes new objects.
     */
    private static boolean isSame(Object one, Object other) {
        boolean isValue =
                one instanceof String || one instanceof Number || one instanceof Character;
        return one == other || (isValue && ClassNames.isOfJdk(one.getClass()) && one.equals(other));
    }
}
