import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code LeapYear}. */
public final class LeapYearHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt()));
    }

    @Fuzz
    public void zest(int year) {
        admit(check(year));
    }

    private static boolean check(int year) {
        if (!(year >= 1583)) {
            return false;
        }
        ensure(LeapYear.isLeap(year) == (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)));
        return true;
    }
}
