import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Roads}. */
public final class RoadsHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.lastRows()));
    }

    @Fuzz
    public void zest(int[][] km) {
        admit(check(km));
    }

    private static boolean check(int[][] km) {
        if (!(5 <= km.length && hasRowsOf(km, km.length) && isTableOfDistances(km))) {
            return false;
        }
        int longest = Roads.longest(km);
        for (int distance : km[0]) {
            ensure(distance <= longest);
        }
        return true;
    }

    private static boolean isTableOfDistances(int[][] km) {
        for (int i = 0; i < km.length; i++) {
            if (km[i][i] != 0) {
                return false;
            }
            for (int j = 0; j < i; j++) {
                if (km[i][j] <= 0 || km[i][j] != km[j][i]) {
                    return false;
                }
            }
        }
        return true;
    }
}
