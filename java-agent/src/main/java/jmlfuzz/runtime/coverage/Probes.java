package jmlfuzz.runtime.coverage;

import java.util.Arrays;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.Words;

/**
 * The coverage counters. A counter is added to a list at its first hit, so that ending a run takes
 * time only for the counters that the run has hit.
 */
public final class Probes {
    private static final int[] HITS = new int[Startup.allCounters()];

    /**
     * The counters that this run has hit. The length is a power of two, so that a mask keeps the
     * index in bounds even if the program's own threads race on it.
     */
    private static final int[] TOUCHED = new int[2 * Integer.highestOneBit(HITS.length | 1)];

    private static int touched;

    /** False while a specification is evaluated or a class initialises. */
    public static boolean recording;

    private static final int[] BUCKETS = new int[129];

    static {
        int bucket = 1;
        for (int least : new int[] {0, 2, 3, 4, 8, 16, 32, 128}) {
            Arrays.fill(BUCKETS, least, BUCKETS.length, bucket);
            bucket <<= 1;
        }
    }

    private Probes() {}

    public static void hit(int counter) {
        if (recording) {
            count(counter);
        }
    }

    /** Like {@link #hit}, though nothing else is being recorded. */
    public static void count(int counter) {
        if (HITS[counter]++ == 0) {
            TOUCHED[touched++ & (TOUCHED.length - 1)] = counter;
        }
    }

    /** How many counters this run has hit so far. */
    static int touchedCount() {
        return Math.min(touched, TOUCHED.length);
    }

    static int touchedCounter(int index) {
        return TOUCHED[index];
    }

    static int hits(int counter) {
        return HITS[counter];
    }

    /**
     * Hits one of the program's last counters, which are reserved for {@link Forks} and {@link
     * Divergence}. Those run after the calls, when recording is off.
     */
    static void hitFromEnd(int distance) {
        count(Startup.counters - 1 - distance);
    }

    /** Before a jump on {@code ==} or {@code !=}. Its two counters are for equal and unequal. */
    public static void equality(int a, int b, int counter) {
        Comparisons.integers(a, b, counter);
        hit(a == b ? counter : counter + 1);
    }

    /**
     * Before a jump on {@code <}, {@code >} and so on. Its three counters are for less, equal and
     * greater: only equal operands tell {@code <} from {@code <=}.
     */
    public static void order(int a, int b, int counter) {
        Comparisons.integers(a, b, counter + 1);
        hit(counter + 1 + Integer.compare(a, b));
    }

    /** Before a jump that compares references. Its two counters are for same and different. */
    public static void identity(Object a, Object b, int counter) {
        hit(a == b ? counter : counter + 1);
    }

    /** Ends a run and forgets its hits. */
    public static void discard() {
        for (int i = touchedCount() - 1; i >= 0; i--) {
            HITS[TOUCHED[i]] = 0;
        }
        touched = 0;
    }

    /**
     * Ends a run, adds the <em>features</em> that no earlier run had, and marks them as seen. A
     * feature is an entry of the coverage map and a {@link #bucket}. Each counter has a second
     * entry for runs that threw or failed, so that a run which then gets through still counts as
     * new.
     */
    public static void collectNew(Words features, boolean threwOrFailed) {
        for (int i = touchedCount() - 1; i >= 0; i--) {
            int counter = TOUCHED[i];
            int bucket = bucket(HITS[counter]);
            HITS[counter] = 0;
            int entry = 2 * counter + (threwOrFailed ? 1 : 0);
            if ((Shared.seen(entry) & bucket) == 0) {
                mark(features, entry, bucket);
            }
        }
        touched = 0;
    }

    /**
     * Like {@link #collectNew}, for the counters alone that no such run has hit, however often. A
     * run that threw or failed must be the first of any kind.
     */
    public static void collectUnreached(Words features, boolean threwOrFailed) {
        for (int i = touchedCount() - 1; i >= 0; i--) {
            int counter = TOUCHED[i];
            int entry = 2 * counter + (threwOrFailed ? 1 : 0);
            if ((Shared.seen(2 * counter) | Shared.seen(entry)) == 0) {
                mark(features, entry, bucket(HITS[counter]));
            }
            HITS[counter] = 0;
        }
        touched = 0;
    }

    /** Ends a run and adds all its features, new or not, as if it had neither thrown nor failed. */
    public static void collectAll(Words features) {
        for (int i = touchedCount() - 1; i >= 0; i--) {
            features.add(feature(2 * TOUCHED[i], bucket(HITS[TOUCHED[i]])));
        }
        discard();
    }

    /** Undoes what {@link #collectNew} has marked as seen. */
    public static void unmark(Words features) {
        for (int i = 0; i < features.size(); i++) {
            int entry = (int) (features.get(i) >> Byte.SIZE);
            Shared.setSeen(entry, Shared.seen(entry) & ~(int) features.get(i));
        }
    }

    static boolean wasEverHit(int counter) {
        return counter >= HITS.length
                || (Shared.seen(2 * counter) | Shared.seen(2 * counter + 1)) != 0;
    }

    private static void mark(Words features, int entry, int bucket) {
        Shared.setSeen(entry, Shared.seen(entry) | bucket);
        features.add(feature(entry, bucket));
    }

    private static long feature(int entry, int bucket) {
        return (long) entry << Byte.SIZE | bucket;
    }

    /** AFL's buckets of hit counts, one bit each: 1, 2, 3, 4-7, 8-15, 16-31, 32-127, more. */
    static int bucket(int hits) {
        // A table and not a chain of tests, whose branches the processor could not predict.
        return BUCKETS[Math.min(hits & Integer.MAX_VALUE, BUCKETS.length - 1)];
    }
}
