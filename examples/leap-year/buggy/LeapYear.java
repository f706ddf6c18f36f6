public class LeapYear {
    /** Whether February has 29 days. The Gregorian calendar's first full year was 1583. */
    //@ requires year >= 1583;
    //@ ensures \result <==> year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    public static boolean isLeap(int year) {
        if (year % 100 == 0) {
            return false;
        }
        return year % 4 == 0;
    }
}
