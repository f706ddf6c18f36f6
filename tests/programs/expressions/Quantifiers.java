import java.util.Arrays;
import java.util.List;

public class Quantifiers {
    enum Day {
        MON,
        TUE,
        WED
    }

    //@ ensures \result == (\sum int i; 0 <= i < a.length; a[i]);
    public static long sum(int[] a) {
        return Arrays.stream(a).asLongStream().sum();
    }

    //@ ensures \result == (\sum int i; a.length > i && i >= 0; a[i]); // finds postcondition
    public static long sumThatWraps(long[] a) {
        return Arrays.stream(a).sum();
    }

    //@ requires 0 <= n && n <= 21;
    //@ ensures n < 21 ==> \result == (\product int i; 1 <= i <= n; i);
    //@ ensures \result == (\product int i; 0 < i && i < n + 1; i); // finds postcondition
    public static long factorial(int n) {
        return n == 0 ? 1 : n * factorial(n - 1);
    }

    //@ ensures \result[0] == (\min int i; 0 <= i < a.length; a[i]);
    //@ ensures \result[1] == (\max int i; 0 <= i < a.length; a[i]);
    public static int[] extremes(int[] a) {
        return new int[] {
            Arrays.stream(a).min().orElse(Integer.MAX_VALUE),
            Arrays.stream(a).max().orElse(Integer.MIN_VALUE)
        };
    }

    //@ requires 0 <= n <= 50;
    //@ ensures (\num_of int i, j; 0 <= i && i < j && j < n; true) == n * (n - 1) / 2;
    //@ ensures (\num_of int j, i; j < n && i < j && 0 <= i; true) == n * (n - 1) / 2;
    //@ ensures (\num_of int i; 0 <= i && i + 1 < n; true) == Math.max(n - 1, 0);
    //@ ensures (\num_of int i; -n <= 2 * i && 2 * i <= n; true) == n / 2 * 2 + 1;
    //@ ensures (\num_of int i; 1 <= i && i * i <= n; true) == (int) Math.sqrt(n);
    //@ ensures (\num_of int i; 0 <= i && n - i > 0; true) == n;
    //@ ensures (\num_of int i; 0 <= i && i < n / 2.0; true) == (n + 1) / 2;
    //@ ensures (\count long i; i == 3 || n == i || i == 3; true) == (n == 3 ? 1 : 2);
    //@ ensures (\num_of int i; 0 <= i < 2 || 60 <= i < 60 + n; true) == n + 2;
    //@ ensures (\num_of long i; Long.MAX_VALUE - n < i && i <= Long.MAX_VALUE; true) == n;
    //@ ensures (\num_of int x; List.of(n, n, 7).contains(x); true) == (n == 7 ? 1 : 2);
    //@ ensures (\exists String s; Arrays.asList("a", null, "b").contains(s); s.equals("b"));
    //@ ensures (\num_of boolean b; true; b) == 1 && (\num_of Day d; ; d != Day.MON) == 2;
    //@ ensures (\sum byte b; true; b) == -128;
    //@ ensures \forall int i; \forall int j; 0 <= i < j < n ==> i + j < 2 * n;
    //@ ensures \exists int i; 0 <= i && i <= n && i * 2 >= n;
    public static void ranges(int n) {}

    //@ ensures (\num_of char c; 'a' <= c; Character.isDigit(c) && c < 0x66A) == 10;
    //@ ensures (\forall short s; s != 12345); // finds postcondition
    private static void wholeTypes() {}

    //@ requires once == 1;
    public static void callsWholeTypes(long once) {
        wholeTypes();
    }

    //@ ensures (\exists int i; -1 <= i <= a.length; a[i] == \result) || a.length < 0; // finds undefined
    public static int undefinedUnlessDecided(int[] a) {
        return a.length == 0 ? 0 : a[0];
    }

    //@ requires a.length > 0;
    //@ ensures (\exists int i; -1 <= i <= a.length; a[i] == \result);
    //@ ensures !(\forall int i; -1 <= i <= a.length; Integer.toString(a[i]).isEmpty());
    public static int decidingInstanceWins(int[] a) {
        return a[a.length - 1];
    }

    //@ ensures (\forall int i; a != null && 0 <= i && i < a.length; a[i] == 0);
    public static void guardedRange(/*@ nullable @*/ int[] a) {
        if (a != null) {
            Arrays.fill(a, 0);
        }
    }

    //@ requires i > 0;
    //@ ensures (\forall int i; 0 <= i < 3; i < 3) && i > 0;
    public static void shadowsParameter(int i) {}

    //@ requires n == 2000000000 || n == 1;
    //@ ensures (\forall int i; 0 <= i < n; i >= 0); // notes unchecked
    //@ ensures n == 1; // finds postcondition
    public static void exhaustedClauseHidesNoOther(int n) {}
}
