package jmlfuzz.runtime.provider;

import java.lang.reflect.Array;
import jmlfuzz.generated.input.Portion;

/**
 * One value that a fuzz test has consumed, as {@code src/input/model/consumed.rs} describes it.
 *
 * @param type the descriptor of the value's primitive type, or of its elements
 */
public record Consumed(
        Portion portion,
        char type,
        int taken,
        long missing,
        long least,
        long most,
        long[] scalars) {
    /** The value as an input holds it: a floating number is the bits of a double. */
    static long[] scalarsOf(Object value) {
        Object array = value instanceof String text ? text.toCharArray() : value;
        if (!array.getClass().isArray()) {
            return new long[] {scalar(value)};
        }
        long[] scalars = new long[Array.getLength(array)];
        for (int i = 0; i < scalars.length; i++) {
            scalars[i] = scalar(Array.get(array, i));
        }
        return scalars;
    }

    private static long scalar(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (value instanceof Character unit) {
            return unit;
        } else if (value instanceof Float || value instanceof Double) {
            return Double.doubleToRawLongBits(((Number) value).doubleValue());
        }
        return ((Number) value).longValue();
    }
}
