import java.lang.invoke.VarHandle;

/** The contract of {@code Interval}. A run makes two intervals, and calls each method once. */
public final class IntervalHarness extends Harness {
    private static final VarHandle FIRST = intField(Interval.class, "first");
    private static final VarHandle LAST = intField(Interval.class, "last");

    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Interval interval = make(bytes.nextInt(), bytes.nextInt());
        Tally.count(interval != null);
        if (interval == null) {
            return;
        }
        int first = (int) FIRST.get(interval);
        int last = (int) LAST.get(interval);
        int value = bytes.nextInt();
        Tally.countCalls(2);
        ensure(interval.contains(value) == (first <= value && value <= last));
        ensure(interval.clamp(value) == (value < first ? first : value > last ? last : value));
        Interval other = make(bytes.nextInt(), bytes.nextInt());
        if (other != null) {
            Tally.countCalls(1);
            Interval span = interval.span(other);
            ensure((int) FIRST.get(span) == Math.min(first, (int) FIRST.get(other)));
            ensure((int) LAST.get(span) == Math.max(last, (int) LAST.get(other)));
        }
    }

    private static Interval make(int first, int last) {
        if (first > last) {
            return null;
        }
        Tally.countCalls(1);
        Interval interval = new Interval(first, last);
        ensure((int) FIRST.get(interval) == first && (int) LAST.get(interval) == last);
        return interval;
    }
}
