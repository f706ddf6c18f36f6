package jmlfuzz.runtime.values;

import java.util.List;
import jmlfuzz.runtime.contract.Computed;

/** OpenJML's {@code \map<K, V>}. It never changes. */
public final class TypedMap<K, V> implements SpecValue {
    private final TypedSeq<K> keys;

    /** The value of each key, at the same index. */
    private final TypedSeq<V> values;

    private TypedMap(TypedSeq<K> keys, TypedSeq<V> values) {
        this.keys = keys;
        this.values = values;
    }

    public static <K, V> TypedMap<K, V> empty() {
        return new TypedMap<>(TypedSeq.empty(), TypedSeq.empty());
    }

    public int size() {
        return keys.length;
    }

    public boolean isEmpty() {
        return keys.isEmpty();
    }

    public boolean has(Object key) {
        return keys.contains(key);
    }

    /** OpenJML says nothing of the value for a key that the map lacks. */
    public V get(Object key) {
        int index = keys.find(key);
        if (index < 0) {
            throw Computed.UNKNOWN;
        }
        return values.get(index);
    }

    public TypedMap<K, V> put(K key, V value) {
        TypedMap<K, V> rest = remove(key);
        return new TypedMap<>(rest.keys.add(key), rest.values.add(value));
    }

    public TypedMap<K, V> putAll(TypedMap<K, V> other) {
        TypedMap<K, V> both = this;
        for (K key : other.asList()) {
            both = both.put(key, other.get(key));
        }
        return both;
    }

    public TypedMap<K, V> remove(Object key) {
        int index = keys.find(key);
        return index < 0 ? this : new TypedMap<>(keys.remove(index), values.remove(index));
    }

    public TypedSet<K> keys() {
        return new TypedSet<>(keys);
    }

    public boolean eq(TypedMap<K, V> other) {
        return equals(other);
    }

    /** The keys, for a quantifier, which must not change the list. */
    public List<K> asList() {
        return keys.asList();
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof TypedMap<?, ?> map) || size() != map.size()) {
            return false;
        }
        for (K key : asList()) {
            if (!map.has(key) || !Elements.alike(get(key), map.get(key))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return size();
    }

    @Override
    public String toString() {
        return "the keys " + keys + " with the values " + values;
    }
}
