package jmlfuzz.runtime;

import jmlfuzz.runtime.coverage.Probes;

/**
 * Stands in for {@link Budget} in the code of dependencies. Their steps tell the search what an
 * input costs, but never end a run: a library may rightly work for long, and one that is unwound
 * halfway keeps its broken static state, which nothing restores.
 */
public final class DependencySteps {
    private static long spent;

    private DependencySteps() {}

    /** The steps since the last time of asking. */
    public static long take() {
        long taken = spent;
        spent = 0;
        return taken;
    }

    public static long soFar() {
        return spent;
    }

    /** At the start of a method. */
    public static void call(int counter) {
        Probes.hit(counter);
        spend(1);
    }

    /** Before a jump backwards. */
    public static void loop(int counter) {
        spend(1);
    }

    /** Before an array is created. */
    public static void allocate(int length, int elementBytes, int counter) {
        spend((long) Math.max(length, 0) * elementBytes / Budget.BYTES_PER_STEP);
    }

    /** Before an array of arrays is created. */
    public static void allocateRows(int rows, int length, int elementBytes, int counter) {
        long elements = (long) Math.max(rows, 0) * Math.max(length, 0);
        allocate((int) Math.min(elements, Integer.MAX_VALUE), elementBytes, counter);
    }

    /** After strings are joined. */
    public static void joined(String text) {
        spend(text.length() / Budget.CHARS_PER_STEP);
    }

    /** What an initialiser does is not the cost of the input that happens to come first. */
    private static void spend(long steps) {
        if (Probes.recording) {
            spent += steps;
        } else {
            Budget.refuseIfBarred();
        }
    }
}
