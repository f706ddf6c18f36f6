package jmlfuzz.runtime.frame;

import java.lang.reflect.Array;
import jmlfuzz.runtime.values.Elements;

/** One entry of the {@link WriteLog}: a location, and the value that it held before a store. */
final class Write {
    /**
     * In place of an index: the array or container was passed to code that may change any of it.
     */
    static final int WHOLE = -1;

    /**
     * Like {@link #WHOLE}, for an object that cannot be copied, so that no change can be detected.
     */
    static final int UNSEEN = -2;

    /** The object or array that is written. For a static field, the {@link TrackedField} itself. */
    Object target;

    /** Null unless a field is written. */
    TrackedField field;

    int index;

    /** The earlier value, if it is primitive. */
    long bits;

    /** The earlier value if it is a reference. For {@link #WHOLE}, a {@link Contents#copy}. */
    Object reference;

    void keepElement() {
        if (target instanceof Object[] references) {
            reference = references[index];
        } else {
            bits = Contents.bitsAt(target, index);
        }
    }

    /** Whether the location now holds another value than before the store. */
    boolean isChanged() {
        if (field != null) {
            return field.isReference
                    ? !Elements.same(field.reference(target), reference)
                    : field.bits(target) != bits;
        } else if (index == WHOLE) {
            return !Contents.isLike(target, reference);
        } else if (target instanceof Object[] references) {
            return references[index] != reference;
        }
        return Contents.bitsAt(target, index) != bits;
    }

    /** Undoes this write in a copy of the array that it went to. */
    void undoIn(Object copy) {
        if (index == WHOLE) {
            System.arraycopy(reference, 0, copy, 0, Array.getLength(copy));
        } else if (copy instanceof Object[] references) {
            references[index] = reference;
        } else {
            Contents.setBits(copy, index, bits);
        }
    }
}
