package jmlfuzz.export;

import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The work that a test leaves behind when it returns: its threads and its shutdown hooks. */
final class TestLeftovers {
    /**
     * Short, since a thread may never end, and each test of its class would then wait this long.
     */
    private static final long LONGEST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Queue<Thread> shutdownHooks = new ConcurrentLinkedQueue<>();
    private Set<Thread> threadsBeforeTest = Set.of();

    void addShutdownHook(Thread hook) {
        // The JDK's own hooks are subclasses of Thread from the boot loader. Running those would
        // end the JDK's services for all later tests.
        if (hook.getClass() == Thread.class || hook.getClass().getClassLoader() != null) {
            shutdownHooks.add(hook);
        }
    }

    void startTest() {
        threadsBeforeTest = Thread.getAllStackTraces().keySet();
        // Hooks that are still registered belong to classes that were loaded for earlier tests.
        for (Thread hook = shutdownHooks.poll(); hook != null; hook = shutdownHooks.poll()) {
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    /**
     * Waits for the test's threads and runs its shutdown hooks, so that their side effects are
     * blamed on this test and not on a later one.
     */
    void await() {
        awaitThreads();
        for (Thread hook = shutdownHooks.poll(); hook != null; hook = shutdownHooks.poll()) {
            if (Runtime.getRuntime().removeShutdownHook(hook)) {
                hook.start();
            }
        }
        awaitThreads();
    }

    private void awaitThreads() {
        long deadline = System.nanoTime() + LONGEST_WAIT_NANOS;
        while (isAnyThreadBusy() && System.nanoTime() < deadline) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    private boolean isAnyThreadBusy() {
        Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
        started.removeAll(threadsBeforeTest);
        return !ForkJoinPool.commonPool().isQuiescent()
                || started.stream().anyMatch(thread -> thread.getState() != Thread.State.WAITING);
    }
}
