import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Seating}. */
public final class SeatingHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.lastInts()));
    }

    @Fuzz
    public void zest(int[] seat) {
        admit(check(seat));
    }

    private static boolean check(int[] seat) {
        if (!(16 <= seat.length && areWithin(seat, 0, seat.length - 1) && areDistinct(seat))) {
            return false;
        }
        int[] guests = Seating.guestsBySeat(seat);
        for (int i = 0; i < seat.length; i++) {
            ensure(guests[seat[i]] == i);
        }
        return true;
    }

    private static boolean areDistinct(int[] values) {
        for (int i = 0; i < values.length; i++) {
            for (int j = 0; j < i; j++) {
                if (values[i] == values[j]) {
                    return false;
                }
            }
        }
        return true;
    }
}
