package jmlfuzz.runtime.coverage;

import java.util.Arrays;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.Words;

/** Coverage counters. Each logs its first hit, so that a run costs only what it touched. */
public final class Probes {
    private static final int[] HITS = new int[Startup.allCounters()];

    /** A power of two: the index is masked, as the program's own threads may race on it. */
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
        if (recording && HITS[counter]++ == 0) {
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
     * One of the program's last counters, which no code has. Nothing is being recorded at that
     * time.
     */
    static void hitFromEnd(int distance) {
        recording = true;
        hit(Startup.counters - 1 - distance);
        recording = false;
    }

    /** Before a jump on equality: two counters. */
    public static void equality(int a, int b, int counter) {
        Comparisons.integers(a, b, counter);
        hit(a == b ? counter : counter + 1);
    }

    /**
     * Before a jump on order: three counters, since equal operands tell {@code <} from {@code <=}.
     */
    public static void order(int a, int b, int counter) {
        Comparisons.integers(a, b, counter + 1);
        hit(counter + 1 + Integer.compare(a, b));
    }

    /** Before a jump on references: two counters. */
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
     * Ends a run, and adds each entry of the map and bucket that no earlier run reached. Runs that
     * threw or failed have entries of their own, so that they hide no run that gets through.
     */
    public static void collectNew(Words features, boolean troubled) {
        for (int i = touchedCount() - 1; i >= 0; i--) {
            int counter = TOUCHED[i];
            int bucket = bucket(HITS[counter]);
            HITS[counter] = 0;
            int entry = 2 * counter + (troubled ? 1 : 0);
            if ((Shared.seen(entry) & bucket) == 0) {
                mark(features, entry, bucket);
            }
        }
        touched = 0;
    }

    /** Ends a run, and adds all that it reached, as if it got through. */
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

    /** AFL's classes of hit counts, one bit each: 1, 2, 3, 4-7, 8-15, 16-31, 32-127, more. */
    static int bucket(int hits) {
        // A table, since the processor cannot predict these counts.
        return BUCKETS[Math.min(hits & Integer.MAX_VALUE, BUCKETS.length - 1)];
    }
}
