package jmlfuzz.worker;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.generated.worker.Mode;
import jmlfuzz.generated.worker.RunBatch;
import jmlfuzz.link.Reply;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.DependencySteps;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.SideEffects;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Comparisons;
import jmlfuzz.runtime.coverage.NearestRun;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.coverage.Trace;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.input.InputFolder;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.runrac.Runrac;
import jmlfuzz.worker.state.StaticState;

/** Runs the batch in shared memory, and picks the inputs that are worth reporting. */
final class Batches {
    /** State that cannot be restored is reset after so much work, some seconds' worth. */
    private static final long WORK_PER_LOADER = 1L << 31;

    private static final int WORK_PER_RUN = 100;
    private static final int STEPS_FOR_RESTORING = 1 << 24;

    /**
     * A failure is reported more than once, in case the first input does not fail in a fresh JVM.
     */
    private static final int REPORTS_PER_FAILURE = 3;

    /** An exception and its stack trace take about as long as this many steps. */
    private static final int STEPS_PER_THROW = 2000;

    /**
     * Decoding one more call of a sequence and checking its precondition take about this many
     * steps.
     */
    private static final int STEPS_PER_CALL = 16;

    private static final int RUNS_PER_LOOK_AT_THREADS = 64;

    private final Runner runner;
    private final Leftovers leftovers;
    private final Words features = new Words();
    private final Map<Long, Integer> timesReported = new HashMap<>();

    /**
     * Null unless this batch looks for the input that comes nearest to making two operands equal.
     */
    private NearestRun nearestRun;

    private long work;
    private int validRuns;
    private long workOfLoader;

    /**
     * The steps spent on looking for written state. They do not count against the batch's budget,
     * or a large state would end each batch after one input.
     */
    private long overhead;

    Batches(Runner runner, Leftovers leftovers) {
        this.leftovers = leftovers;
        this.runner = runner;
    }

    Reply run(RunBatch batch) throws IOException {
        runner.coversOnlyLastCall = batch.mode() == Mode.LAST_CALL;
        Mode mode = runner.coversOnlyLastCall ? Mode.MEASURE : batch.mode();
        StaticState.blame(batch.unit());
        int count = batch.inputs();
        int stepsPerRun = batch.stepsPerRun();
        int stepsPerBatch = batch.stepsPerBatch();
        Shared.startBatch(batch.bytes());
        nearestRun = batch.goal() == null ? null : new NearestRun(batch.goal());
        List<Integer> verdicts = batch.externalVerdicts();

        BatchReply reply = new BatchReply();
        if (workOfLoader > WORK_PER_LOADER && StaticState.isPartial()) {
            runner.reload();
            workOfLoader = 0;
        }
        work = 0;
        overhead = 0;
        validRuns = 0;
        runner.decoder.seek(0);
        if (nearestRun != null) {
            Comparisons.observe(nearestRun);
        }
        boolean areLoneCalls =
                batch.areLoneCalls()
                        && mode == Mode.SEARCH
                        && nearestRun == null
                        && verdicts == null
                        && !Runrac.isPresent();
        int index = 0;
        while (index < count && work < stepsPerBatch && (index == 0 || !Shared.stopRequested())) {
            runner.externallyValidCalls =
                    verdicts == null ? BatchCodes.NO_VERDICT : verdicts.get(index);
            if (mode == Mode.AFRESH) {
                runner.reload();
            }
            int next =
                    areLoneCalls
                            ? runLoneCalls(index, count, stepsPerRun, stepsPerBatch, reply)
                            : index;
            if (next == index) {
                runOne(next++, mode, stepsPerRun, reply);
            }
            index = next;
            if (index % RUNS_PER_LOOK_AT_THREADS == 0 && leftovers.areGrowing()) {
                break;
            }
        }
        Comparisons.stopObserving();
        InputFolder.discard();
        Shared.endBatch();
        if (StaticState.exists()) {
            // Not counted as work: every unit would seem slow for a table that it never reads.
            unobserved(StaticState::restoreAll);
        }
        // The program may have left the flag set.
        Thread.interrupted();
        workOfLoader += work + (long) WORK_PER_RUN * index;
        boolean hasState = StaticState.isWritten() || StaticState.isPartial();
        return reply.finish(
                index,
                validRuns,
                work + overhead,
                hasState,
                leftovers.haveWornOutTheJvm(),
                nearestRun);
    }

    /**
     * The fast path for a row of inputs that are each one call of the same method. For a small
     * method, the general path would take longer than the method itself. Gives the index of the
     * next input.
     */
    private int runLoneCalls(
            int first, int count, int steps, long stepsPerBatch, BatchReply reply) {
        Decoder decoder = runner.decoder;
        int start = decoder.position();
        int signature = decoder.intAt(start + Integer.BYTES);
        Callable callable = runner.ready(signature);
        if (callable == null) {
            return first;
        }
        Invoker invoker = callable.invoker();
        int last =
                Math.min(count, (first / RUNS_PER_LOOK_AT_THREADS + 1) * RUNS_PER_LOOK_AT_THREADS);
        int index = first;
        for (; index < last && work < stepsPerBatch && !Shared.stopRequested(); index++) {
            int end = start + Integer.BYTES + decoder.intAt(start);
            decoder.seek(start + 2 * Integer.BYTES);
            Shared.publishRunning(index);
            if (decoder.intAt(start + Integer.BYTES) != signature
                    || !runner.runAlone(callable, invoker, end, steps)) {
                break;
            }
            conclude(index, Mode.SEARCH, reply);
            start = end;
        }
        decoder.seek(start);
        return index;
    }

    private void runOne(int index, Mode mode, int steps, BatchReply reply) {
        Shared.publishRunning(index);
        int length = runner.decoder.readInt();
        int end = runner.decoder.position() + length;
        if (mode == Mode.TRACE) {
            runner.trace = new Trace();
            Comparisons.observe(runner.trace);
        }
        if (Startup.explaining) {
            Steadiness.run(runner, end, steps);
        } else {
            runner.run(end, steps, mode == Mode.SEARCH);
        }
        runner.decoder.seek(end);
        conclude(index, mode, reply);
    }

    private void conclude(int index, Mode mode, BatchReply reply) {
        SideEffects.endRun();
        long spent =
                Budget.spent()
                        + DependencySteps.take()
                        + (long) STEPS_PER_THROW * runner.thrown.size()
                        + (long) STEPS_PER_CALL * Math.max(runner.made.size() - 1, 0);
        work += spent;
        validRuns += runner.valid ? 1 : 0;
        if (nearestRun != null) {
            nearestRun.endRun(index, runner.made.size() > 0 && !Budget.wasSpared(), spent);
        }

        features.clear();
        // A pair uses the map's entries for runs that failed, so that a single call which has
        // covered
        // the same code does not hide it.
        boolean isIdlePair = runner.pair != null && !runner.pair.wasCompared;
        if ((mode == Mode.SEARCH || mode == Mode.MEASURE) && !Budget.wasSpared() && !isIdlePair) {
            Probes.collectNew(
                    features,
                    runner.pair != null
                            || !runner.thrown.isEmpty()
                            || runner.made.size() == 0
                            || !Failures.OF_RUN.isEmpty());
        } else if (mode == Mode.TRACE) {
            Probes.collectAll(features);
        } else {
            Probes.discard();
        }
        if (mode == Mode.MEASURE) {
            Probes.unmark(features);
        }
        boolean newFailure = !Failures.OF_RUN.isEmpty() && mode == Mode.SEARCH && anyNewFailure();
        if (newFailure
                || mode != Mode.SEARCH
                || features.size() > 0
                || Checks.IMPROVED_DISTANCES.size() > 0) {
            Trace trace = runner.trace;
            if (trace != null) {
                Comparisons.stopObserving();
                runner.trace = null;
            }
            reply.addOutcome(index, spent, runner, features, trace);
            // A run that did something new may have written state that no run before it had.
            overhead += StaticState.exists() ? unobserved(StaticState::restoreSmall) : 0;
        } else if (StaticState.isWritten()) {
            work += unobserved(StaticState::restoreWritten);
        }
    }

    /**
     * Restoring can run the program's {@code hashCode}, which needs a budget and is no coverage.
     */
    private static long unobserved(LongSupplier restoring) {
        Checks.startRun(STEPS_FOR_RESTORING, false);
        long steps = restoring.getAsLong();
        Checks.endCall();
        Probes.discard();
        return steps;
    }

    private boolean anyNewFailure() {
        boolean any = false;
        for (Failure failure : Failures.OF_RUN) {
            int times = timesReported.getOrDefault(failure.identity(), 0);
            if (times < REPORTS_PER_FAILURE) {
                timesReported.put(failure.identity(), times + 1);
            }
            // The Rust process keeps the simplest input for each loop, so it wants them all.
            any |= times < REPORTS_PER_FAILURE || failure.kind == FailureKind.OUT_OF_STEPS;
        }
        return any;
    }
}
