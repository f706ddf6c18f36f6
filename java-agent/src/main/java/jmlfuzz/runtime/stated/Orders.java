package jmlfuzz.runtime.stated;

import java.util.Comparator;
import jmlfuzz.generated.contract.Law;

/** The laws of {@code compareTo} and {@code compare}. */
final class Orders {
    private Orders() {}

    /** {@code first} is the receiver of the call before, or null. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    static void judgeComparable(Object first, Object own, Object other) {
        Comparator<Object> order = (Comparator) Comparator.naturalOrder();
        judge(
                order,
                own,
                Law.COMPARE_TO_ANTISYMMETRIC,
                Law.COMPARE_TO_TRANSITIVE,
                first,
                own,
                other);
    }

    /** {@code first} is the first argument of the call before, or null. */
    @SuppressWarnings("unchecked")
    static void judgeComparator(Object comparator, Object first, Object left, Object right) {
        Comparator<Object> order = (Comparator<Object>) comparator;
        judge(order, order, Law.COMPARE_ANTISYMMETRIC, Law.COMPARE_TRANSITIVE, first, left, right);
    }

    private static void judge(
            Comparator<Object> order,
            Object blamed,
            Law antisymmetric,
            Law transitive,
            Object first,
            Object left,
            Object right) {
        int forth = order.compare(left, right);
        int back = order.compare(right, left);
        if (Integer.signum(forth) != -Integer.signum(back)) {
            Laws.report(antisymmetric, blamed, forth, back);
        } else if (first != null) {
            int before = order.compare(first, left);
            int across = order.compare(first, right);
            int sum = Integer.signum(before) + Integer.signum(forth);
            // One step up and one step down say nothing about the two ends.
            if ((sum != 0 || forth == 0) && Integer.signum(across) != Integer.signum(sum)) {
                Laws.report(transitive, blamed, before, forth, across);
            }
        }
    }
}
