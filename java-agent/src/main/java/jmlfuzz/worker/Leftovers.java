package jmlfuzz.worker;

import java.util.concurrent.ForkJoinWorkerThread;

/**
 * The threads that the program leaves running. Java cannot end them, so the JVM is replaced before
 * they starve the search or use up the machine's threads.
 */
final class Leftovers {
    private static final int MOST_THREADS = 1000;
    private static final int MOST_NEW_IN_A_BATCH = 64;

    /** A pool may be busy for a moment after the call that used it. */
    private static final int BATCHES_TO_BE_SURE = 3;

    /**
     * Fewer busy threads than this may be the program's own service threads, which a new JVM would
     * only start again.
     */
    private static final int MANY_BUSY = 8;

    private static final long NANOS_WITH_FEW_BUSY = 10_000_000_000L;

    private final long started = System.nanoTime();
    private final int own = Thread.activeCount();

    /** A driver's threads may be waiting at a socket, which looks the same as being busy. */
    private final boolean mindsBusy;

    private int afterLastBatch = own;
    private int busyBatches;

    Leftovers(boolean mindsBusy) {
        this.mindsBusy = mindsBusy;
    }

    boolean areGrowing() {
        return Thread.activeCount() > afterLastBatch + MOST_NEW_IN_A_BATCH;
    }

    /** After each batch. */
    boolean haveWornOutTheJvm() {
        afterLastBatch = Thread.activeCount();
        int busy = mindsBusy && afterLastBatch > own ? countBusy() : 0;
        busyBatches = busy > 0 ? busyBatches + 1 : 0;
        boolean isOld = System.nanoTime() - started > NANOS_WITH_FEW_BUSY;
        return afterLastBatch > MOST_THREADS
                || (busyBatches >= BATCHES_TO_BE_SURE && (busy >= MANY_BUSY || isOld));
    }

    private int countBusy() {
        Thread[] threads = new Thread[afterLastBatch];
        int busy = 0;
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            Thread thread = threads[i];
            boolean isPrograms =
                    !(thread instanceof WorkerMain || thread instanceof ForkJoinWorkerThread)
                            && !thread.getName().equals("DestroyJavaVM");
            busy += isPrograms && thread.getState() == Thread.State.RUNNABLE ? 1 : 0;
        }
        return busy;
    }
}
