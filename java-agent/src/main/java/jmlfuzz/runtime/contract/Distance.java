package jmlfuzz.runtime.contract;

import jmlfuzz.runtime.coverage.Comparisons;

/**
 * How far a false condition is from true. The scale is logarithmic, so that one distant instance of
 * a quantifier does not drown the others, yet fine enough to show a step of one.
 */
public final class Distance {
    /** For a condition that is just false: as far as two integers that differ by one. */
    public static final long UNIT = 1L << 38;

    /** For a condition that could not be evaluated, which is worse than any false one. */
    static final long UNDEFINED = 1L << 62;

    private static final long FARTHEST = UNDEFINED - 1;

    /** Keeps failed comparisons apart from the passed ones of their site, which are many more. */
    private static final int FAILED_SITES = 2048;

    private Distance() {}

    public static long between(long a, long b, int site) {
        return Checks.walking ? UNIT : measure(a, b, site);
    }

    private static long measure(long a, long b, int site) {
        Comparisons.integers(a, b, site - FAILED_SITES);
        return between(a, b);
    }

    public static long between(double a, double b, int site) {
        Comparisons.floats(a, b, site - FAILED_SITES);
        return between(a, b);
    }

    public static long between(long a, long b) {
        long gap = a > b ? a - b : b - a;
        return of(gap < 0 ? 0x1p64 + gap : gap);
    }

    public static long between(double a, double b) {
        double gap = Math.abs(a - b);
        return of(Double.isNaN(gap) ? Double.POSITIVE_INFINITY : gap);
    }

    public static long sum(long a, long b) {
        return Math.min(a + b, FARTHEST);
    }

    /** The bits of a positive double grow with its logarithm. */
    private static long of(double gap) {
        long aboveOne = Double.doubleToRawLongBits(1 + gap) - Double.doubleToRawLongBits(1);
        return UNIT + (aboveOne >> 16);
    }
}
