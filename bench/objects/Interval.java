/** The integers from one to another. It never changes, and its methods make new ones. */
public final class Interval {
    private final /*@ spec_public @*/ int first;
    private final /*@ spec_public @*/ int last;

    //@ public invariant first <= last;

    //@ requires first <= last;
    //@ ensures this.first == first && this.last == last;
    public Interval(int first, int last) {
        this.first = first;
        this.last = last;
    }

    //@ ensures \result <==> first <= value && value <= last;
    public /*@ pure @*/ boolean contains(int value) {
        return value >= first && value <= last;
    }

    //@ ensures \result == (value < first ? first : value > last ? last : value);
    public /*@ pure @*/ int clamp(int value) {
        return Math.max(first, Math.min(last, value));
    }

    //@ ensures \result.first == Math.min(first, other.first);
    //@ ensures \result.last == Math.max(last, other.last);
    public /*@ pure @*/ Interval span(Interval other) {
        int from = first < other.first ? first : other.first;
        return new Interval(from, last > other.last ? last : other.last);
    }
}
