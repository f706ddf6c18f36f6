package jmlfuzz.runtime;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.contract.Checks;

/**
 * The throwables that end the program's threads. If a call joins such a thread, the throwable
 * counts as the call's own. Any other becomes a note.
 */
public final class Threads {
    /** A program may leave threads behind that fail without end. */
    private static final int MOST_KEPT = 64;

    private static final Map<Thread, Throwable> ENDED = new IdentityHashMap<>();
    private static final List<Throwable> JOINED = new ArrayList<>();
    private static final Set<Long> NOTED = new HashSet<>();

    private static volatile boolean haveFailed;

    static {
        Thread.setDefaultUncaughtExceptionHandler(Threads::end);
    }

    private Threads() {}

    public static boolean haveFailed() {
        return haveFailed;
    }

    /** After the program has called a method named {@code join} on this object. */
    public static synchronized void joined(Object thread) {
        Throwable thrown = haveFailed ? ENDED.remove(thread) : null;
        if (thrown != null) {
            JOINED.add(thrown);
        }
    }

    /**
     * The plain classes do not tell which threads they have joined, so for them all threads count.
     */
    public static synchronized List<Throwable> take(boolean onlyJoined) {
        List<Throwable> taken = new ArrayList<>(JOINED);
        JOINED.clear();
        if (!onlyJoined) {
            taken.addAll(ENDED.values());
            ENDED.clear();
        }
        haveFailed = !ENDED.isEmpty();
        return taken;
    }

    /** At the start of a run: notes the threads of earlier runs, which no call has waited for. */
    public static synchronized void noteOthers() {
        for (Throwable thrown : take(false)) {
            Failure failure = Failure.at(FailureKind.THREAD_ENDED, thrown.getStackTrace(), 0);
            failure.thrown = thrown;
            if (Checks.steering && NOTED.add(failure.identity())) {
                Failures.add(failure);
            }
        }
    }

    private static synchronized void end(Thread thread, Throwable thrown) {
        if (thrown != Abort.INSTANCE && ENDED.size() < MOST_KEPT) {
            ENDED.put(thread, thrown);
            haveFailed = true;
        }
    }
}
