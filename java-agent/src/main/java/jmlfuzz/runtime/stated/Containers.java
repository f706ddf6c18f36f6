package jmlfuzz.runtime.stated;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.contract.Law;
import jmlfuzz.runtime.Display;

/** The laws of collections and maps. The members of a map are its keys. */
final class Containers {
    /** A range or a power set may have billions of members, and a cycle has no end. */
    private static final int LARGEST = 1024;

    /** Looking a member up may take as long as the whole iteration. */
    private static final int MOST_LOOKED_UP = 32;

    private Containers() {}

    /** Reports the first law that is broken, if any is. */
    static void judge(Object container) {
        int size = size(container);
        List<Object> members = size > LARGEST ? null : members(container);
        if (members == null) {
            return;
        }
        boolean isEmpty =
                container instanceof Map<?, ?> map
                        ? map.isEmpty()
                        : ((Collection<?>) container).isEmpty();
        if (members.size() != size) {
            Object count = members.size() > LARGEST ? "over " + LARGEST : members.size();
            Laws.report(Law.SIZE, container, size, count);
        } else if (isEmpty != (size == 0)) {
            Laws.report(Law.EMPTINESS, container, isEmpty, size);
        } else {
            for (Object member : members.subList(0, Math.min(size, MOST_LOOKED_UP))) {
                // An object that does not equal itself is the fault of its own class.
                if (!contains(container, member) && member != null && member.equals(member)) {
                    Laws.report(Law.CONTAINS_MEMBERS, container, Display.of(member), false);
                    return;
                }
            }
        }
    }

    /** For an object that the container has just claimed to contain. */
    static void judgeMember(Object container, Object member) {
        if (size(container) <= LARGEST && !members(container).contains(member)) {
            Laws.report(Law.CONTAINS_ONLY_MEMBERS, container, Display.of(member), true);
        }
    }

    private static int size(Object container) {
        return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
    }

    private static boolean contains(Object container, Object member) {
        return container instanceof Map<?, ?> map
                ? map.containsKey(member)
                : ((Collection<?>) container).contains(member);
    }

    /** Stops just beyond the largest size. */
    private static List<Object> members(Object container) {
        boolean isMap = container instanceof Map;
        Collection<?> all = isMap ? ((Map<?, ?>) container).entrySet() : (Collection<?>) container;
        List<Object> members = new ArrayList<>();
        for (Iterator<?> rest = all.iterator(); members.size() <= LARGEST && rest.hasNext(); ) {
            Object next = rest.next();
            members.add(isMap ? ((Map.Entry<?, ?>) next).getKey() : next);
        }
        return members;
    }
}
