public class Bill {
    /** What each guest pays, when the children eat free. */
    public static int share(int cents, int guests, int children) {
        return cents / (guests - children);
    }
}
