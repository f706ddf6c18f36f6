/** Only some of what its methods do is the same each time. */
public class Moody {
    private static int issued;

    public final long born = System.nanoTime();
    public final int size;

    public Moody(int size) {
        this.size = size;
    }

    public static int nextTicket() {
        return ++issued;
    }

    public static String price() {
        return String.format("%.2f", 1.5);
    }

    //@ ensures \result >= 0;
    public static int magnitude(int n) {
        return n < 0 ? -n : n;
    }
}
