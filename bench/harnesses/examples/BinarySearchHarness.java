import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code BinarySearch}. */
public final class BinarySearchHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.lastInts()));
    }

    @Fuzz
    public void zest(int key, int[] sorted) {
        admit(check(key, sorted));
    }

    private static boolean check(int key, int[] sorted) {
        if (!(isSorted(sorted))) {
            return false;
        }
        int index = BinarySearch.indexOf(sorted, key);
        ensure(-1 <= index && index < sorted.length);
        ensure(index >= 0 ? sorted[index] == key : !contains(sorted, key));
        return true;
    }
}
