package org.sosy_lab.sv_benchmarks;

/**
 * What SV-COMP's tasks take their unknown values from. It hands out the elements of three arrays,
 * and zeros or empty strings once those are used up.
 */
public final class Verifier {
    private static int[] integers;
    private static double[] reals;
    private static String[] texts;
    private static int nextInteger;
    private static int nextReal;
    private static int nextText;
    private static boolean isRejected;

    private Verifier() {}

    public static void start(int[] newIntegers, double[] newReals, String[] newTexts) {
        integers = newIntegers;
        reals = newReals;
        texts = newTexts;
        nextInteger = 0;
        nextReal = 0;
        nextText = 0;
        isRejected = false;
    }

    /** Whether an assumption was false. The task may have caught the error that says so. */
    public static boolean isRejected() {
        return isRejected;
    }

    public static void assume(boolean holds) {
        if (!holds) {
            isRejected = true;
            throw new Error("an assumption is false");
        }
    }

    public static int nondetInt() {
        return nextInteger < integers.length ? integers[nextInteger++] : 0;
    }

    public static boolean nondetBoolean() {
        return (nondetInt() & 1) != 0;
    }

    public static byte nondetByte() {
        return (byte) nondetInt();
    }

    public static char nondetChar() {
        return (char) nondetInt();
    }

    public static short nondetShort() {
        return (short) nondetInt();
    }

    public static long nondetLong() {
        return nondetInt() + ((long) nondetInt() << Integer.SIZE);
    }

    public static double nondetDouble() {
        return nextReal < reals.length ? reals[nextReal++] : 0;
    }

    public static float nondetFloat() {
        return (float) nondetDouble();
    }

    public static String nondetString() {
        return nextText < texts.length ? texts[nextText++] : "";
    }
}
