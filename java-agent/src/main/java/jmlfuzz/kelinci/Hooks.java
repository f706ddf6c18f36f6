package jmlfuzz.kelinci;

import java.util.function.IntBinaryOperator;

/** What instrumented code calls. */
public final class Hooks {
    /**
     * The run to which threads other than a {@link MainThread} belong. Null before the first run.
     */
    static volatile Run latest;

    /** Null unless this is a second copy of the class, which forwards to the server's. */
    private static final IntBinaryOperator HOME = Home.find();

    private Hooks() {}

    /** At the start of a basic block. */
    public static void block(int id) {
        if (HOME != null) {
            HOME.applyAsInt(Home.BLOCK, id);
            return;
        }
        Run own = ownRun();
        if (own == null) {
            // Other threads count blocks and not edges, which would depend on how they interleave.
            Run run = latest;
            if (run != null) {
                run.count(id);
            }
        } else if (own.initialisers == 0 && !own.stopping) {
            own.count(id ^ own.previousBlock);
            own.previousBlock = id >>> 1;
        }
    }

    /** At the start of a method and before a backward jump. Throws if the run must stop. */
    public static void checkpoint() {
        if (HOME != null) {
            HOME.applyAsInt(Home.CHECKPOINT, 0);
            return;
        }
        Run run = currentRun();
        if (run != null && run.stopping && run.initialisers == 0) {
            throw new Stop();
        }
    }

    /**
     * A static initialiser is not counted, since it runs only once. Nor is it stopped, which would
     * leave its class unusable.
     */
    public static void enterInitialiser() {
        addInitialisers(1);
    }

    public static void leaveInitialiser() {
        addInitialisers(-1);
    }

    /** Replaces {@code System.exit}. It ends the run and not the server. */
    public static void exit(int status) {
        if (HOME != null) {
            HOME.applyAsInt(Home.EXIT, status);
            return;
        }
        Run run = currentRun();
        if (run == null) {
            System.exit(status);
        } else {
            run.stop(status == 0 ? Status.OK : Status.CRASH);
            throw new Stop();
        }
    }

    /** Replaces {@code Runtime.exit} and {@code Runtime.halt}. */
    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    static void addInitialisers(int change) {
        if (HOME != null) {
            HOME.applyAsInt(Home.INITIALISERS, change);
            return;
        }
        Run own = ownRun();
        if (own != null) {
            own.initialisers += change;
        }
    }

    private static Run ownRun() {
        Thread thread = Thread.currentThread();
        return thread instanceof MainThread ? ((MainThread) thread).run : null;
    }

    private static Run currentRun() {
        Run own = ownRun();
        return own == null ? latest : own;
    }

    /** Unwinds a stopped run. If the program catches it, the next checkpoint throws another. */
    private static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super("the run is over", null, false, false);
        }
    }
}
