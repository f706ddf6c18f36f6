import java.math.BigInteger;

public class Arithmetic {
    private static BigInteger big(long value) {
        return BigInteger.valueOf(value);
    }

    //@ ensures \result.equals("" + (a * b - c) + " " + (a + b + c) + " " + -a);
    public static String ring(long a, long b, long c) {
        return big(a).multiply(big(b)).subtract(big(c))
                + " "
                + big(a).add(big(b)).add(big(c))
                + " "
                + big(a).negate();
    }

    //@ requires c != 0;
    //@ ensures \result.equals(a * b / c + " " + a * b % c + " " + a / c);
    public static String division(long a, int b, long c) {
        BigInteger product = big(a).multiply(big(b));
        return product.divide(big(c)) + " " + product.remainder(big(c)) + " " + big(a).divide(big(c));
    }

    //@ requires b != 0;
    //@ ensures \result == a / b * 3 - a % b + a * a;
    public static long ints(int a, int b) {
        return (long) a / b * 3 - (long) a % b + (long) a * a;
    }

    //@ ensures \result <==> a * a * a < b * b;
    public static boolean order(int a, long b) {
        return big(a).pow(3).compareTo(big(b).pow(2)) < 0;
    }

    //@ ensures \result == (((a + b) >>> 1 ^ ~a << s | b & 0xFFFFFFFF) >> 3L);
    public static int bitsAreJavas(int a, int b, byte s) {
        return ((a + b) >>> 1 ^ ~a << s | b & 0xFFFFFFFF) >> 3L;
    }

    //@ ensures \result == (int) (a * a) + (byte) (a + 1) + (char) a + (long) (int) x;
    public static long castsAreJavas(long a, double x) {
        return (long) (int) (a * a) + (byte) (a + 1) + (char) a + (int) x;
    }

    //@ ensures \result == \java_math(a * 31 + b);
    public static int wrapsOnRequest(int a, int b) {
        return a * 31 + b;
    }

    //@ ensures \result == a * a;
    public static /*@ spec_java_math @*/ long wrapsByModifier(long a) {
        return a * a;
    }

    //@ ensures \result == a * 31 + b; // finds postcondition
    public static int wrapsByMistake(int a, int b) {
        return a * 31 + b;
    }

    //@ ensures \result == -a; // finds postcondition
    public static long negates(long a) {
        return -a;
    }

    //@ requires x == x && -1e6 < x < 1e6;
    //@ ensures \result == x * n / 2 + (n > 0 ? 1 : 0.5f);
    public static double floating(float x, int n) {
        return x * n / 2 + (n > 0 ? 1 : 0.5f);
    }

    //@ ensures \result == Math.abs(a + b); // finds undefined
    public static int argumentDoesNotFit(int a, int b) {
        return Math.abs(a + b);
    }

    //@ ensures big(a + b).longValue() == \result;
    public static long argumentFitsItsParameter(int a, int b) {
        return (long) a + b;
    }

    /*@ old int sum = a + b; // notes ill-defined
      @ old \bigint square = sum * sum * sum;
      @ ensures \result == sum && (\let \bigint same = square; same == \result * \result * \result);
      @*/
    public static int oldThatDoesNotFitRejects(int a, int b) {
        return Math.addExact(a, b);
    }

    //@ ensures \result == 10 / a; // finds undefined
    public static int dividesByZero(int a) {
        return a == 0 ? 0 : 10 / a;
    }

    //@ ensures (\result <=!=> (a ==> b)) && (\result <==> !(b <== a));
    public static boolean logic(boolean a, Boolean b) {
        return a && !b;
    }

    //@ ensures \result.equals("" + c + (c + 1) + (n > 0 ? c : '\''));
    public static String characters(char c, Integer n) {
        return "" + c + (c + 1) + (n > 0 ? c : '\'');
    }
}
