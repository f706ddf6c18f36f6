package jmlfuzz.runtime.frame;

import java.lang.reflect.Array;

/** One entry of the {@link WriteLog}: a place, and what it held before. */
final class Write {
    /** In place of an index: the target was handed to code that may have changed any of it. */
    static final int WHOLE = -1;

    /** The same for an object whose content cannot be read, so that no change can be seen. */
    static final int UNSEEN = -2;

    /** For a static field, the {@link TrackedField} itself. */
    Object target;

    /** Null for an element or a whole. */
    TrackedField field;

    int index;

    /** The earlier value, if it is primitive. */
    long bits;

    /** The earlier value if it is a reference, or a {@linkplain Contents#copy copy} of a whole. */
    Object reference;

    void keepElement() {
        if (target instanceof Object[] references) {
            reference = references[index];
        } else {
            bits = Contents.bitsAt(target, index);
        }
    }

    /** Whether the place now holds something else. */
    boolean isChanged() {
        if (field != null) {
            return field.isReference
                    ? field.reference(target) != reference
                    : field.bits(target) != bits;
        } else if (index == WHOLE) {
            return !Contents.isLike(target, reference);
        } else if (target instanceof Object[] references) {
            return references[index] != reference;
        }
        return Contents.bitsAt(target, index) != bits;
    }

    /** Puts what an array held into a copy of it. */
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
