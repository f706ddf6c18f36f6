package jmlfuzz.export;

import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What a test leaves to be done after it has returned: by its threads, and when the JVM ends. */
final class Aftermath {
    /** A thread may work or sleep for ever, and each test of its class would wait this long. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Queue<Thread> shutdownHooks = new ConcurrentLinkedQueue<>();
    private Set<Thread> earlier = Set.of();

    void addShutdownHook(Thread hook) {
        // The JDK's own hooks have classes of their own, and would end its services for good.
        if (hook.getClass() == Thread.class || hook.getClass().getClassLoader() != null) {
            shutdownHooks.add(hook);
        }
    }

    void startTest() {
        earlier = Thread.getAllStackTraces().keySet();
        // These belong to classes that were loaded for other tests.
        for (Thread hook = shutdownHooks.poll(); hook != null; hook = shutdownHooks.poll()) {
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    /** Lets it happen now, so that it is put down to the right test. */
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
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        while (isAnyAtWork() && System.nanoTime() < deadline) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    private boolean isAnyAtWork() {
        Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
        started.removeAll(earlier);
        return !ForkJoinPool.commonPool().isQuiescent()
                || started.stream().anyMatch(thread -> thread.getState() != Thread.State.WAITING);
    }
}
