package jmlfuzz.runtime.values;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.runtime.contract.Computed;

/** KeY's {@code \seq}. Its functions mean what KeY's rules say. It holds {@link Elements}. */
public final class Seq implements SpecValue {
    public static final Seq EMPTY = new Seq(new Object[0]);

    /** Copying this many elements costs one step. */
    static final int COPIES_PER_STEP = 8;

    public final int length;

    private final Object[] elements;

    private Seq(Object[] elements) {
        this.elements = elements;
        length = elements.length;
    }

    private static Seq holding(Object[] elements) {
        Elements.spend(elements.length / COPIES_PER_STEP);
        return new Seq(elements);
    }

    public static Seq empty() {
        return EMPTY;
    }

    public static Seq of(Object... elements) {
        return holding(elements);
    }

    public static Seq ofArray(Object array) {
        Object[] elements = new Object[Array.getLength(array)];
        for (int i = 0; i < elements.length; i++) {
            elements[i] =
                    array instanceof Object[] objects
                            ? objects[i]
                            : Elements.ofBox(Array.get(array, i));
        }
        return holding(elements);
    }

    public static int lengthOf(Seq sequence) {
        return sequence.length;
    }

    public static Object get(Seq sequence, long index) {
        return sequence.elements[Math.toIntExact(index)];
    }

    public static Seq concat(Seq first, Seq second) {
        Object[] both = Arrays.copyOf(first.elements, first.length + second.length);
        System.arraycopy(second.elements, 0, both, first.length, second.length);
        return holding(both);
    }

    /** The element at {@code end} is left out. */
    public static Seq sub(Seq sequence, long start, long end) {
        if (start >= end) {
            return EMPTY;
        } else if (start < 0 || end > sequence.length) {
            throw new IndexOutOfBoundsException();
        }
        return holding(Arrays.copyOfRange(sequence.elements, (int) start, (int) end));
    }

    public static Seq reverse(Seq sequence) {
        Object[] reversed = new Object[sequence.length];
        for (int i = 0; i < reversed.length; i++) {
            reversed[i] = sequence.elements[reversed.length - 1 - i];
        }
        return holding(reversed);
    }

    /** An index outside the sequence leaves it as it is, here and in the next two functions. */
    public static Seq update(Seq sequence, long index, Object element) {
        if (!sequence.hasIndex(index)) {
            return sequence;
        }
        Object[] updated = sequence.elements.clone();
        updated[(int) index] = element;
        return holding(updated);
    }

    public static Seq swap(Seq sequence, long one, long other) {
        if (!sequence.hasIndex(one) || !sequence.hasIndex(other)) {
            return sequence;
        }
        return update(update(sequence, one, get(sequence, other)), other, get(sequence, one));
    }

    public static Seq remove(Seq sequence, long index) {
        if (!sequence.hasIndex(index)) {
            return sequence;
        }
        return concat(sub(sequence, 0, index), sub(sequence, index + 1, sequence.length));
    }

    public static boolean contains(Seq sequence, Object element) {
        return sequence.find(element) >= 0;
    }

    /** KeY says nothing of the index of an element that is not there. */
    public static int indexOf(Seq sequence, Object element) {
        int index = sequence.find(element);
        if (index < 0) {
            throw Computed.UNKNOWN;
        }
        return index;
    }

    public static boolean isPermutation(Seq one, Seq other) {
        return one.length == other.length && one.counts().equals(other.counts());
    }

    /** Whether a sequence holds each of its own indices once. */
    public static boolean permutesIndices(Seq sequence) {
        Object[] indices = new Object[sequence.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = Elements.of(i);
        }
        return isPermutation(sequence, new Seq(indices));
    }

    /**
     * With its overload, this lets javac type {@code x[i]} whether {@code x} is an array or a
     * sequence. It is never run.
     */
    public static <T> T indexed(T array) {
        throw Computed.UNKNOWN;
    }

    public static Object[] indexed(Seq sequence) {
        throw Computed.UNKNOWN;
    }

    public static <T> T[] indexed(TypedSeq<T> sequence) {
        throw Computed.UNKNOWN;
    }

    /** The same for {@code x[i .. j]}. */
    public static <T> T sliced(T array) {
        throw Computed.UNKNOWN;
    }

    public static Seq[] sliced(Seq sequence) {
        throw Computed.UNKNOWN;
    }

    /** The elements in their order. The caller must not change them. */
    public Object[] elements() {
        return elements;
    }

    /** Each element once, for a quantifier. */
    public Object[] members() {
        return Snapshots.members(Arrays.asList(elements), false);
    }

    private boolean hasIndex(long index) {
        return 0 <= index && index < length;
    }

    private int find(Object element) {
        Elements.spend(length / COPIES_PER_STEP);
        for (int i = 0; i < length; i++) {
            if (Elements.same(elements[i], element)) {
                return i;
            }
        }
        return -1;
    }

    private Map<Object, Integer> counts() {
        Elements.spend(length);
        Map<Object, Integer> counts = new HashMap<>();
        for (Object element : elements) {
            Object key = Elements.key(element);
            counts.put(key, counts.getOrDefault(key, 0) + 1);
        }
        return counts;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Seq sequence) || length != sequence.length) {
            return false;
        }
        Elements.spend(length / COPIES_PER_STEP);
        for (int i = 0; i < length; i++) {
            if (!Elements.same(elements[i], sequence.elements[i])) {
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
        return Elements.listed("<", elements, ">");
    }

    /** Collects the instances of a {@code \seq_def}. */
    public static final class Builder {
        private final List<Object> elements = new ArrayList<>();

        public Builder() {}

        public void add(Object element) {
            elements.add(element);
        }

        public Seq build() {
            return holding(elements.toArray());
        }
    }
}
