public class Arguments {
    //@ ensures !flag; // finds postcondition
    public static void flag(boolean flag) {}

    //@ ensures b > Byte.MIN_VALUE || s < 300; // finds postcondition
    public static void small(byte b, short s) {}

    //@ ensures c != '\n'; // finds postcondition
    public static void letter(char c) {}

    //@ ensures n > -9223372036854775808L; // finds postcondition
    public static void wide(long n) {}

    //@ ensures f == f || d != 0 || 1 / d > 0; // finds postcondition
    public static void fraction(float f, double d) {}

    //@ ensures n < 7; // finds postcondition
    public static void boxed(Integer n, Character c) {}

    //@ ensures !s.contains("\"\\\ud800"); // finds postcondition
    public static void text(String s) {}

    public static int absent(/*@ nullable @*/ String s) {
        return s.length(); // finds exception
    }

    //@ ensures a.length == 0 || a[0].length == 0 || a[0][0].length == 0 || a[0][0][0] < 5; // finds postcondition
    public static void cube(long[][][] a) {}

    //@ ensures names.length < 2; // finds postcondition
    public static void names(String... names) {
        for (String name : names) {
            name.length();
        }
    }

    //@ ensures \result == s.equals("x"); // finds postcondition
    public static boolean identity(String s) {
        return s == "x";
    }

    enum Suit {
        CLUBS,
        HEARTS,
        SPADES;

        //@ ensures this == SPADES ==> other == CLUBS; // finds postcondition
        void beats(Suit other) {}
    }

    private final int factor;

    //@ requires factor >= 3;
    public Arguments(int factor) {
        this.factor = factor;
    }

    //@ requires n >= 0;
    //@ ensures n < 2; // finds postcondition
    public long scaled(int n) {
        return (long) n * factor;
    }
}
