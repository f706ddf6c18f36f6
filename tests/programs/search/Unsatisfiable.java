public class Unsatisfiable {
    //@ requires other > 0;
    //@ requires low > high;
    //@ requires high - low > 5;
    public static void crossed(int low, int high, int other) {}

    //@ requires x + 1 < x;
    public static void wrapping(int x) {}

    /*@ requires x > 0;
      @ also
      @ requires x % 2 == 0 && (x & 1) == 1;
      @*/
    public static void oneCase(int x) {}

    //@ requires values.length == 5000;
    public static void tooLong(int[] values) {}

    //@ requires values.length > 0 && (\sum int i; 0 <= i && i < values.length; values[i] ? 1 : 2) == 0;
    public static void emptySum(boolean[] values) {}

    //@ requires Long.hashCode(Long.reverse(x) * 0x9E3779B9L % 1000003) == -5000000;
    public static void hashed(int x) {}

    //@ requires x < x || Integer.bitCount(x) == 33;
    public static void partlyHashed(int x) {}
}
