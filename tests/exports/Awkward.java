import java.util.Arrays;

/** Values that are easy to write wrongly, as arguments and as results. */
public class Awkward {
    //@ requires x != x;
    public static double notANumber(double x) {
        return x + 1;
    }

    //@ requires x == 0 && 1 / x < 0;
    public static float negativeZero(float x) {
        return x * 2;
    }

    //@ requires n == Long.MIN_VALUE;
    public static long least(long n) {
        return -n;
    }

    //@ requires c == 0xd800;
    public static String loneSurrogate(char c) {
        return c + "!";
    }

    //@ requires text.equals("\n");
    public static String lineFeed(String text) {
        return text + '\\' + "u000a */";
    }

    public static String longText() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 20_000; i++) {
            text.append(i * 7);
        }
        return text.toString();
    }

    public static int[] longArray() {
        int[] squares = new int[20_000];
        Arrays.setAll(squares, i -> i * i);
        return squares;
    }

    public static void hostileMessage() {
        throw new Error("*/ \n } " + '\\' + "u000a } " + '\\' + "user");
    }
}
