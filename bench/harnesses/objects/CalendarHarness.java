/** The contract of {@code Calendar}. */
public final class CalendarHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        int year = new Bytes(input).nextInt();
        Tally.count(year >= 1583);
        if (year >= 1583) {
            Tally.countCalls(1);
            boolean isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            ensure(new Calendar().isLeap(year) == isLeap);
        }
    }
}
