package jmlfuzz.runtime.coverage;

import jmlfuzz.runtime.Startup;

/**
 * Counts as coverage each jump that the two calls of a pair have taken in different ways. That is
 * where their difference has begun to matter.
 */
public final class Forks {
    /**
     * They lie before those of {@link Divergence}. {@code src/project/build.rs} sets them aside.
     */
    private static final int COUNTERS = 768;

    /** The counters of one jump are neighbours, and there are up to three. */
    private static final int WIDEST_JUMP = 3;

    /** For each counter, the hits of the first call less those of the second. */
    private final int[] balance = new int[Startup.allCounters() + WIDEST_JUMP];

    public void beforeCall(boolean isFirst) {
        addHits(isFirst ? -1 : 2);
    }

    public void record() {
        addHits(-1);
        for (int i = Probes.touchedCount() - 1; i >= 0; i--) {
            int counter = Probes.touchedCounter(i);
            if (isFork(counter)) {
                Probes.hitFromEnd(Divergence.COUNTERS + counter % COUNTERS);
            }
        }
    }

    public void reset() {
        for (int i = Probes.touchedCount() - 1; i >= 0; i--) {
            balance[Probes.touchedCounter(i)] = 0;
        }
    }

    /** What only follows from a fork leans one way alone. */
    private boolean isFork(int counter) {
        for (int other = counter + 1; other < counter + WIDEST_JUMP; other++) {
            if ((long) balance[counter] * balance[other] < 0) {
                return true;
            }
        }
        return false;
    }

    private void addHits(int factor) {
        for (int i = Probes.touchedCount() - 1; i >= 0; i--) {
            int counter = Probes.touchedCounter(i);
            balance[counter] += factor * Probes.hits(counter);
        }
    }
}
