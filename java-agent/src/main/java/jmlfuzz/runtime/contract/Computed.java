package jmlfuzz.runtime.contract;

import java.util.function.Function;
import java.util.function.Supplier;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.values.LocSet;

/** Carries a value out of a generated method, whose result only tells whether there is one. */
public final class Computed {
    /** Thrown for a model field or method that this object does not define. */
    public static final RuntimeException UNKNOWN = new NoValue();

    static final RuntimeException UNDEFINED = new NoValue();

    public static long word;
    public static Object object;

    private Computed() {}

    public static long word(long result) {
        check(result);
        return word;
    }

    public static Object object(long result) {
        check(result);
        return object;
    }

    /** Has any type and is no constant. It stands only in code that is typed and never run. */
    public static <T> T any(Object... operands) {
        throw UNKNOWN;
    }

    /**
     * For typing {@code x.*}, where {@code x} may be a class or an object. Only a method reference,
     * {@code x::getClass}, takes both.
     */
    public static LocSet classOrObject(Supplier<?> ofObject) {
        throw UNKNOWN;
    }

    public static <T> LocSet classOrObject(Function<T, ?> ofClass) {
        throw UNKNOWN;
    }

    private static void check(long result) {
        if (result == CheckedCall.CUT) {
            throw Abort.INSTANCE;
        } else if (result != 0) {
            throw result == CheckedCall.UNDEFINED ? UNDEFINED : UNKNOWN;
        }
    }

    private static final class NoValue extends RuntimeException {
        private static final long serialVersionUID = 1;

        NoValue() {
            super(null, null, false, false);
        }
    }
}
