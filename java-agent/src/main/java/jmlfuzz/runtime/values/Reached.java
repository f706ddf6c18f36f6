package jmlfuzz.runtime.values;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import jmlfuzz.runtime.frame.Locations;

/** The value of {@code \reach}: objects in the order of their distance from a root. */
public final class Reached implements SpecValue {
    /** Among so few objects, a search is faster than a hash table. */
    private static final int FEW = 24;

    private Object[] objects = new Object[8];
    private int size;

    /** Null while there are few objects. */
    private Map<Object, Object> index;

    private Reached() {}

    /** The objects of a type among a root and all that some fields lead to: see {@link Links}. */
    public static Reached from(Object root, Class<?> type, String... fields) {
        Reached all = new Reached();
        all.add(root);
        boolean areOfType = true;
        for (int i = 0; i < all.size; i++) {
            Links.follow(all.objects[i], fields, all);
            areOfType &= type.isInstance(all.objects[i]);
        }
        Elements.spend(all.size);
        return areOfType ? all : all.only(type);
    }

    /** The objects at the end of a path of exactly so many steps, which may go round a cycle. */
    public static Reached after(Object root, long steps, String... fields) {
        Reached level = new Reached();
        level.add(steps < 0 ? null : root);
        for (long step = 0; step < steps && level.size > 0; step++) {
            Elements.spend(level.size);
            Reached next = new Reached();
            for (int i = 0; i < level.size; i++) {
                Links.follow(level.objects[i], fields, next);
            }
            level = next;
        }
        return level;
    }

    /** Some roots and what they lead to, after following the links of at most so many objects. */
    static Object[] near(Object[] roots, int most) {
        Reached all = new Reached();
        for (Object root : roots) {
            all.add(root);
        }
        for (int i = 0; i < Math.min(all.size, most); i++) {
            Links.follow(all.objects[i], new String[0], all);
        }
        Elements.spend(all.size);
        return all.members();
    }

    /** KeY's {@code \reachLocs}. */
    public static LocSet locations(Reached reached) {
        LocSet.Builder all = new LocSet.Builder();
        for (int i = 0; i < reached.size; i++) {
            all.field(reached.objects[i], Locations.ALL_FIELDS);
        }
        return all.build();
    }

    public boolean has(Object object) {
        if (index != null) {
            return index.containsKey(object);
        }
        for (int i = 0; i < size; i++) {
            if (objects[i] == object) {
                return true;
            }
        }
        return false;
    }

    /** The name is that of JML's {@code JMLObjectSet}, which clauses call. */
    public int int_size() {
        return size;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean isSubset(Reached whole) {
        Elements.spend(size);
        for (int i = 0; i < size; i++) {
            if (!whole.has(objects[i])) {
                return false;
            }
        }
        return true;
    }

    /** For a quantifier. */
    public Object[] members() {
        return Arrays.copyOf(objects, size);
    }

    void add(Object object) {
        if (object == null || has(object)) {
            return;
        }
        objects = size < objects.length ? objects : Arrays.copyOf(objects, 2 * size);
        objects[size++] = object;
        if (index == null && size > FEW) {
            index = new IdentityHashMap<>();
        }
        while (index != null && index.size() < size) {
            index.put(objects[index.size()], this);
        }
    }

    private Reached only(Class<?> type) {
        Reached kept = new Reached();
        for (int i = 0; i < size; i++) {
            kept.add(type.isInstance(objects[i]) ? objects[i] : null);
        }
        return kept;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Reached reached && size == reached.size && isSubset(reached);
    }

    @Override
    public int hashCode() {
        return size;
    }

    @Override
    public String toString() {
        return size + (size == 1 ? " object" : " objects");
    }
}
