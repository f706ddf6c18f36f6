import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Index}. */
public final class IndexHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.lastInts()));
    }

    @Fuzz
    public void zest(int wanted, int[] ids) {
        admit(check(wanted, ids));
    }

    private static boolean check(int wanted, int[] ids) {
        if (!(32 <= ids.length && rises(ids))) {
            return false;
        }
        ensure(Index.holds(ids, wanted) == contains(ids, wanted));
        return true;
    }

    private static boolean rises(int[] values) {
        for (int i = 1; i < values.length; i++) {
            if (values[i - 1] >= values[i]) {
                return false;
            }
        }
        return true;
    }
}
