/** The leap year of the examples, as an instance method. */
public class Calendar {
    //@ requires year >= 1583;
    //@ ensures \result <==> year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    public boolean isLeap(int year) {
        if (year % 100 == 0) {
            return year % 400 == 0;
        }
        return year % 4 == 0;
    }
}
