package jmlfuzz.runtime;

import java.nio.ByteBuffer;
import jmlfuzz.runtime.contract.Checks;

/**
 * The memory shared with the Rust process. {@code src/worker/memory.rs} lays it out. Each access is
 * a barrier to the JIT, so a run reads copies on the heap, and writes here only what is new.
 */
public final class Shared {
    private static final int RUNNING = 0;
    private static final int CALLS_STARTED = 4;
    private static final int STOP = 8;
    private static final int ABANDON = 12;
    private static final int BLOCKED = 16;
    private static final int FEEDBACK_VERSION = 20;
    private static final int LOADINGS = 24;
    private static final int SET_UPS = 28;

    /** What is counted of each callable. {@code src/worker/counts.rs} reads it. */
    private static final int INVALID = 0;

    private static final int VALID = 1;
    private static final int VALID_BUT_BLOCKED = 2;
    private static final int COUNTS_PER_CALLABLE = 3;

    private static final ByteBuffer MEMORY = Startup.memory;
    private static final int SEEN_AT = Startup.seenOffset;
    private static final int DISTANCES_AT = Startup.distancesOffset;
    private static final int COUNTS_AT = Startup.countsOffset;
    private static final int BATCH_AT = Startup.batchOffset;

    public static final byte[] BATCH = new byte[MEMORY.capacity() - BATCH_AT];
    private static final byte[] SEEN = new byte[2 * Startup.allCounters()];
    private static final long[] DISTANCES = new long[(COUNTS_AT - DISTANCES_AT) / Long.BYTES];
    private static int feedbackVersion = -1;

    /** Counts are added to the memory after their batch. */
    private static final int[] PENDING = new int[(BATCH_AT - COUNTS_AT) / Long.BYTES];

    private static final Words PENDING_COUNTS = new Words();

    /** The counts of calls follow those of the conjuncts. */
    private static final int FIRST_CALL_COUNT = (Startup.callsOffset - COUNTS_AT) / Long.BYTES;

    static {
        // Mapping this memory is a worker's last side effect, and no input can be read before it.
        SideEffects.arm();
    }

    private Shared() {}

    public static void startBatch(int length) {
        MEMORY.get(BATCH_AT, BATCH, 0, length);
        if (feedbackVersion != MEMORY.getInt(FEEDBACK_VERSION)) {
            feedbackVersion = MEMORY.getInt(FEEDBACK_VERSION);
            MEMORY.get(SEEN_AT, SEEN, 0, 2 * Startup.countersInUse());
            ByteBuffer distances = MEMORY.slice(DISTANCES_AT, COUNTS_AT - DISTANCES_AT);
            distances.order(MEMORY.order()).asLongBuffer().get(DISTANCES);
        }
    }

    public static void endBatch() {
        for (int i = 0; i < PENDING_COUNTS.size(); i++) {
            int count = (int) PENDING_COUNTS.get(i);
            add(count, Integer.toUnsignedLong(PENDING[count] - 1));
            PENDING[count] = 0;
        }
        PENDING_COUNTS.clear();
    }

    /** Names the input about to run, so that a dead or stuck JVM has a culprit. */
    public static void publishRunning(int index) {
        // The upper half is the number of calls started.
        MEMORY.putLong(RUNNING, index);
    }

    /** A call counts once its precondition has held. */
    public static void publishCallsStarted(int count) {
        MEMORY.putInt(CALLS_STARTED, count);
    }

    /** Tells a JVM that stalls or dies because of the guard from one that hangs or exits. */
    static void publishBlocked(boolean blocked) {
        MEMORY.putInt(BLOCKED, blocked ? 1 : 0);
    }

    /** Tells of work on a dependency's class, which is news and is not the running input's time. */
    public static void countLoading() {
        MEMORY.putInt(LOADINGS, MEMORY.getInt(LOADINGS) + 1);
    }

    /** After classes have been set up for the running input. That time is not held against it. */
    public static void countSetUp() {
        MEMORY.putInt(SET_UPS, MEMORY.getInt(SET_UPS) + 1);
        MEMORY.putInt(ABANDON, -1);
    }

    public static boolean stopRequested() {
        return MEMORY.getInt(STOP) != 0;
    }

    /** Whether the watchdog wants the running input given up. */
    static boolean abandonRequested() {
        return MEMORY.getInt(ABANDON) == MEMORY.getInt(RUNNING);
    }

    /** The buckets of hit counts that an entry of the map has had. */
    public static int seen(int entry) {
        return SEEN[entry];
    }

    public static void setSeen(int entry, int buckets) {
        SEEN[entry] = (byte) buckets;
        MEMORY.put(SEEN_AT + entry, (byte) buckets);
    }

    /** Records how near a conjunct came to being true, and tells whether that is a new best. */
    public static boolean improvesDistance(int site, long distance) {
        if (distance >= DISTANCES[site]) {
            return false;
        }
        DISTANCES[site] = distance;
        MEMORY.putLong(DISTANCES_AT + Long.BYTES * site, distance);
        return true;
    }

    public static void increment(int count) {
        if (PENDING[count]++ == 0) {
            countFirst(count);
        }
    }

    public static void countCall(int callable, boolean valid) {
        increment(FIRST_CALL_COUNT + COUNTS_PER_CALLABLE * callable + (valid ? VALID : INVALID));
    }

    /** After a valid call that was ended early. */
    public static void countIfBlocked(int callable) {
        if (Checks.steering && MEMORY.getInt(BLOCKED) != 0) {
            increment(FIRST_CALL_COUNT + COUNTS_PER_CALLABLE * callable + VALID_BUT_BLOCKED);
        }
    }

    /** At once, so that a JVM which dies in this batch does not make it look like never. */
    private static void countFirst(int count) {
        PENDING_COUNTS.add(count);
        add(count, 1);
    }

    private static void add(int count, long times) {
        int at = COUNTS_AT + Long.BYTES * count;
        MEMORY.putLong(at, MEMORY.getLong(at) + times);
    }
}
