import com.google.common.math.StatsAccumulator;

/**
 * A run makes as many calls on Guava's {@code StatsAccumulator} as its bytes last for. It leaves
 * out {@code addAll}, and so does jmlfuzz.
 */
public final class StatsAccumulatorHarness extends Harness {
    private static final int METHODS = 11;

    /** Keeps the JIT from leaving the calls out. */
    private static double sum;

    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(true);
        Tally.countCalls(1);
        StatsAccumulator stats = new StatsAccumulator();
        while (bytes.hasMore()) {
            Tally.countCalls(1);
            try {
                sum += call(stats, bytes);
            } catch (IllegalStateException tooFewValues) {
                sum++;
            }
        }
    }

    private static double call(StatsAccumulator stats, Bytes bytes) {
        return switch (bytes.nextByte() % METHODS) {
            case 0 -> {
                stats.add(Double.longBitsToDouble(bytes.nextLong()));
                yield 0;
            }
            case 1 -> stats.count();
            case 2 -> stats.mean();
            case 3 -> stats.sum();
            case 4 -> stats.min();
            case 5 -> stats.max();
            case 6 -> stats.populationVariance();
            case 7 -> stats.populationStandardDeviation();
            case 8 -> stats.sampleVariance();
            case 9 -> stats.sampleStandardDeviation();
            default -> stats.snapshot().count();
        };
    }
}
