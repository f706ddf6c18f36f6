package jmlfuzz.kelinci;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** Runs one input at a time, and stops a run that takes too long or whose client has gone. */
final class Runner {
    /** How often a wait is broken off to look at the clock and the client. */
    private static final long TICK_MILLIS = 10;

    /** How long a stopped run may take to unwind before its thread is abandoned. */
    private static final long GRACE_MILLIS = 500;

    private final Driver driver;
    private final long timeoutMillis;
    private final Log log;
    private final InputFile inputFile;

    /** A fair lock, so that one fast client starves no other. */
    private final Lock runLock = new ReentrantLock(true);

    private ExecutorService executor = newExecutor();
    private volatile MainThread thread;

    Runner(Driver driver, long timeoutMillis, Log log) throws SetupException {
        this.driver = driver;
        this.timeoutMillis = timeoutMillis;
        this.log = log;
        inputFile = new InputFile();
    }

    Run run(Request request, BooleanSupplier clientHasGone)
            throws IOException, InterruptedException {
        runLock.lock();
        try {
            String path = request.isPath() ? request.path() : inputFile.fill(request.payload);
            Run run = new Run();
            Hooks.latest = run;
            CountDownLatch ended = new CountDownLatch(1);
            executor.execute(() -> call(run, path, ended));
            supervise(run, ended, clientHasGone);
            log.result(run.status);
            return run;
        } finally {
            runLock.unlock();
        }
    }

    private void call(Run run, String path, CountDownLatch ended) {
        try {
            ((MainThread) Thread.currentThread()).run = run;
            Throwable thrown = driver.call(path);
            if (run.settle(thrown == null ? Status.OK : Status.CRASH) && thrown != null) {
                log.crash(thrown);
            }
        } finally {
            // With the heap full, the lines above can throw before they have set a status.
            run.settle(Status.CRASH);
            ended.countDown();
        }
    }

    private void supervise(Run run, CountDownLatch ended, BooleanSupplier clientHasGone)
            throws InterruptedException {
        long started = System.nanoTime();
        while (!ended.await(TICK_MILLIS, MILLISECONDS)) {
            boolean late = NANOSECONDS.toMillis(System.nanoTime() - started) >= timeoutMillis;
            if (late || run.stopping || clientHasGone.getAsBoolean()) {
                run.stop(Status.TIMEOUT);
                awaitUnwinding(run, ended);
                return;
            }
        }
    }

    private void awaitUnwinding(Run run, CountDownLatch ended) throws InterruptedException {
        for (long waited = 0; waited < GRACE_MILLIS; waited += TICK_MILLIS) {
            if (run.initialisers == 0) {
                thread.interrupt();
            }
            if (ended.await(TICK_MILLIS, MILLISECONDS)) {
                return;
            }
        }
        log.notice("warning: a run is stuck where it cannot be stopped; its thread is left behind");
        executor.shutdown();
        executor = newExecutor();
    }

    private ExecutorService newExecutor() {
        return Executors.newSingleThreadExecutor(
                work -> {
                    thread = new MainThread(work);
                    return thread;
                });
    }
}
