import com.google.common.cache.CacheStats;

/** A run makes two of Guava's {@code CacheStats}, and calls each method once. */
public final class CacheStatsHarness extends Harness {
    /** Keeps the JIT from leaving the calls out. */
    private static double sum;

    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(true);
        CacheStats stats = make(bytes);
        if (stats == null) {
            return;
        }
        Tally.countCalls(14);
        sum += stats.requestCount() + stats.hitCount() + stats.hitRate() + stats.missCount();
        sum += stats.missRate() + stats.loadCount() + stats.loadSuccessCount();
        sum += stats.loadExceptionCount() + stats.loadExceptionRate() + stats.totalLoadTime();
        sum += stats.averageLoadPenalty() + stats.evictionCount() + stats.hashCode();
        sum += stats.toString().length();
        CacheStats other = make(bytes);
        if (other != null) {
            Tally.countCalls(3);
            sum += stats.plus(other).equals(stats.minus(other)) ? 1 : 0;
        }
    }

    private static CacheStats make(Bytes bytes) {
        Tally.countCalls(1);
        try {
            return new CacheStats(
                    bytes.nextLong(),
                    bytes.nextLong(),
                    bytes.nextLong(),
                    bytes.nextLong(),
                    bytes.nextLong(),
                    bytes.nextLong());
        } catch (IllegalArgumentException refused) {
            return null;
        }
    }
}
