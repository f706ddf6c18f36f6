package jmlfuzz.kelinci;

/** One run of the program. It owns its map, so a run that will not stop spoils no later one. */
final class Run {
    static final int MAP_SIZE = 1 << 16;

    final byte[] map = new byte[MAP_SIZE];

    /** The block that the main thread was in last, shifted as AFL does. */
    int previous;

    /** How many static initialisers the main thread is in. */
    volatile int initialisers;

    /** Null until the outcome is settled. */
    volatile Status status;

    /** Set when the program must unwind. */
    volatile boolean stopping;

    /** The first outcome counts: what is thrown while the program unwinds is no crash. */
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

    /** Stays at 255, where wrapping to 0 would hide the entry. */
    void count(int index) {
        if (map[index] != -1) {
            map[index]++;
        }
    }
}
