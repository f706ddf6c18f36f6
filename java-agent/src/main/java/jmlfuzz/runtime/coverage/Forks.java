package jmlfuzz.runtime.coverage;

import jmlfuzz.generated.worker.Reserved;
import jmlfuzz.runtime.Startup;

/**
 * Counts as coverage each <em>fork</em>: a jump that the two calls of a pair have taken in
 * different directions. That is where the difference between their inputs begins to matter.
 */
public final class Forks {
    /** A jump has up to three counters, with consecutive numbers. */
    private static final int WIDEST_JUMP = 3;

    /** For each counter, the hits of the first call minus those of the second. */
    private final int[] hitDifference = new int[Startup.allCounters() + WIDEST_JUMP];

    /**
     * Hit counts add up over a run. If they are {@code a} before the first call, {@code b} between
     * the calls and {@code c} in {@link #record}, the difference is {@code -a + 2b - c}.
     */
    public void beforeCall(boolean isFirst) {
        addHits(isFirst ? -1 : 2);
    }

    public void record() {
        addHits(-1);
        for (int i = Probes.touchedCount() - 1; i >= 0; i--) {
            int counter = Probes.touchedCounter(i);
            if (isFork(counter)) {
                Probes.hitFromEnd(Reserved.DIVERGENCE_COUNTERS + counter % Reserved.FORK_COUNTERS);
            }
        }
    }

    public void reset() {
        for (int i = Probes.touchedCount() - 1; i >= 0; i--) {
            hitDifference[Probes.touchedCounter(i)] = 0;
        }
    }

    /**
     * Whether the first call hit a counter more often and the second call a neighbour, or the
     * reverse. Code that only one call reaches, after a fork, has differences of one sign alone.
     */
    private boolean isFork(int counter) {
        for (int other = counter + 1; other < counter + WIDEST_JUMP; other++) {
            if ((long) hitDifference[counter] * hitDifference[other] < 0) {
                return true;
            }
        }
        return false;
    }

    private void addHits(int factor) {
        for (int i = Probes.touchedCount() - 1; i >= 0; i--) {
            int counter = Probes.touchedCounter(i);
            hitDifference[counter] += factor * Probes.hits(counter);
        }
    }
}
