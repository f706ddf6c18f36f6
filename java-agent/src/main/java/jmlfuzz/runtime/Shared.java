package jmlfuzz.runtime;

import java.nio.ByteBuffer;
import jmlfuzz.generated.worker.CountIndex;
import jmlfuzz.generated.worker.Header;
import jmlfuzz.runtime.contract.Checks;

/**
 * The memory shared with the Rust process. Its {@code SharedMemory} lays it out. Each access is a
 * barrier to the JIT, so a run reads copies on the heap, and writes here only what is new.
 */
public final class Shared {
    private static final ByteBuffer MEMORY = Startup.memory;
    private static final int SEEN_AT = Startup.layout.seen();
    private static final int DISTANCES_AT = Startup.layout.distances();
    private static final int COUNTS_AT = Startup.layout.counts();
    private static final int BATCH_AT = Startup.layout.batch();

    public static final byte[] BATCH = new byte[MEMORY.capacity() - BATCH_AT];
    private static final byte[] SEEN = new byte[2 * Startup.allCounters()];
    private static final long[] DISTANCES = new long[(COUNTS_AT - DISTANCES_AT) / Long.BYTES];
    private static int feedbackVersion = -1;

    /** Counts are added to the memory after their batch. */
    private static final int[] PENDING = new int[(BATCH_AT - COUNTS_AT) / Long.BYTES];

    private static final Words PENDING_COUNTS = new Words();

    /** The counts of calls follow those of the conjuncts. */
    private static final int FIRST_CALL_COUNT = (Startup.layout.calls() - COUNTS_AT) / Long.BYTES;

    static {
        // Mapping this memory is a worker's last side effect, and no input can be read before it.
        SideEffects.arm();
    }

    private Shared() {}

    public static void startBatch(int length) {
        MEMORY.get(BATCH_AT, BATCH, 0, length);
        if (feedbackVersion != MEMORY.getInt(Header.FEEDBACK_VERSION)) {
            feedbackVersion = MEMORY.getInt(Header.FEEDBACK_VERSION);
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
        // The upper half of this long resets the number of calls started.
        MEMORY.putLong(Header.RUNNING, index);
    }

    /** A call counts once its precondition has held. */
    public static void publishCallsStarted(int count) {
        MEMORY.putInt(Header.CALLS_STARTED, count);
    }

    /** Tells a JVM that stalls or dies because of the guard from one that hangs or exits. */
    static void publishBlocked(boolean blocked) {
        MEMORY.putInt(Header.BLOCKED, blocked ? 1 : 0);
    }

    /**
     * After work on a dependency's class. The Rust process then asks for the class, and does not
     * hold the time against the running input.
     */
    public static void countLoading() {
        MEMORY.putInt(Header.LOADINGS, MEMORY.getInt(Header.LOADINGS) + 1);
    }

    /** After classes have been set up for the running input. That time is not held against it. */
    public static void countSetUp() {
        MEMORY.putInt(Header.SET_UPS, MEMORY.getInt(Header.SET_UPS) + 1);
        MEMORY.putInt(Header.ABANDON, -1);
    }

    public static boolean stopRequested() {
        return MEMORY.getInt(Header.STOP) != 0;
    }

    /** Whether the watchdog wants the running input given up. */
    public static boolean abandonRequested() {
        return MEMORY.getInt(Header.ABANDON) == MEMORY.getInt(Header.RUNNING);
    }

    /** The buckets of hit counts that an entry of the map has had. */
    public static int seen(int entry) {
        return SEEN[entry];
    }

    public static void setSeen(int entry, int buckets) {
        SEEN[entry] = (byte) buckets;
        MEMORY.put(SEEN_AT + entry, (byte) buckets);
    }

    public static boolean hasHeld(int conjunct) {
        return DISTANCES[conjunct] == 0;
    }

    /** Records how near a conjunct came to being true, and tells whether that is a new best. */
    public static boolean improvesDistance(int conjunct, long distance) {
        if (distance >= DISTANCES[conjunct]) {
            return false;
        }
        DISTANCES[conjunct] = distance;
        MEMORY.putLong(DISTANCES_AT + Long.BYTES * conjunct, distance);
        return true;
    }

    public static void increment(int count) {
        if (PENDING[count]++ == 0) {
            countRarely(count);
        }
    }

    public static void countCall(int callable, boolean valid) {
        countCall(callable, valid ? CountIndex.VALID_CALLS : CountIndex.INVALID_CALLS);
    }

    /** After a valid call that was ended early. */
    public static void countIfBlocked(int callable) {
        if (Checks.steering && MEMORY.getInt(Header.BLOCKED) != 0) {
            countCall(callable, CountIndex.BLOCKED_CALLS);
        }
    }

    /** After a call that was counted as valid, and whose input was rejected while it ran. */
    public static void countRejected(int callable) {
        countCall(callable, CountIndex.REJECTED_CALLS);
    }

    private static void countCall(int callable, int index) {
        increment(FIRST_CALL_COUNT + CountIndex.PER_CALLABLE * callable + index);
    }

    /** The first count goes to the memory at once, so a JVM that dies leaves no false zero. */
    private static void countRarely(int count) {
        PENDING_COUNTS.add(count);
        add(count, 1);
    }

    private static void add(int count, long times) {
        int at = COUNTS_AT + Long.BYTES * count;
        MEMORY.putLong(at, MEMORY.getLong(at) + times);
    }
}
