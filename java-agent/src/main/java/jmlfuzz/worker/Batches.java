package jmlfuzz.worker;

import java.io.IOException;
import java.util.List;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.Mode;
import jmlfuzz.generated.worker.RunBatch;
import jmlfuzz.instrument.contract.ArithmeticWatch;
import jmlfuzz.link.Reply;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.Overflow;
import jmlfuzz.runtime.coverage.Comparisons;
import jmlfuzz.runtime.coverage.Trace;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.input.InputFolder;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.observe.Mutants;
import jmlfuzz.runtime.provider.Provider;
import jmlfuzz.runtime.runrac.Runrac;
import jmlfuzz.worker.state.StaticState;

/** Runs the inputs of the batch in shared memory, as far as their budgets go. */
final class Batches {
    /** State that cannot be restored is reset after so much work, some seconds' worth. */
    private static final long WORK_PER_LOADER = 1L << 31;

    private static final int WORK_PER_RUN = 100;
    private static final int RUNS_PER_LOOK_AT_THREADS = 64;

    private final Runner runner;
    private final Decoder decoder;
    private final Leftovers leftovers;
    private final Sieve sieve;
    private long workOfLoader;

    private RunBatch batch;
    private Mode mode;

    /** Whether the inputs need nothing but to be run, so that the faster loops will do. */
    private boolean isPlainSearch;

    /** How many inputs were passed over, since their family had used up its allowance. */
    private int skipped;

    Batches(Runner runner, Leftovers leftovers) {
        this.leftovers = leftovers;
        this.runner = runner;
        decoder = runner.decoder;
        sieve = new Sieve(runner);
    }

    Reply run(RunBatch next) throws IOException {
        start(next);
        int index = 0;
        int nextLook = RUNS_PER_LOOK_AT_THREADS;
        while (index < batch.inputs()
                && sieve.work < batch.stepsPerBatch()
                && (index == 0 || !Shared.stopRequested())) {
            int head = decoder.intAt(decoder.position());
            if (head == BatchCodes.WALK) {
                runWalk(index++);
                nextLook = index;
            } else if (head < 0) {
                index = runFamily(index);
            } else {
                Budget.ceiling = batch.ceiling();
                index = runSome(index, Math.min(batch.inputs(), nextLook), batch.stepsPerBatch());
            }
            if (index >= nextLook) {
                nextLook = index + RUNS_PER_LOOK_AT_THREADS;
                if (leftovers.areGrowing()) {
                    break;
                }
            }
        }
        Budget.ceiling = BatchCodes.NO_CEILING;
        Comparisons.stopObserving();
        InputFolder.discard();
        Shared.endBatch();
        // The program may have left the flag set.
        Thread.interrupted();
        workOfLoader += sieve.work + (long) WORK_PER_RUN * index;
        return sieve.finish(index, skipped, leftovers);
    }

    private void start(RunBatch next) throws IOException {
        batch = next;
        runner.coversOnlyLastCall = batch.mode() == Mode.LAST_CALL;
        mode = runner.coversOnlyLastCall ? Mode.MEASURE : batch.mode();
        runner.isFinal = batch.mode() == Mode.JUDGE || runner.coversOnlyLastCall;
        Provider.isRecording = batch.mode() != Mode.SEARCH && batch.mode() != Mode.MEASURE;
        Lifecycle.leaveUnless(batch.firstCallable());
        StaticState.blame(batch.unit());
        Shared.startBatch(batch.bytes());
        if (workOfLoader > WORK_PER_LOADER && StaticState.isPartial()) {
            runner.reload(null);
            workOfLoader = 0;
        }
        isPlainSearch =
                mode == Mode.SEARCH
                        && batch.goal() == null
                        && batch.externalVerdicts() == null
                        && !Runrac.IS_PRESENT;
        runner.externallyValidCalls = BatchCodes.NO_VERDICT;
        int mutant = batch.mutant() == null ? 0 : batch.mutant() + 1;
        if (mutant != Mutants.active) {
            Mutants.active = mutant;
            sieve.forgetFailures();
        }
        skipped = 0;
        decoder.seek(0);
        sieve.start(batch);
    }

    /** Runs inputs of one length until they have used up their allowance. */
    private int runFamily(int first) throws IOException {
        int last = Math.min(batch.inputs(), first - decoder.readInt());
        int allowance = decoder.readInt();
        int stride = Integer.BYTES + decoder.intAt(decoder.position());
        int end = decoder.position() + (last - first) * stride;
        long limit = sieve.work + allowance;
        Budget.ceiling = allowance;
        int index = first;
        do {
            index = runSome(index, last, limit);
        } while (index < last && sieve.work < limit && !Shared.stopRequested());
        skipped += last - index;
        decoder.seek(end);
        return last;
    }

    private void runWalk(int index) throws IOException {
        decoder.readInt();
        Budget.ceiling = decoder.readInt();
        if (isPlainSearch) {
            int end = startInput(index);
            Checks.walking = true;
            runner.walk(end, batch.stepsPerRun());
            decoder.seek(end);
            sieve.concludeWalk(index);
            Checks.walking = false;
        } else {
            runOne(index);
        }
    }

    /** Runs at least one input. Gives the index of the next. */
    private int runSome(int first, int last, long limit) throws IOException {
        int next = isPlainSearch && batch.areLoneCalls() ? runLoneCalls(first, last, limit) : first;
        if (next == first) {
            runOne(next++);
        }
        return next;
    }

    /**
     * The fast path for a row of inputs that are each one call of the same method. For a small
     * method, the general path would take longer than the method itself. Gives the index of the
     * next input.
     */
    private int runLoneCalls(int first, int last, long limit) {
        int start = decoder.position();
        int signature = decoder.intAt(start + Integer.BYTES);
        Callable callable = runner.ready(signature);
        if (callable == null) {
            return first;
        }
        Invoker invoker = callable.invoker();
        int steps = batch.stepsPerRun();
        int index = first;
        for (; index < last && sieve.work < limit && !Shared.stopRequested(); index++) {
            int length = decoder.intAt(start);
            if (length < 0 || decoder.intAt(start + Integer.BYTES) != signature) {
                break;
            }
            int end = start + Integer.BYTES + length;
            decoder.seek(start + 2 * Integer.BYTES);
            Shared.publishRunning(index);
            if (!runner.runAlone(callable, invoker, end, steps)) {
                break;
            }
            sieve.conclude(index, Mode.SEARCH);
            start = end;
        }
        decoder.seek(start);
        return index;
    }

    private void runOne(int index) throws IOException {
        List<Integer> verdicts = batch.externalVerdicts();
        if (verdicts != null) {
            runner.externallyValidCalls = verdicts.get(index);
        }
        if (mode == Mode.AFRESH) {
            runner.reload(null);
        } else if (mode == Mode.ARITHMETIC) {
            Overflow.isOnlyWatched = true;
            runner.reload(ArithmeticWatch::rewrite);
        }
        int end = startInput(index);
        if (mode == Mode.TRACE) {
            runner.trace = new Trace();
            Comparisons.observe(runner.trace);
        }
        if (Startup.explaining) {
            Steadiness.run(runner, end, batch.stepsPerRun());
        } else {
            runner.run(end, batch.stepsPerRun(), mode == Mode.SEARCH);
        }
        decoder.seek(end);
        sieve.conclude(index, mode);
    }

    /** Gives the position at which the input ends. */
    private int startInput(int index) {
        if (runner instanceof ComparingRunner comparing) {
            comparing.isReversed = mode == Mode.AFRESH && index % 2 == 1;
        } else if (runner instanceof SamplingRunner sampling) {
            sampling.input = index;
        }
        Shared.publishRunning(index);
        int length = decoder.readInt();
        return decoder.position() + length;
    }
}
