package jmlfuzz.runtime.values;

import java.util.ArrayList;
import java.util.List;

/** OpenJML's {@code \set<T>}. It never changes. */
public final class TypedSet<T> implements SpecValue {
    /** Each member once. */
    final TypedSeq<T> members;

    TypedSet(TypedSeq<T> members) {
        this.members = members;
    }

    public static <T> TypedSet<T> empty() {
        return new TypedSet<>(TypedSeq.empty());
    }

    @SafeVarargs
    public static <T> TypedSet<T> of(T... members) {
        TypedSet<T> all = empty();
        for (T member : members) {
            all = all.add(member);
        }
        return all;
    }

    public int size() {
        return members.length;
    }

    public boolean isEmpty() {
        return members.isEmpty();
    }

    public boolean contains(Object member) {
        return members.contains(member);
    }

    public TypedSet<T> add(T member) {
        return contains(member) ? this : new TypedSet<>(members.add(member));
    }

    public TypedSet<T> remove(Object member) {
        int index = members.find(member);
        return index < 0 ? this : new TypedSet<>(members.remove(index));
    }

    public TypedSet<T> union(TypedSet<T> other) {
        return new TypedSet<>(members.append(other.subtract(this).members));
    }

    public TypedSet<T> intersect(TypedSet<T> other) {
        return subtract(subtract(other));
    }

    public TypedSet<T> subtract(TypedSet<?> other) {
        List<T> rest = new ArrayList<>();
        for (T member : asList()) {
            if (!other.contains(member)) {
                rest.add(member);
            }
        }
        return new TypedSet<>(new TypedSeq<>(rest));
    }

    public boolean isSubsetOf(TypedSet<?> other) {
        return subtract(other).isEmpty();
    }

    public boolean eq(TypedSet<T> other) {
        return equals(other);
    }

    /** For a quantifier, which must not change the list. */
    public List<T> asList() {
        return members.asList();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TypedSet<?> set && size() == set.size() && isSubsetOf(set);
    }

    @Override
    public int hashCode() {
        return size();
    }

    @Override
    public String toString() {
        return Elements.listed("{", asList().toArray(), "}");
    }
}
