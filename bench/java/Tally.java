/** Counts a harness's runs, and times them from the first one so that JVM start-up is left out. */
final class Tally {
    private static long startNanos;
    private static long runs;
    private static long validRuns;

    private Tally() {}

    static void count(boolean valid) {
        if (runs++ == 0) {
            startNanos = System.nanoTime();
        }
        if (valid) {
            validRuns++;
        }
    }

    /** Prints the figures under the names that they have in jmlfuzz's summary.json. */
    static void print() {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        System.out.println(
                "{\"runs\":%s,\"valid_runs\":%s,\"seconds\":%s}"
                        .formatted(runs, validRuns, seconds));
    }
}
