package jmlfuzz.worker;

import java.util.HashMap;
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
import jmlfuzz.runtime.SideEffects;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Comparisons;
import jmlfuzz.runtime.coverage.NearestRun;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.coverage.Trace;
import jmlfuzz.runtime.input.Wishes;
import jmlfuzz.worker.state.StaticState;

/** Ends each run of a batch: adds up its work, and reports it if it is worth that. */
final class Sieve {
    private static final int STEPS_FOR_RESTORING = 1 << 24;

    /**
     * A failure is reported more than once, in case the first input does not fail in a fresh JVM.
     */
    private static final int REPORTS_PER_FAILURE = 3;

    /** A failure that was excused for its input is reported this seldom, with other inputs. */
    private static final int SAMPLING_PERIOD = 64;

    /** Of the runs that a ceiling cuts short, a batch reports only so many. */
    private static final int MOST_CUT_SHORT = 8;

    /** An exception and its stack trace take about as long as this many steps. */
    private static final int STEPS_PER_THROW = 2000;

    /**
     * Decoding one more call of a sequence and checking its precondition take about this many
     * steps.
     */
    private static final int STEPS_PER_CALL = 16;

    /** The steps of the batch so far. */
    long work;

    private final Runner runner;
    private final Words features = new Words();
    private final Map<Long, Integer> timesReported = new HashMap<>();
    private BatchReply reply;

    /**
     * Null unless this batch looks for the input that comes nearest to making two operands equal.
     */
    private NearestRun nearestRun;

    private int validRuns;
    private int cutShort;

    /**
     * The steps spent on looking for written state. They do not count against the batch's budget,
     * or a large state would end each batch after one input.
     */
    private long overhead;

    Sieve(Runner runner) {
        this.runner = runner;
    }

    void start(RunBatch batch) {
        reply = new BatchReply();
        work = 0;
        overhead = 0;
        validRuns = 0;
        cutShort = 0;
        nearestRun = batch.goal() == null ? null : new NearestRun(batch.goal());
        if (nearestRun != null) {
            Comparisons.observe(nearestRun);
        }
    }

    /** Lets each failure be reported as if it had never come. */
    void forgetFailures() {
        timesReported.clear();
    }

    Reply finish(int reached, int skipped, Leftovers leftovers) {
        if (StaticState.exists()) {
            // Not counted as work: every unit would seem slow for a table that it never reads.
            unobserved(StaticState::restoreAll);
        }
        reply.endOutcomes(reached, skipped, validRuns, work + overhead);
        boolean hasState = StaticState.isWritten() || StaticState.isPartial();
        return reply.finish(hasState, leftovers.haveWornOutTheJvm(), nearestRun);
    }

    void conclude(int index, Mode mode) {
        long spent = endRun();
        if (nearestRun != null) {
            nearestRun.endRun(index, runner.made.size() > 0 && !Budget.wasSpared(), spent);
        }
        // A pair uses the map's entries for runs that failed, so that a single call which has
        // covered the same code does not hide it.
        boolean isIdlePair = runner.pair != null && !runner.pair.wasCompared;
        if ((mode == Mode.SEARCH || mode == Mode.MEASURE) && !Budget.wasSpared() && !isIdlePair) {
            Probes.collectNew(features, runner.pair != null || hasThrownOrFailed());
        } else if (mode == Mode.TRACE) {
            Probes.collectAll(features);
        } else {
            Probes.discard();
        }
        if (mode == Mode.MEASURE) {
            Probes.unmark(features);
        }
        reportIfNew(index, mode, spent);
    }

    /** A walk's hit counts are the sums of many calls, and say nothing. */
    void concludeWalk(int index) {
        long spent = endRun();
        if (Budget.wasSpared()) {
            Probes.discard();
        } else {
            Probes.collectUnreached(features, hasThrownOrFailed());
        }
        reportIfNew(index, Mode.SEARCH, spent);
    }

    /** Gives the steps that the run has taken. */
    private long endRun() {
        SideEffects.endRun();
        long spent =
                Budget.spent()
                        + DependencySteps.take()
                        + (long) STEPS_PER_THROW * runner.thrown.size()
                        + (long) STEPS_PER_CALL * Math.max(runner.made.size() - 1, 0);
        work += spent;
        validRuns += runner.valid ? 1 : 0;
        features.clear();
        return spent;
    }

    private boolean hasThrownOrFailed() {
        return !runner.thrown.isEmpty() || runner.made.size() == 0 || !Failures.OF_RUN.isEmpty();
    }

    private void reportIfNew(int index, Mode mode, long spent) {
        boolean newFailure = !Failures.OF_RUN.isEmpty() && mode == Mode.SEARCH && anyNewFailure();
        if (newFailure
                || mode != Mode.SEARCH
                || features.size() > 0
                || !Wishes.OF_RUN.isEmpty()
                || Checks.IMPROVED_DISTANCES.size() > 0) {
            report(index, spent);
        } else if (StaticState.isWritten()) {
            work += unobserved(StaticState::restoreWritten);
        }
    }

    private void report(int index, long spent) {
        Trace trace = runner.trace;
        if (trace != null) {
            Comparisons.stopObserving();
            runner.trace = null;
        }
        reply.addOutcome(index, spent, runner, features, trace);
        Wishes.OF_RUN.clear();
        // A run that did something new may have written state that no run before it had.
        overhead += StaticState.exists() ? unobserved(StaticState::restoreSmall) : 0;
    }

    /**
     * Restoring can run the program's {@code hashCode}, which needs a budget and is no coverage.
     */
    static long unobserved(LongSupplier restoring) {
        int ceiling = Budget.ceiling;
        Budget.ceiling = BatchCodes.NO_CEILING;
        Checks.startRun(STEPS_FOR_RESTORING, false);
        long steps = restoring.getAsLong();
        Checks.endCall();
        Probes.discard();
        Budget.ceiling = ceiling;
        return steps;
    }

    private boolean anyNewFailure() {
        boolean any = false;
        boolean isCutShort = false;
        for (Failure failure : Failures.OF_RUN) {
            boolean isOutOfSteps = failure.kind == FailureKind.OUT_OF_STEPS;
            if (Budget.ceiling != BatchCodes.NO_CEILING
                    && (isOutOfSteps || failure.kind == FailureKind.CLAUSE_CUT)) {
                // That is no failure yet, and must not use up the reports of the real one.
                isCutShort = true;
                continue;
            }
            // Walks must not keep a shorter input with the same failure from being reported.
            long key = Checks.walking ? ~failure.identity() : failure.identity();
            int times = timesReported.getOrDefault(key, 0);
            if (times < REPORTS_PER_FAILURE || failure.mayBeExcused) {
                timesReported.put(key, times < SAMPLING_PERIOD ? times + 1 : REPORTS_PER_FAILURE);
            }
            any |= times == SAMPLING_PERIOD;
            // The Rust process keeps the simplest input for each loop, so it wants them all.
            any |= times < REPORTS_PER_FAILURE || isOutOfSteps;
        }
        return any || (isCutShort && cutShort++ < MOST_CUT_SHORT);
    }
}
