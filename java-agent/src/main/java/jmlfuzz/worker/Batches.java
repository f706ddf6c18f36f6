package jmlfuzz.worker;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.DependencySteps;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.SideEffects;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Approach;
import jmlfuzz.runtime.coverage.Comparisons;
import jmlfuzz.runtime.coverage.Gap;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.coverage.Trace;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.runrac.Runrac;

/** Runs the batch in shared memory. {@code src/worker/protocol.rs} reads the reply. */
final class Batches {
    /** Only inputs that are new in some way are reported. */
    private static final int SEARCH = 0;

    /** Every input is reported, with the operands that it compared. */
    private static final int TRACE = 2;

    /** Every input is reported, with what it would add to the map, which is left as it was. */
    private static final int MEASURE = 3;

    /** Every input is reported, and runs in classes that are loaded for it alone. */
    private static final int AFRESH = 4;

    /** Like {@link #MEASURE}, for the last call of each input alone. */
    private static final int LAST_CALL = 5;

    /** State that cannot be restored is reset after so much work, some seconds' worth. */
    private static final long WORK_PER_LOADER = 1L << 31;

    private static final int WORK_PER_RUN = 100;
    private static final int STEPS_FOR_RESTORING = 1 << 24;

    /** More than once, in case the first input does not fail again in a fresh JVM. */
    private static final int REPORTS_PER_FAILURE = 3;

    /** An exception and its stack trace take about as long as this many steps. */
    private static final int STEPS_PER_THROW = 2000;

    /** The same for decoding and admitting one more call of a sequence. */
    private static final int STEPS_PER_CALL = 16;

    private static final int RUNS_PER_LOOK_AT_THREADS = 64;

    private final Runner runner;
    private final Leftovers leftovers;
    private final Words features = new Words();
    private final Map<Long, Integer> timesReported = new HashMap<>();

    /** Null unless this batch is after one comparison. */
    private Approach approach;

    private long work;
    private int validRuns;
    private long workOfLoader;

    /** The steps of looking for written state. They must not keep a batch to one input. */
    private long overhead;

    Batches(Runner runner, Leftovers leftovers) {
        this.leftovers = leftovers;
        this.runner = runner;
    }

    Reply run(Request request) throws IOException {
        int asked = request.integer();
        runner.coversOnlyLastCall = asked == LAST_CALL;
        int mode = asked == LAST_CALL ? MEASURE : asked;
        StaticState.blame(request.integer());
        int count = request.integer();
        int stepsPerRun = request.integer();
        int stepsPerBatch = request.integer();
        Shared.startBatch(request.integer());
        boolean areAlone = request.flag();
        approach = request.flag() ? new Approach(request.integer()) : null;
        boolean hasVerdicts = request.flag();

        Reply reply = new Reply();
        if (workOfLoader > WORK_PER_LOADER && StaticState.isPartial()) {
            runner.reload();
            workOfLoader = 0;
        }
        work = 0;
        overhead = 0;
        validRuns = 0;
        runner.decoder.seek(0);
        if (approach != null) {
            Comparisons.observe(approach);
        }
        boolean areLoneCalls =
                areAlone
                        && mode == SEARCH
                        && approach == null
                        && !hasVerdicts
                        && !Runrac.isPresent();
        int index = 0;
        while (index < count && work < stepsPerBatch && (index == 0 || !Shared.stopRequested())) {
            runner.externallyValidCalls = hasVerdicts ? request.integer() : Runner.NO_VERDICT;
            if (mode == AFRESH) {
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
        Shared.endBatch();
        if (StaticState.exists()) {
            // Not counted as work: every unit would seem slow for a table that it never reads.
            unobserved(StaticState::restoreAll);
        }
        // The program may have left the flag set.
        Thread.interrupted();
        workOfLoader += work + (long) WORK_PER_RUN * index;
        reply.flag(false).integer(index).integer(validRuns).word(work + overhead);
        reply.flag(StaticState.isWritten() || StaticState.isPartial());
        reply.flag(leftovers.haveWornOutTheJvm()).flag(approach != null && approach.hasArrived());
        if (approach != null && approach.hasArrived()) {
            reply.integer(approach.nearestRun());
            write(reply, approach.nearest());
        }
        return reply;
    }

    /**
     * Runs some inputs that are one call of one method. A small method takes less time than the
     * general way to it. Gives the index of the next input.
     */
    private int runLoneCalls(int first, int count, int steps, long stepsPerBatch, Reply reply) {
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
            conclude(index, SEARCH, reply);
            start = end;
        }
        decoder.seek(start);
        return index;
    }

    private void runOne(int index, int mode, int steps, Reply reply) {
        Shared.publishRunning(index);
        int length = runner.decoder.readInt();
        int end = runner.decoder.position() + length;
        if (mode == TRACE) {
            runner.trace = new Trace();
            Comparisons.observe(runner.trace);
        }
        if (Startup.explaining) {
            Steadiness.run(runner, end, steps);
        } else {
            runner.run(end, steps, mode == SEARCH);
        }
        runner.decoder.seek(end);
        conclude(index, mode, reply);
    }

    private void conclude(int index, int mode, Reply reply) {
        SideEffects.endRun();
        long spent =
                Budget.spent()
                        + DependencySteps.take()
                        + (long) STEPS_PER_THROW * runner.thrown.size()
                        + (long) STEPS_PER_CALL * Math.max(runner.made.size() - 1, 0);
        work += spent;
        validRuns += runner.valid ? 1 : 0;
        if (approach != null) {
            approach.endRun(index, runner.made.size() > 0 && !Budget.wasSpared(), spent);
        }

        features.clear();
        // A pair shares the entries of troubled runs, so that no single call hides it.
        boolean isIdlePair = runner.pair != null && !runner.pair.wasCompared;
        if ((mode == SEARCH || mode == MEASURE) && !Budget.wasSpared() && !isIdlePair) {
            Probes.collectNew(
                    features,
                    runner.pair != null
                            || !runner.thrown.isEmpty()
                            || runner.made.size() == 0
                            || !Failures.OF_RUN.isEmpty());
        } else if (mode == TRACE) {
            Probes.collectAll(features);
        } else {
            Probes.discard();
        }
        if (mode == MEASURE) {
            Probes.unmark(features);
        }
        boolean newFailure = !Failures.OF_RUN.isEmpty() && mode == SEARCH && anyNewFailure();
        if (newFailure
                || mode != SEARCH
                || features.size() > 0
                || Checks.IMPROVED_DISTANCES.size() > 0) {
            report(reply.flag(true).integer(index).word(spent));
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
            any |= times < REPORTS_PER_FAILURE || failure.kind == Failure.OUT_OF_STEPS;
        }
        return any;
    }

    private void report(Reply reply) {
        Trace trace = runner.trace;
        if (trace != null) {
            Comparisons.stopObserving();
            runner.trace = null;
        }
        write(reply, runner.made);
        reply.integer(runner.thrown.size());
        for (Runner.Thrown thrown : runner.thrown) {
            reply.integer(thrown.moment()).text(catchable(thrown.throwable()));
        }
        write(reply, features);
        write(reply, Checks.IMPROVED_DISTANCES);
        // The message of an exception is the program's code, which may add failures of its own.
        Failure[] failures = Failures.OF_RUN.toArray(new Failure[0]);
        reply.integer(failures.length);
        for (Failure failure : failures) {
            write(reply, failure);
        }
        reply.flag(trace != null);
        if (trace != null) {
            write(reply, trace.integers);
            write(reply, trace.floats);
            for (List<long[]> operands : List.of(trace.strings, trace.arrays)) {
                reply.integer(operands.size());
                for (long[] operand : operands) {
                    reply.integer(operand.length);
                    for (long element : operand) {
                        reply.word(element);
                    }
                }
            }
            reply.integer(trace.unequal.size());
            for (Gap gap : trace.unequal.values()) {
                write(reply, gap);
            }
        }
    }

    /** A class for a {@code catch} that compiles anywhere, whatever the call declares. */
    private static String catchable(Throwable thrown) {
        if (!(thrown instanceof RuntimeException || thrown instanceof Error)) {
            return thrown instanceof Exception ? "java.lang.Exception" : "java.lang.Throwable";
        }
        Class<?> type = thrown.getClass();
        while (!type.getName().startsWith("java.") || !Modifier.isPublic(type.getModifiers())) {
            type = type.getSuperclass();
        }
        return type.getCanonicalName();
    }

    private static void write(Reply reply, Failure failure) {
        reply.integer(failure.kind).integer(failure.site).integer(failure.call);
        reply.integer(failure.assumption);
        reply.flag(failure.unconfirmed).text(failure.className).integer(failure.line);
        reply.text(failure.exceptionClass()).text(failure.exceptionMessage());
        reply.integer(failure.values.size());
        for (Map.Entry<Integer, String> value : failure.values.entrySet()) {
            reply.integer(value.getKey()).text(value.getValue());
        }
    }

    private static void write(Reply reply, Gap gap) {
        reply.integer(gap.site()).word(gap.distance());
        reply.flag(gap.isFloating()).word(gap.a()).word(gap.b());
    }

    private static void write(Reply reply, Words words) {
        reply.integer(words.size());
        for (int i = 0; i < words.size(); i++) {
            reply.word(words.get(i));
        }
    }
}
