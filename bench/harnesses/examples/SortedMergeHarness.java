import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code SortedMerge}. */
public final class SortedMergeHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInts(), bytes.lastInts()));
    }

    @Fuzz
    public void zest(int[] left, int[] right) {
        admit(check(left, right));
    }

    private static boolean check(int[] left, int[] right) {
        if (!(left.length <= 100 && right.length <= 100 && isSorted(left) && isSorted(right))) {
            return false;
        }
        int[] merged = SortedMerge.merge(left, right);
        ensure(merged.length == left.length + right.length && isSorted(merged));
        for (int value : merged) {
            ensure(count(merged, value) == count(left, value) + count(right, value));
        }
        return true;
    }

    private static int count(int[] values, int wanted) {
        int count = 0;
        for (int value : values) {
            if (value == wanted) {
                count++;
            }
        }
        return count;
    }
}
