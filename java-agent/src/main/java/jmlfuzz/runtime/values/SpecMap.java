package jmlfuzz.runtime.values;

import jmlfuzz.runtime.contract.Computed;

/** KeY's {@code \map}. Its keys and its values are {@link Elements}. */
public final class SpecMap implements SpecValue {
    public static final SpecMap EMPTY = new SpecMap(Seq.EMPTY, Seq.EMPTY);

    private final Seq keys;

    /** The value of each key, at the same index. */
    private final Seq values;

    private SpecMap(Seq keys, Seq values) {
        this.keys = keys;
        this.values = values;
    }

    public static SpecMap empty() {
        return EMPTY;
    }

    public static SpecMap singleton(Object key, Object value) {
        return update(EMPTY, key, value);
    }

    public static boolean contains(SpecMap map, Object key) {
        return Seq.contains(map.keys, key);
    }

    /** Throws {@link Computed#UNKNOWN} for a key that the map lacks. */
    public static Object get(SpecMap map, Object key) {
        return Seq.get(map.values, Seq.indexOf(map.keys, key));
    }

    public static int size(SpecMap map) {
        return map.keys.length;
    }

    public static SpecMap update(SpecMap map, Object key, Object value) {
        SpecMap rest = remove(map, key);
        return new SpecMap(
                Seq.concat(rest.keys, Seq.of(key)), Seq.concat(rest.values, Seq.of(value)));
    }

    public static SpecMap remove(SpecMap map, Object key) {
        if (!contains(map, key)) {
            return map;
        }
        int index = Seq.indexOf(map.keys, key);
        return new SpecMap(Seq.remove(map.keys, index), Seq.remove(map.values, index));
    }

    /** Where both maps have a key, the value is the second one's. */
    public static SpecMap override(SpecMap first, SpecMap second) {
        SpecMap both = first;
        for (Object key : second.members()) {
            both = update(both, key, get(second, key));
        }
        return both;
    }

    /** The keys, for a quantifier. */
    public Object[] members() {
        return keys.elements();
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof SpecMap map) || size(this) != size(map)) {
            return false;
        }
        for (int i = 0; i < keys.length; i++) {
            Object key = Seq.get(keys, i);
            if (!contains(map, key) || !Elements.same(Seq.get(values, i), get(map, key))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return keys.length;
    }

    @Override
    public String toString() {
        return "the keys " + keys + " with the values " + values;
    }
}
