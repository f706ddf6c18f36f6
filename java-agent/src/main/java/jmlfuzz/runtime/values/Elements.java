package jmlfuzz.runtime.values;

import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Display;

/**
 * The elements of sequences and maps. An object stands for itself, and is compared by identity. A
 * primitive value is wrapped, since the program's own boxes have identities too.
 */
public final class Elements {
    private static final int MOST_SHOWN = 24;

    private Elements() {}

    public static Object of(Wide integer) {
        return new Scalar(integer);
    }

    public static Object of(Rational number) {
        return number.isInteger() ? of(number.truncated()) : new Scalar(number);
    }

    public static Object of(long integer) {
        return new Scalar(Wide.of(integer));
    }

    public static Object of(double number) {
        return new Scalar(number);
    }

    public static Object of(boolean truth) {
        return new Scalar(truth);
    }

    /** JML's {@code ==}. */
    public static boolean same(Object one, Object other) {
        if (one instanceof Scalar || other instanceof Scalar) {
            return one != null && other != null && isSameContent(content(one), content(other));
        }
        return one == other || (one instanceof SpecValue && one.equals(other));
    }

    /** For OpenJML's collections, which tell boxes and strings apart by their content. */
    static boolean alike(Object one, Object other) {
        boolean isValue = one instanceof String || one instanceof Boolean || one instanceof Double;
        return one != null && other != null && (isValue || content(one) != one)
                ? isSameContent(content(one), content(other))
                : same(one, other);
    }

    /** For a cast to an integer type. Like Java's, it throws for anything else. */
    public static Wide integer(Object element) {
        return (Wide) content(element);
    }

    public static Rational real(Object element) {
        if (content(element) instanceof Wide integer) {
            return Rational.of(integer);
        }
        return content(element) instanceof Rational exact ? exact : Rational.of(number(element));
    }

    public static double number(Object element) {
        if (content(element) instanceof Rational exact) {
            return exact.toDouble();
        }
        return content(element) instanceof Wide integer
                ? integer.toDouble()
                : (Double) content(element);
    }

    public static boolean truth(Object element) {
        return (Boolean) content(element);
    }

    public static boolean isInt(Object element) {
        return integer(element).isWithin(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    /** A key for a hash table, equal to that of another element if the two are the same. */
    public static Object key(Object element) {
        return element instanceof SpecValue ? element : new Identity(element);
    }

    /** The element for a primitive value that reflection has boxed. */
    static Object ofBox(Object box) {
        return new Scalar(content(box));
    }

    static void spend(long steps) {
        if (Budget.spendOnSpecification(steps)) {
            throw Abort.INSTANCE;
        }
    }

    static String listed(String opening, Object[] elements, String closing) {
        StringBuilder text = new StringBuilder(opening);
        for (int i = 0; i < Math.min(elements.length, MOST_SHOWN); i++) {
            text.append(i == 0 ? "" : ", ").append(Display.of(elements[i]));
        }
        return text.append(elements.length > MOST_SHOWN ? ", ..." : "").append(closing).toString();
    }

    /** A {@link Wide}, a Double or a Boolean for a scalar or a box, and else the object itself. */
    private static Object content(Object element) {
        if (element instanceof Scalar scalar) {
            return scalar.content;
        } else if (element instanceof Character character) {
            return Wide.of(character);
        } else if (element instanceof Float number) {
            return (double) number;
        }
        boolean isInteger =
                element instanceof Integer
                        || element instanceof Long
                        || element instanceof Short
                        || element instanceof Byte;
        return isInteger ? Wide.of(((Number) element).longValue()) : element;
    }

    private static boolean isSameContent(Object one, Object other) {
        return one.getClass() == other.getClass() && one.equals(other);
    }

    private static final class Scalar implements SpecValue {
        final Object content;

        Scalar(Object content) {
            this.content = content;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Scalar scalar && content.equals(scalar.content);
        }

        @Override
        public int hashCode() {
            return content.hashCode();
        }

        @Override
        public String toString() {
            return content.toString();
        }
    }

    private static final class Identity {
        final Object object;

        Identity(Object object) {
            this.object = object;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Identity identity && object == identity.object;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(object);
        }
    }
}
