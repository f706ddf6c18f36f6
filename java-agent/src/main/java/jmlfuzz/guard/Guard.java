package jmlfuzz.guard;

import java.io.File;
import java.io.IOException;
import jmlfuzz.generated.jvm.Names;

/**
 * The agent's interface to the guard, which keeps the program from damaging the machine. In a JVM
 * that was started without {@link GuardAgent}, nothing is blocked.
 */
public final class Guard {
    /** Set by the Rust process when it starts a JVM for a driver. */
    private static final boolean RUNS_DRIVER = Boolean.getBoolean(Names.DRIVER_PROPERTY);

    private static Scratch scratch;

    private Guard() {}

    /** Is told of each side effect that is refused, on the thread that attempted it. */
    public interface Listener {
        /**
         * Returns the error that the JDK method is to throw instead of having its effect.
         *
         * @param attempt words that follow "tried to", such as "open a socket"
         */
        Error blocked(String attempt, StackTraceElement[] trace);
    }

    static void confineTo(File folder) {
        scratch = new Scratch(folder, !RUNS_DRIVER);
    }

    public static boolean isPresent() {
        return scratch != null;
    }

    /** Whether the guard is present, and the JVM runs generated calls rather than a driver. */
    public static boolean isOverGeneratedCalls() {
        return isPresent() && !RUNS_DRIVER;
    }

    /** Lets a driver use the folder of its input file as it does the scratch folder. */
    public static void admitFolderOf(File input) throws IOException {
        if (isPresent()) {
            scratch.setInputFolder(input.getCanonicalFile().getParentFile());
        }
    }

    /**
     * Starts blocking, which cannot be undone. The agent must have opened its own files and sockets
     * by now.
     */
    public static void arm(Listener listener) {
        if (isPresent()) {
            Blocker.enforce(scratch, listener);
        }
    }

    /**
     * Like {@link #arm}, with the stricter rules for tests on trial. The JVM must have been started
     * with {@code -Djmlfuzz.trial=true}.
     */
    public static void armForTrials(Auditor auditor) {
        TrialWatch.enforce(scratch, auditor);
    }

    /** Call this between two inputs, so that no run finds the files of an earlier one. */
    public static void clearScratch() {
        if (isPresent() && scratch.isUsed()) {
            scratch.clear();
        }
    }

    static boolean isInInitialiser(StackTraceElement[] trace) {
        for (StackTraceElement frame : trace) {
            // The set-up of a fuzz test counts as an initialiser too.
            if (frame.getMethodName().equals("<clinit>")
                    || frame.getClassName().equals("jmlfuzz.worker.Lifecycle")) {
                return true;
            }
        }
        return false;
    }
}
