/** Checks the contract of {@code LeapYear} for one argument, with as little start-up as can be. */
public final class LeapYearOnce {
    private LeapYearOnce() {}

    public static void main(String[] args) {
        int year = Integer.parseInt(args[0]);
        boolean expected = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        if (year < 1583 || LeapYear.isLeap(year) != expected) {
            throw new AssertionError("the contract does not hold");
        }
    }
}
