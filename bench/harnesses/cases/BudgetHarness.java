import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Budget}. */
public final class BudgetHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextLong(), bytes.lastInts()));
    }

    @Fuzz
    public void zest(long total, int[] shares) {
        admit(check(total, shares));
    }

    private static boolean check(long total, int[] shares) {
        if (!(8 <= shares.length
                && areWithin(shares, 1000, Integer.MAX_VALUE)
                && total == sum(shares))) {
            return false;
        }
        ensure(Budget.unallocated(shares, total) == 0);
        return true;
    }

    private static long sum(int[] values) {
        long sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }
}
