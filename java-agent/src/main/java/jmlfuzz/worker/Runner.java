package jmlfuzz.worker;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.CallCursor;
import jmlfuzz.runtime.Checks;
import jmlfuzz.runtime.Decoder;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Frame;
import jmlfuzz.runtime.Gate;
import jmlfuzz.runtime.Invoker;
import jmlfuzz.runtime.Probes;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Words;

/** Runs one input: each of its calls whose precondition holds. */
final class Runner {
    static final int NO_VERDICT = -1;

    /** How many calls of the next input another checker has found valid. */
    int refereedCalls = NO_VERDICT;

    final Decoder decoder;

    /** The moments of the calls that were made. */
    final Words made = new Words();

    /** The calls that ended with an exception. */
    final List<Thrown> thrown = new ArrayList<>();

    /** Whether a target was called. */
    boolean valid;

    /** Null unless the run is traced. */
    Trace trace;

    boolean coversOnlyLastCall;

    private final CallCursor cursor;
    private final Callables callables;
    private final boolean checked;
    private boolean searching;
    private int attempts;

    record Thrown(int moment, Throwable throwable) {}

    Runner(Callables callables, boolean checked) {
        this.callables = callables;
        this.checked = checked;
        decoder = new Decoder(Shared.MEMORY, callables.loader());
        cursor = new CallCursor(decoder);
    }

    /** Loads the program and its libraries anew, which resets all their static state. */
    void reload() throws IOException {
        callables.reload();
        decoder.use(callables.loader());
        Thread.currentThread().setContextClassLoader(callables.loader());
    }

    /** Runs the calls from the decoder's position up to an end. */
    void run(int end, int steps, boolean isSearch) {
        Checks.startRun(steps, isSearch);
        searching = isSearch;
        made.clear();
        if (!thrown.isEmpty()) {
            thrown.clear();
        }
        valid = false;
        cursor.start(end);
        for (attempts = 0; cursor.next(); attempts++) {
            Failures.startCall(cursor.moment());
            try {
                step();
            } catch (LinkageError unusable) {
                // The operands may have been read only in part.
                decoder.takeOperandMissing();
                Failures.add(Failure.of(unusable));
                thrown.add(new Thrown(cursor.moment(), unusable));
                return;
            }
            // Each call has at least half the budget, so many cheap calls are never taken for a
            // slow one. The other checker has judged nothing after its first invalid call.
            if (Checks.aborted(null) || Budget.spent() > steps / 2 || attempts == refereedCalls) {
                return;
            }
        }
    }

    private void step() {
        if (cursor.isHeldValue()) {
            if (cursor.hold()) {
                made.add(cursor.moment());
            }
            return;
        }
        Callable callable = callables.get(cursor.signature());
        Invoker invoker = callable.invoker();
        invoker.read(decoder);
        if (trace != null && attempts > 0 && cursor.isLast()) {
            trace.restart();
        } else if (coversOnlyLastCall && cursor.isLast()) {
            Probes.discard();
        }
        if (decoder.takeOperandMissing()) {
            skip();
        } else if (Gate.isPresent()) {
            callDriver(callable, invoker);
        } else {
            callIfValid(callable, invoker);
        }
    }

    private void callIfValid(Callable callable, Invoker invoker) {
        Checks.startAdmission();
        Frame frame = checked ? invoker.enter() : null;
        boolean admitted = frame == null || frame.validity() != Frame.NO;
        if (refereedCalls != NO_VERDICT) {
            boolean embedded = admitted;
            admitted = attempts < refereedCalls;
            Failures.compareCheckers(embedded, admitted, embedded ? 0 : frame.nearestSite());
        }
        count(callable, admitted);
        if (admitted) {
            Shared.publishCallsStarted(cursor.moment() + 1);
            call(callable, invoker, frame);
        } else {
            skip();
        }
    }

    /** Even a call that is not made may have run an initialiser, whose contracts go unchecked. */
    private void skip() {
        cursor.finish(null, false);
        Checks.endCall();
    }

    /** The driver of a JMLKelinci project asks for the precondition itself, on its way. */
    private void callDriver(Callable driver, Invoker invoker) {
        Checks.startAdmission();
        Shared.publishCallsStarted(1);
        call(driver, invoker, null);
        boolean failedOnItsWay = false;
        if (!Gate.hasPassed()) {
            // What the driver throws before that only says that it cannot decode the input.
            for (int i = Failures.OF_RUN.size() - 1; i >= 0; i--) {
                Failure failure = Failures.OF_RUN.get(i);
                if (failure.hasConsequences() && failure.kind != Failure.LINKAGE) {
                    boolean counts = !Gate.hasRefused() && !driver.owns(failure);
                    failedOnItsWay |= counts;
                    if (!counts) {
                        Failures.OF_RUN.remove(i);
                    }
                }
            }
        }
        count(driver, Gate.hasPassed());
        if (failedOnItsWay) {
            made.add(0);
        }
    }

    private void count(Callable callable, boolean isValid) {
        if (searching) {
            Shared.countCall(callable.index, isValid);
        }
        if (isValid) {
            made.add(cursor.moment());
            valid |= callable.isTarget;
        }
    }

    private void call(Callable callable, Invoker invoker, Frame frame) {
        Checks.startCall(frame);
        try {
            Object result = invoker.call();
            if (frame != null && frame.isOpen()) {
                invoker.returned(frame);
            }
            cursor.finish(result, true);
        } catch (Throwable throwable) {
            thrown.add(new Thrown(cursor.moment(), throwable));
            cursor.finish(null, false);
            judge(throwable, callable, invoker, frame);
        } finally {
            Checks.endCall();
        }
    }

    private static void judge(Throwable thrown, Callable callable, Invoker invoker, Frame frame) {
        if (Checks.aborted(thrown)) {
            return;
        }
        if (frame != null && frame.isOpen()) {
            invoker.threw(frame, thrown);
        }
        if ((frame == null || !frame.judgedException()) && !callable.allows(thrown)) {
            Failures.add(Failure.of(thrown));
        }
    }
}
