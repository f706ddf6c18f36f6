package jmlfuzz.runtime.values;

import java.lang.reflect.Array;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.frame.Locations;
import jmlfuzz.runtime.frame.TrackedField;

/** KeY's {@code \locset}: a set of fields and array elements, and not of their values. */
public final class LocSet implements SpecValue {
    public static final LocSet EMPTY = new LocSet(new IdentityHashMap<>());

    /** No part is empty. The static fields are under the key null. */
    private final Map<Object, Part> parts;

    private LocSet(Map<Object, Part> parts) {
        this.parts = parts;
    }

    public static LocSet minus(LocSet set, LocSet removed) {
        Builder rest = new Builder();
        for (Map.Entry<Object, Part> each : set.parts.entrySet()) {
            Part other = removed.parts.get(each.getKey());
            rest.add(
                    each.getKey(),
                    other == null ? each.getValue() : each.getValue().and(other.complement()));
        }
        return rest.build();
    }

    public static LocSet intersect(LocSet one, LocSet other) {
        return minus(one, minus(one, other));
    }

    public static boolean isSubset(LocSet set, LocSet whole) {
        return minus(set, whole).parts.isEmpty();
    }

    /** Whether no two of the sets share a location. */
    public static boolean areDisjoint(LocSet... sets) {
        for (int i = 1; i < sets.length; i++) {
            for (int j = 0; j < i; j++) {
                if (!intersect(sets[i], sets[j]).parts.isEmpty()) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether all the locations lie in objects that a call has made. */
    public boolean isFreshIn(CheckedCall call) {
        for (Object object : parts.keySet()) {
            if (!call.isFresh(object)) {
                return false;
            }
        }
        return true;
    }

    /** Lets a frame condition allow these locations. */
    public void addTo(Locations frame) {
        for (Map.Entry<Object, Part> each : parts.entrySet()) {
            Object object = each.getKey();
            Part part = each.getValue();
            if (object != null && object.getClass().isArray()) {
                addElements(frame, object, part);
            } else if (!part.isRest) {
                for (Object name : part.listed) {
                    frame.field(object, (String) name);
                }
            } else if (part.listed.isEmpty()) {
                frame.field(object, Locations.ALL_FIELDS);
            } else {
                for (String name : TrackedField.namesIn(object)) {
                    if (part.has(name)) {
                        frame.field(object, name);
                    }
                }
            }
        }
    }

    public void addTo(Builder union) {
        for (Map.Entry<Object, Part> each : parts.entrySet()) {
            union.add(each.getKey(), each.getValue());
        }
    }

    private static void addElements(Locations frame, Object array, Part part) {
        int length = Array.getLength(array);
        Elements.spend(length);
        int first = 0;
        for (int i = 0; i <= length; i++) {
            if (i == length || !part.has(i)) {
                if (first < i) {
                    frame.elements(array, first, i - 1);
                }
                first = i + 1;
            }
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof LocSet set && isSubset(this, set) && isSubset(set, this);
    }

    @Override
    public int hashCode() {
        return parts.size();
    }

    @Override
    public String toString() {
        int objects = parts.size();
        return objects == 0
                ? "no location"
                : "locations in " + objects + (objects == 1 ? " object" : " objects");
    }

    /** Has the methods of {@link Locations}, so that the same generated code can fill either. */
    public static final class Builder {
        private final Map<Object, Part> parts = new IdentityHashMap<>();

        public Builder() {}

        public void field(Object object, String name) {
            boolean isAll = name.equals(Locations.ALL_FIELDS);
            add(object, new Part(isAll, isAll ? Set.of() : Set.of(name)));
        }

        public void elements(Object array, long first, long last) {
            Set<Object> indices = new HashSet<>();
            for (long i = Math.max(first, 0); i <= last && i < Array.getLength(array); i++) {
                indices.add((int) i);
            }
            add(array, new Part(false, indices));
        }

        public LocSet build() {
            return new LocSet(parts);
        }

        private void add(Object object, Part part) {
            Elements.spend(1 + part.listed.size());
            Part known = parts.get(object);
            if (known != null) {
                parts.put(object, known.complement().and(part.complement()).complement());
            } else if (part.isRest || !part.listed.isEmpty()) {
                parts.put(object, part);
            }
        }
    }

    /**
     * The locations in one object, by the names of fields and by indices. In KeY, {@code x.*} holds
     * every name and index there could be, so a part may be all but some.
     */
    private static final class Part {
        final boolean isRest;
        final Set<Object> listed;

        Part(boolean isRest, Set<Object> listed) {
            this.isRest = isRest;
            this.listed = listed;
        }

        boolean has(Object location) {
            return listed.contains(location) != isRest;
        }

        Part complement() {
            return new Part(!isRest, listed);
        }

        Part and(Part other) {
            if (isRest && !other.isRest) {
                return other.and(this);
            }
            Elements.spend(listed.size() + other.listed.size());
            Set<Object> both = new HashSet<>(listed);
            if (isRest) {
                both.addAll(other.listed);
            } else if (other.isRest) {
                both.removeAll(other.listed);
            } else {
                both.retainAll(other.listed);
            }
            return new Part(isRest, both);
        }
    }
}
