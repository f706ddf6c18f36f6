package jmlfuzz.runtime.values;

import java.util.ArrayList;
import java.util.List;

/** OpenJML's {@code \seq<T>}. It never changes, and an index outside it is undefined. */
public final class TypedSeq<T> implements SpecValue {
    public final int length;

    private final List<T> elements;

    TypedSeq(List<T> elements) {
        Elements.spend(elements.size() / Seq.COPIES_PER_STEP);
        this.elements = elements;
        length = elements.size();
    }

    public static <T> TypedSeq<T> empty() {
        return new TypedSeq<>(new ArrayList<>());
    }

    @SafeVarargs
    public static <T> TypedSeq<T> of(T... elements) {
        List<T> all = new ArrayList<>();
        for (T element : elements) {
            all.add(element);
        }
        return new TypedSeq<>(all);
    }

    public static TypedSeq<Integer> of(int[] elements) {
        List<Integer> all = new ArrayList<>();
        for (int element : elements) {
            all.add(element);
        }
        return new TypedSeq<>(all);
    }

    /** For {@code sequence[index]}. */
    public static <T> T element(TypedSeq<T> sequence, long index) {
        return sequence.get(index);
    }

    public int size() {
        return length;
    }

    public int length() {
        return length;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    public T get(long index) {
        return elements.get(Math.toIntExact(index));
    }

    public boolean contains(Object element) {
        return find(element) >= 0;
    }

    public TypedSeq<T> insert(long index, T element) {
        List<T> changed = new ArrayList<>(elements);
        changed.add(Math.toIntExact(index), element);
        return new TypedSeq<>(changed);
    }

    public TypedSeq<T> add(T element) {
        return insert(length, element);
    }

    public TypedSeq<T> append(T element) {
        return add(element);
    }

    public TypedSeq<T> append(TypedSeq<T> other) {
        List<T> both = new ArrayList<>(elements);
        both.addAll(other.elements);
        return new TypedSeq<>(both);
    }

    public TypedSeq<T> prepend(T element) {
        return insert(0, element);
    }

    public TypedSeq<T> remove(long index) {
        List<T> changed = new ArrayList<>(elements);
        changed.remove(Math.toIntExact(index));
        return new TypedSeq<>(changed);
    }

    public TypedSeq<T> put(long index, T element) {
        return remove(index).insert(index, element);
    }

    /** The element at {@code end} is left out. */
    public TypedSeq<T> sub(long start, long end) {
        return new TypedSeq<>(
                new ArrayList<>(elements.subList(Math.toIntExact(start), Math.toIntExact(end))));
    }

    /** The first elements. */
    public TypedSeq<T> head(long count) {
        return sub(0, count);
    }

    public boolean eq(TypedSeq<T> other) {
        return equals(other);
    }

    /** For a quantifier, which must not change the list. */
    public List<T> asList() {
        return elements;
    }

    /** The index of an element, or -1. */
    int find(Object element) {
        Elements.spend(length / Seq.COPIES_PER_STEP);
        for (int i = 0; i < length; i++) {
            if (Elements.alike(elements.get(i), element)) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof TypedSeq<?> sequence) || length != sequence.length) {
            return false;
        }
        Elements.spend(length / Seq.COPIES_PER_STEP);
        for (int i = 0; i < length; i++) {
            if (!Elements.alike(get(i), sequence.get(i))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return length;
    }

    @Override
    public String toString() {
        return Elements.listed("<", elements.toArray(), ">");
    }
}
