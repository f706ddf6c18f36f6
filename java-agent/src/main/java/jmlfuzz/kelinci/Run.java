package jmlfuzz.kelinci;

/**
 * One run of the program. Each has its own coverage map, so that a run which cannot be stopped does
 * not write to the map of a later one.
 */
final class Run {
    static final int MAP_SIZE = 1 << 16;

    final byte[] map = new byte[MAP_SIZE];

    /** The id of the main thread's previous block, shifted right by one as in AFL's edge hash. */
    int previousBlock;

    /** How many static initialisers the main thread is in. */
    volatile int initialisers;

    /** Null until the outcome is settled. */
    volatile Status status;

    /** Set when the program must unwind. */
    volatile boolean stopping;

    /**
     * Sets the status unless it is set already, and tells whether it did. So an exception that is
     * thrown while a stopped run unwinds is no crash.
     */
    synchronized boolean settle(Status outcome) {
        if (status != null) {
            return false;
        }
        status = outcome;
        return true;
    }

    void stop(Status outcome) {
        if (settle(outcome)) {
            stopping = true;
        }
    }

    /** A count stays at 255, since wrapping to 0 would hide the entry. */
    void count(int index) {
        if (map[index] != -1) {
            map[index]++;
        }
    }
}
