package jmlfuzz.runtime;

import java.nio.ByteBuffer;

/** The memory shared with the Rust process. {@code src/worker/memory.rs} lays it out. */
public final class Shared {
    private static final int RUNNING = 0;
    private static final int STOP = 4;
    private static final int ABANDON = 8;
    private static final int CALLS_STARTED = 12;
    private static final int BLOCKED = 16;

    public static final ByteBuffer MEMORY = Startup.memory;
    public static final int BATCH = Startup.batchOffset;
    private static final int SEEN = Startup.seenOffset;
    private static final int DISTANCES = Startup.distancesOffset;
    private static final int CALLS = Startup.callsOffset;
    private static final int COUNTS = Startup.countsOffset;

    static {
        // Mapping this memory is a worker's last side effect, and no input can be read before it.
        SideEffects.arm();
    }

    private Shared() {}

    /** Names the input about to run, so that a dead or stuck JVM has a culprit. */
    public static void publishRunning(int index) {
        MEMORY.putInt(RUNNING, index);
        publishCallsStarted(0);
    }

    /** A call counts once its precondition has held. */
    public static void publishCallsStarted(int count) {
        MEMORY.putInt(CALLS_STARTED, count);
    }

    /** Tells a JVM that stalls or dies because of the guard from one that hangs or exits. */
    static void publishBlocked(boolean blocked) {
        MEMORY.putInt(BLOCKED, blocked ? 1 : 0);
    }

    public static boolean stopRequested() {
        return MEMORY.getInt(STOP) != 0;
    }

    /** Whether the watchdog wants the running input given up. */
    static boolean abandonRequested() {
        return MEMORY.getInt(ABANDON) == MEMORY.getInt(RUNNING);
    }

    /** Marks a hit-count bucket as seen, and tells whether it is new. */
    static boolean markSeen(int entry, int bucket) {
        int seen = MEMORY.get(SEEN + entry);
        if ((seen & bucket) != 0) {
            return false;
        }
        MEMORY.put(SEEN + entry, (byte) (seen | bucket));
        return true;
    }

    /** Records how near a conjunct came to being true, and tells whether that is a new best. */
    static boolean improvesDistance(int site, long distance) {
        if (distance >= MEMORY.getLong(DISTANCES + 8 * site)) {
            return false;
        }
        MEMORY.putLong(DISTANCES + 8 * site, distance);
        return true;
    }

    static void increment(int count) {
        int at = COUNTS + 8 * count;
        MEMORY.putLong(at, MEMORY.getLong(at) + 1);
    }

    public static void countCall(int callable, boolean valid) {
        int at = CALLS + 8 * callable + (valid ? 4 : 0);
        MEMORY.putInt(at, MEMORY.getInt(at) + 1);
    }
}
