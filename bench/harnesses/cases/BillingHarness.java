import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Billing}. */
public final class BillingHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.nextInt(), bytes.nextInt()));
    }

    @Fuzz
    public void zest(int year, int month, int day) {
        admit(check(year, month, day));
    }

    private static boolean check(int year, int month, int day) {
        if (!(1583 <= year
                && year <= 9999
                && 1 <= month
                && month <= 12
                && 1 <= day
                && day <= daysIn(year, month))) {
            return false;
        }
        int left = Billing.daysLeftInMonth(year, month, day);
        ensure(0 <= left && left <= 30);
        return true;
    }

    private static int daysIn(int year, int month) {
        if (month == 2) {
            return year % 4 == 0 && year % 100 != 0 || year % 400 == 0 ? 29 : 28;
        }
        return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
    }
}
