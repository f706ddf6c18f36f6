package jmlfuzz.runtime.coverage;

import jmlfuzz.runtime.contract.Checks;

/**
 * Shows the operands of comparisons to an observer. Most runs have none, and pay for one test. A
 * site is the counter of equal operands in the program's code, and negative in a specification.
 */
public final class Comparisons {
    /** Separates the cases of a switch on a string. */
    public static final String BETWEEN_CASES = "\uffff";

    /** One test tells whether a site is watched: none is, or all are, or one. */
    private static int siteMask;

    private static int watchedSite = 1;
    private static Trace trace;
    private static Approach approach;

    private Comparisons() {}

    /** Only the fuzzer's thread is observed. */
    public static void observe(Trace all) {
        trace = all;
        watchedSite = 0;
    }

    public static void observe(Approach one) {
        approach = one;
        siteMask = -1;
        watchedSite = one.goal;
    }

    public static void stopObserving() {
        trace = null;
        approach = null;
        siteMask = 0;
        watchedSite = 1;
    }

    public static void integers(long a, long b, int site) {
        if ((site & siteMask) == watchedSite) {
            showNumbers(a, b, false, site);
        }
    }

    public static void floats(double a, double b, int site) {
        if ((site & siteMask) == watchedSite) {
            showNumbers(Double.doubleToRawLongBits(a), Double.doubleToRawLongBits(b), true, site);
        }
    }

    /** Strings, arrays and boxes are of use. */
    public static void objects(Object a, Object b, int site) {
        if (trace != null) {
            showOthers(a, b, site);
        }
    }

    /** Before {@code Integer.compare} and its like. */
    public static void arguments(int a, int b, int site) {
        if (trace != null) {
            showOthers(a, b, site);
        }
    }

    /** Before a switch. Its keys come as one string constant, two chars each. */
    public static void selection(int value, String keys) {
        if (trace != null) {
            showKeys(value, keys);
        }
    }

    /** Before a switch on a string takes its hash, which no mutation can aim at. */
    public static void selection(String value, String cases) {
        if (trace != null) {
            showCases(value, cases);
        }
    }

    /** Stands for the instruction {@code lcmp}. */
    public static int compareLongs(long a, long b, int site) {
        integers(a, b, site);
        return Long.compare(a, b);
    }

    /** Stands for {@code Long.compare}. */
    public static int longArguments(long a, long b, int site) {
        if (trace != null) {
            showOthers(a, b, site);
        }
        return Long.compare(a, b);
    }

    /** Stands for {@code Double.compare}. */
    public static int doubleArguments(double a, double b, int site) {
        if (trace != null) {
            showOthers(a, b, site);
        }
        return Double.compare(a, b);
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

    /** Floating-point operands are the bits of doubles. */
    private static void showNumbers(long a, long b, boolean areFloating, int site) {
        // Booleans and the results of three-way comparisons say nothing about the input.
        boolean isFlag = !areFloating && -1 <= a && a <= 1 && b == 0 && site >= 0;
        if (isFlag || !Checks.onFuzzThread()) {
            return;
        } else if (trace != null) {
            trace.numbers(a, b, areFloating, site);
        } else {
            approach.numbers(a, b, areFloating);
        }
    }

    private static void showOthers(Object a, Object b, int site) {
        if (Checks.onFuzzThread()) {
            trace.others(a, b, site);
        }
    }

    private static void showKeys(int value, String keys) {
        for (int i = 0; i < keys.length(); i += 2) {
            showOthers(value, keys.charAt(i) << 16 | keys.charAt(i + 1), keys.hashCode() + i);
        }
    }

    private static void showCases(String value, String cases) {
        for (String each : cases.split(BETWEEN_CASES)) {
            showOthers(value, each, each.hashCode());
        }
    }
}
