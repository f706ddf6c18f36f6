package jmlfuzz.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The operands that a run compared. Only traced runs log them; the others pay for one test. */
public final class Comparisons {
    /** A loop must not crowd out the comparisons after it. */
    private static final int MOST_PER_SITE = 6;

    private static final int MOST_PAIRS = 192;
    private static final int LONGEST_STRING = 256;

    /** Pairs of operands, flattened. Floating-point ones are the bits of doubles. */
    public static final Words INTEGERS = new Words();

    public static final Words FLOATS = new Words();
    public static final List<String> STRINGS = new ArrayList<>();

    private static final byte[] LOGGED_AT_SITE = new byte[4096];
    private static Thread tracing;

    private Comparisons() {}

    public static void startTracing() {
        INTEGERS.clear();
        FLOATS.clear();
        STRINGS.clear();
        Arrays.fill(LOGGED_AT_SITE, (byte) 0);
        tracing = Thread.currentThread();
    }

    public static void stopTracing() {
        tracing = null;
    }

    public static void integers(long a, long b, int site) {
        if (tracing != null) {
            logIntegers(a, b, site);
        }
    }

    public static void floats(double a, double b, int site) {
        if (tracing != null && admits(site, FLOATS.size())) {
            FLOATS.add(Double.doubleToRawLongBits(a));
            FLOATS.add(Double.doubleToRawLongBits(b));
        }
    }

    public static void strings(Object a, Object b, int site) {
        if (tracing != null
                && a instanceof String first
                && b instanceof String second
                && Math.max(first.length(), second.length()) <= LONGEST_STRING
                && admits(site, STRINGS.size())) {
            STRINGS.add(first);
            STRINGS.add(second);
        }
    }

    /** Before a switch. Its keys come as one string constant, two chars each. */
    public static void selection(int value, String keys) {
        if (tracing == Thread.currentThread()) {
            for (int i = 0; i < keys.length() && INTEGERS.size() < 2 * MOST_PAIRS; i += 2) {
                int key = keys.charAt(i) << 16 | keys.charAt(i + 1);
                logIntegers(value, key, keys.hashCode() + i);
            }
        }
    }

    /** Stands for the instruction {@code lcmp}. */
    public static int compareLongs(long a, long b, int site) {
        integers(a, b, site);
        return Long.compare(a, b);
    }

    /** Stands for {@code dcmpl} and {@code dcmpg}, which differ in their answer to NaN. */
    public static int compareDoubles(double a, double b, int unordered, int site) {
        floats(a, b, site);
        return a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered;
    }

    /** Stands for {@code fcmpl} and {@code fcmpg}. */
    public static int compareFloats(float a, float b, int unordered, int site) {
        return compareDoubles(a, b, unordered, site);
    }

    private static void logIntegers(long a, long b, int site) {
        // Booleans and the results of three-way comparisons say nothing about the input.
        boolean flagLike = -1 <= a && a <= 1 && b == 0;
        if (!flagLike && admits(site, INTEGERS.size())) {
            INTEGERS.add(a);
            INTEGERS.add(b);
        }
    }

    private static boolean admits(int site, int operandsLogged) {
        int slot = site & (LOGGED_AT_SITE.length - 1);
        if (tracing != Thread.currentThread()
                || operandsLogged >= 2 * MOST_PAIRS
                || LOGGED_AT_SITE[slot] == MOST_PER_SITE) {
            return false;
        }
        LOGGED_AT_SITE[slot]++;
        return true;
    }
}
