package jmlfuzz.runtime.values;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;

/** Copies that a specification needs: of arrays and tables for {@code \old}, and of ranges. */
public final class Snapshots {
    /** In a table, stands for an instance that was undefined at entry. */
    public static final Object UNDEFINED = new Object();

    private Snapshots() {}

    /** Copies an array and, up to a depth, its rows. */
    public static Object array(Object array, int depth) {
        if (array == null || depth == 0) {
            return array;
        }
        int length = Array.getLength(array);
        Budget.allocate(length, Integer.BYTES, 0);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        if (depth > 1 && copy instanceof Object[] rows) {
            for (int i = 0; i < length; i++) {
                rows[i] = array(rows[i], depth - 1);
            }
        }
        return copy;
    }

    /** A table of the values that an expression had at entry, by its quantified variables. */
    public static Map<Object, Object> table() {
        return new HashMap<>();
    }

    public static Object key(Object... variables) {
        return variables.length == 1 ? variables[0] : Arrays.asList(variables);
    }

    /** A copy that contains what a collection does now, or what a map has as keys. */
    public static Collection<?> membership(Object holder) {
        Collection<?> members =
                holder instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) holder;
        if (Budget.spendOnSpecification(members.size())) {
            throw Abort.INSTANCE;
        } else if (members instanceof SortedSet<?> sorted) {
            return new TreeSet<>(sorted);
        } else if (holder instanceof IdentityHashMap<?, ?> byIdentity) {
            return new IdentityHashMap<>(byIdentity).keySet();
        }
        return new ArrayList<>(members);
    }

    /** The values of a variable that ranges over a collection, each once. */
    public static Object[] members(Collection<?> collection, boolean byValue) {
        Set<Object> seen =
                byValue
                        ? new LinkedHashSet<>()
                        : Collections.newSetFromMap(new IdentityHashMap<>());
        Object[] members = collection.toArray();
        int kept = 0;
        for (Object member : members) {
            if (seen.add(member)) {
                members[kept++] = member;
            }
        }
        return Arrays.copyOf(members, kept);
    }
}
