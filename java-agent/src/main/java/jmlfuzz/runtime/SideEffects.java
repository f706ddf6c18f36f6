package jmlfuzz.runtime;

import java.util.List;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.guard.Guard;

/**
 * Ends a run in which the guard has refused a side effect, and drops whatever failed after that.
 */
public final class SideEffects implements Guard.Listener {
    /** The run's first refused side effect, from whichever thread. */
    private static volatile Attempt attempt;

    private final Thread fuzzThread = Thread.currentThread();

    private record Attempt(Failure failure, int failuresBefore) {}

    private SideEffects() {}

    static void arm() {
        Guard.arm(new SideEffects());
    }

    public static void endRun() {
        if (attempt != null) {
            report();
        }
        Guard.clearScratch();
    }

    @Override
    public Error blocked(String what, StackTraceElement[] trace) {
        synchronized (SideEffects.class) {
            if (attempt == null) {
                Failure failure = Failure.at(FailureKind.BLOCKED, trace, 0);
                failure.message = what;
                attempt = new Attempt(failure, Failures.OF_RUN.size());
                Shared.publishBlocked(true);
            }
            Budget.aborted = true;
            if (Thread.currentThread() != fuzzThread) {
                // It may be waiting for something that this thread will now never do.
                fuzzThread.interrupt();
            }
        }
        return Abort.INSTANCE;
    }

    /** What failed after the attempt is the guard's doing, and not the program's. */
    private static synchronized void report() {
        List<Failure> failures = Failures.OF_RUN;
        failures.subList(Math.min(attempt.failuresBefore, failures.size()), failures.size())
                .clear();
        Failures.add(attempt.failure);
        Budget.aborted = true;
        attempt = null;
        Shared.publishBlocked(false);
        Thread.interrupted();
    }
}
