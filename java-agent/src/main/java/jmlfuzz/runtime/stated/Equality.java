package jmlfuzz.runtime.stated;

import java.util.Collection;
import java.util.Map;
import jmlfuzz.generated.contract.Law;

/** The laws of {@code equals} and {@code hashCode}. */
final class Equality {
    private Equality() {}

    /**
     * Reports the first law that is broken, if any is.
     *
     * @param first the receiver of the call before, or null
     * @param answer what {@code own.equals(other)} has just returned
     */
    static void judge(Object first, Object own, Object other, boolean answer) {
        if (!own.equals(own)) {
            Laws.report(Law.REFLEXIVE, own, false);
        } else if (own.equals(other) != answer) {
            Laws.report(Law.REPEATABLE, own, answer, !answer);
        } else if (isComparable(other) && other.equals(own) != answer) {
            Laws.report(Law.SYMMETRIC, blamed(own, other, answer), answer, !answer);
        } else if (answer && isComparable(other) && own.hashCode() != other.hashCode()) {
            Laws.report(Law.HASH_CODE, own, true, own.hashCode(), other.hashCode());
        } else if (answer
                && isComparable(first)
                && isComparable(other)
                && first.equals(own)
                && !first.equals(other)) {
            Laws.report(Law.TRANSITIVE, own, true, true, false);
        } else {
            judgeNull(own);
        }
    }

    /** No input passes this null, so an exception would go unseen if it were not caught here. */
    private static void judgeNull(Object own) {
        try {
            if (own.equals(null)) {
                Laws.report(Law.UNEQUAL_TO_NULL, own, true);
            }
        } catch (RuntimeException thrown) {
            Laws.report(Law.UNEQUAL_TO_NULL, own, "thrown " + thrown.getClass().getName());
        }
    }

    /** A collection of the JDK may itself be the one that goes by identity or by an order. */
    private static boolean isComparable(Object other) {
        return other != null
                && (Laws.isOwn(other) || !(other instanceof Collection || other instanceof Map));
    }

    /** A subclass must fit in with its superclass. Else the one that claims too much is wrong. */
    private static Object blamed(Object own, Object other, boolean answer) {
        if (!Laws.isOwn(other) || other.getClass().isInstance(own)) {
            return own;
        }
        return own.getClass().isInstance(other) || !answer ? other : own;
    }
}
