package jmlfuzz.guard;

import java.io.File;
import java.io.IOException;

/** Keeps generated calls from damaging the machine. It is idle in a JVM without the agent. */
public final class Guard {
    /** Set by {@code src/jvm/guard.rs}. */
    private static final boolean RUNS_DRIVER = Boolean.getBoolean("jmlfuzz.driver");

    private static Scratch scratch;

    private Guard() {}

    /** Hears of each side effect that is refused, on the thread that tried it. */
    public interface Listener {
        /**
         * Gives what to throw in its place.
         *
         * @param attempt words that follow "tried to"
         */
        Error blocked(String attempt, StackTraceElement[] trace);
    }

    static void confineTo(File folder) {
        scratch = new Scratch(folder, !RUNS_DRIVER);
    }

    public static boolean isPresent() {
        return scratch != null;
    }

    /** Whether it guards generated calls, and not a driver. */
    public static boolean isOverGeneratedCalls() {
        return isPresent() && !RUNS_DRIVER;
    }

    /** Lets a driver use the folder of its input file as it does the scratch folder. */
    public static void admitFolderOf(File input) throws IOException {
        if (isPresent()) {
            scratch.annex(input.getCanonicalFile().getParentFile());
        }
    }

    /** Starts blocking, for good. The JVM's own files and sockets must be open by now. */
    public static void arm(Listener listener) {
        if (isPresent()) {
            Blocker.enforce(scratch, listener);
        }
    }

    /** The same for tests on trial, in a JVM that was started for them. */
    public static void armForTrials(Auditor auditor) {
        TrialWatch.enforce(scratch, auditor);
    }

    /** Between two inputs, so that none meets the files of another. */
    public static void clearScratch() {
        if (isPresent() && scratch.isUsed()) {
            scratch.clear();
        }
    }

    static boolean isInInitialiser(StackTraceElement[] trace) {
        for (StackTraceElement frame : trace) {
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }
}
