/** Counts a harness's runs, and times them from the first one so that JVM start-up is left out. */
final class Tally {
    private static final long START_NANOS = System.nanoTime();

    /** Set when timing a bug, so that the time to report the bug does not count as search. */
    private static final boolean TIMES_EACH_RUN = Boolean.getBoolean("race");

    private static long latestNanos = START_NANOS;
    private static long runs;
    private static long validRuns;
    private static long validCalls;

    private Tally() {}

    static void count(boolean valid) {
        runs++;
        validRuns += valid ? 1 : 0;
        if (TIMES_EACH_RUN) {
            latestNanos = System.nanoTime();
        }
    }

    /** For the calls of a class's methods and constructors whose preconditions hold. */
    static void countCalls(int calls) {
        validCalls += calls;
    }

    /** Prints the figures under the names that they have in jmlfuzz's summary.json. */
    static void print() {
        double seconds = ((TIMES_EACH_RUN ? latestNanos : System.nanoTime()) - START_NANOS) / 1e9;
        System.out.println();
        System.out.println(
                "{\"runs\":%s,\"valid_runs\":%s,\"valid_calls\":%s,\"seconds\":%s}"
                        .formatted(runs, validRuns, validCalls, seconds));
    }
}
