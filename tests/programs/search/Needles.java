public class Needles {
    //@ requires 24 <= a.length && (\forall int i; 0 < i < a.length; a[i - 1] < a[i]);
    //@ ensures a[3] != 1000; // finds postcondition
    public static void sorted(int[] a) {}

    //@ requires a.length == 5 && (\forall int i; 0 <= i < 5; 100 < a[i] < 200);
    //@ requires total == (\sum int i; 0 <= i < 5; a[i]);
    //@ ensures false; // finds postcondition
    public static void summed(int[] a, long total) {}

    //@ requires m.length >= 4 && (\forall int i; 0 <= i < m.length; m[i].length == m.length);
    //@ ensures m[1][2] == m[2][1]; // finds postcondition
    public static void square(short[][] m) {}

    //@ requires code.startsWith("ISBN-") && code.endsWith("/X");
    //@ ensures false; // finds postcondition
    public static void shaped(String code) {}

    public static void magic(long key, int salt, String word) {
        if (key - 12_345 == 0x1234_5678_9ABC_DEF0L && salt * 2 + 1 == 987_654_321) {
            switch (word) {
                case "sesame" -> throw new Error(); // finds exception
                default -> {}
            }
        }
    }

    //@ ensures !(2.718281 < x * 2 && x * 2 < 2.718282); // finds postcondition
    public static void window(double x) {}
}
