package jmlfuzz.kelinci;

import java.util.function.IntBinaryOperator;

/** What instrumented code calls. */
public final class Hooks {
    /** The run that the program's own threads count for. Null where no server has started one. */
    static volatile Run latest;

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
            // Blocks, not edges: those would depend on how the threads interleave.
            Run run = latest;
            if (run != null) {
                run.count(id);
            }
        } else if (own.initialisers == 0 && !own.stopping) {
            own.count(id ^ own.previous);
            own.previous = id >>> 1;
        }
    }

    /** At the start of a method, and before a jump backwards. */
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

    /** An initialiser runs only once, so it is not counted; stopping it would break its class. */
    public static void enterInitialiser() {
        addInitialisers(1);
    }

    public static void leaveInitialiser() {
        addInitialisers(-1);
    }

    /** Stands for {@code System.exit}. */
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

    /** Stands for {@code Runtime.exit} and {@code Runtime.halt}. */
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

    /** Catching it does not help: the next checkpoint throws another. */
    private static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super("the run is over", null, false, false);
        }
    }
}
