public class Average {
    /** The mean of two numbers, rounded toward zero. */
    //@ ensures \result == (a + b) / 2;
    public static int of(int a, int b) {
        long sum = (long) a + b;
        return (int) (sum / 2);
    }
}
