package jmlfuzz.runtime.input;

import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;

/**
 * Looks into an array or a collection of the JDK that an earlier call has given or changed, before
 * it is passed on. That call may have put null into it.
 */
final class SharedValues {
    /** A list can contain itself. */
    private static final int DEEPEST = 4;

    /** A view, as from {@code nCopies}, can have billions of elements at no cost. */
    private static final int WIDEST = 1 << 16;

    private SharedValues() {}

    /** Also true of a value that is unfit to be read, such as a stale {@code subList}. */
    static boolean holdsNull(Object value) {
        int steps = Budget.barProgram();
        try {
            return holdsNull(value, 0);
        } catch (Abort reachedProgram) {
            // It is a view of one of the program's collections, whose elements are its own affair.
            return false;
        } catch (RuntimeException unfit) {
            return true;
        } finally {
            Budget.admitProgram(steps);
        }
    }

    private static boolean holdsNull(Object value, int depth) {
        if (value instanceof Object[] array) {
            return anyHoldsNull(Arrays.asList(array), depth);
        } else if (value == null || !ClassNames.isOfJdk(value.getClass())) {
            return value == null;
        } else if (value instanceof Collection<?> collection) {
            return anyHoldsNull(collection, depth);
        }
        return value instanceof Map<?, ?> map
                && (anyHoldsNull(map.keySet(), depth) || anyHoldsNull(map.values(), depth));
    }

    private static boolean anyHoldsNull(Collection<?> elements, int depth) {
        Iterator<?> each = elements.iterator();
        for (int seen = 0; depth < DEEPEST && each.hasNext(); seen++) {
            if (seen == WIDEST || holdsNull(each.next(), depth + 1)) {
                return true;
            }
        }
        return false;
    }
}
