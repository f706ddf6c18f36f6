package jmlfuzz.runtime.coverage;

import jmlfuzz.runtime.contract.Checks;

/**
 * Passes the operands of comparisons to an observer: a {@link Trace} or a {@link NearestRun}. Most
 * runs have no observer, and pay for one {@code if} per comparison.
 *
 * <p>A <em>site</em> identifies a comparison. For a jump in the program it is the counter that
 * equal operands hit; in a specification it is negative.
 *
 * <p>Workers start with an option that keeps the JIT from inlining the {@code record} methods. The
 * probes that call them would otherwise grow too large to be inlined into the program.
 */
public final class Comparisons {
    /** Separates the cases of a switch on a string. */
    public static final String BETWEEN_CASES = "\uffff";

    private static boolean isObserving;
    private static Trace trace;
    private static NearestRun nearestRun;

    private Comparisons() {}

    /** Starts observing all sites. Comparisons on the program's own threads are ignored. */
    public static void observe(Trace all) {
        trace = all;
        Lookups.expectations = all.expectations;
        isObserving = true;
    }

    public static void observe(NearestRun one) {
        nearestRun = one;
        isObserving = true;
    }

    public static void stopObserving() {
        trace = null;
        Lookups.expectations = null;
        nearestRun = null;
        isObserving = false;
    }

    public static void integers(long a, long b, int site) {
        if (isObserving) {
            recordNumbers(a, b, false, site);
        }
    }

    public static void floats(double a, double b, int site) {
        if (isObserving) {
            recordNumbers(Double.doubleToRawLongBits(a), Double.doubleToRawLongBits(b), true, site);
        }
    }

    /**
     * Before {@code equals} and its like. Only strings, primitive arrays and boxes are recorded.
     */
    public static void objects(Object a, Object b, int site) {
        if (trace != null) {
            recordOthers(a, b, site);
        }
    }

    /** Before {@code Integer.compare}. */
    public static void arguments(int a, int b, int site) {
        if (trace != null) {
            recordOthers(a, b, site);
        }
    }

    /** Before a switch. Its keys come as one string constant, two chars each. */
    public static void selection(int value, String keys) {
        if (trace != null) {
            recordKeys(value, keys);
        }
    }

    /**
     * Before a switch on a string. The switch itself compares hashes, which no mutation can aim at.
     */
    public static void selection(String value, String cases) {
        if (trace != null) {
            recordCases(value, cases);
        }
    }

    /** Replaces the instruction {@code lcmp}. */
    public static int compareLongs(long a, long b, int site) {
        integers(a, b, site);
        return Long.compare(a, b);
    }

    /** Replaces {@code Long.compare}. */
    public static int longArguments(long a, long b, int site) {
        if (trace != null) {
            recordOthers(a, b, site);
        }
        return Long.compare(a, b);
    }

    /** Replaces {@code Double.compare}. */
    public static int doubleArguments(double a, double b, int site) {
        if (trace != null) {
            recordOthers(a, b, site);
        }
        return Double.compare(a, b);
    }

    /**
     * Replaces {@code dcmpl} and {@code dcmpg}. Their result for NaN is given as {@code unordered}.
     */
    public static int compareDoubles(double a, double b, int unordered, int site) {
        floats(a, b, site);
        return a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered;
    }

    /** Replaces {@code fcmpl} and {@code fcmpg}. */
    public static int compareFloats(float a, float b, int unordered, int site) {
        return compareDoubles(a, b, unordered, site);
    }

    /** Floating-point operands are the bits of doubles. */
    private static void recordNumbers(long a, long b, boolean areFloating, int site) {
        // A jump on a boolean, or on the result of lcmp or compareTo, compares -1, 0 or 1 with 0.
        // Those operands say nothing about the input.
        boolean isFlag = !areFloating && -1 <= a && a <= 1 && b == 0 && site >= 0;
        if (isFlag || !Checks.onFuzzThread()) {
            return;
        } else if (trace != null) {
            trace.numbers(a, b, areFloating, site);
        } else if (site == nearestRun.goal) {
            nearestRun.numbers(a, b, areFloating);
        }
    }

    private static void recordOthers(Object a, Object b, int site) {
        if (Checks.onFuzzThread()) {
            trace.others(a, b, site);
        }
    }

    private static void recordKeys(int value, String keys) {
        for (int i = 0; i < keys.length(); i += 2) {
            recordOthers(value, keys.charAt(i) << 16 | keys.charAt(i + 1), keys.hashCode() + i);
        }
    }

    private static void recordCases(String value, String cases) {
        for (String each : cases.split(BETWEEN_CASES)) {
            recordOthers(value, each, each.hashCode());
        }
    }
}
