package jmlfuzz.worker;

import jmlfuzz.runtime.Checks;
import jmlfuzz.runtime.Decoder;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Frame;
import jmlfuzz.runtime.Gate;
import jmlfuzz.runtime.Invoker;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Words;

/** Runs one input: each of its calls whose precondition holds. */
final class Runner {
    static final int NO_VERDICT = -1;

    /** How many calls of the next input another checker has found valid. */
    int refereedCalls = NO_VERDICT;

    final Decoder decoder = new Decoder(Shared.MEMORY);

    /** The indices of the calls that were made. */
    final Words made = new Words();

    /** Whether a target was called. */
    boolean valid;

    /** Whether a call ended with an exception. */
    boolean threw;

    private final Callables callables;
    private final boolean checked;

    Runner(Callables callables, boolean checked) {
        this.callables = callables;
        this.checked = checked;
    }

    /** Runs the calls from the decoder's position up to an end. */
    void run(int end, int steps, boolean searching) {
        Checks.startRun(steps, searching);
        made.clear();
        valid = false;
        threw = false;
        for (int index = 0; decoder.position() < end && !Checks.aborted(null); index++) {
            Callable callable = callables.get(decoder.readInt());
            Failures.startCall(index);
            Invoker invoker;
            try {
                invoker = callable.invoker();
                invoker.read(decoder);
            } catch (LinkageError unusable) {
                Failures.add(Failure.of(unusable));
                threw = true;
                return;
            }
            Object result = null;
            if (!decoder.takeResultMissing()) {
                result =
                        Gate.isPresent()
                                ? callDriver(callable, invoker, searching)
                                : callIfValid(index, callable, invoker, searching);
            }
            if (decoder.position() < end) {
                decoder.setResult(index, result);
            }
        }
    }

    private Object callIfValid(int index, Callable callable, Invoker invoker, boolean searching) {
        Checks.startAdmission();
        Frame frame = checked ? invoker.enter() : null;
        boolean admitted = frame == null || frame.validity() != Frame.NO;
        if (refereedCalls != NO_VERDICT) {
            boolean embedded = admitted;
            admitted = index < refereedCalls;
            Failures.compareCheckers(embedded, admitted, embedded ? 0 : frame.nearestSite());
        }
        count(index, callable, admitted, searching);
        if (!admitted) {
            return null;
        }
        Shared.publishCallsStarted(index + 1);
        return call(callable, invoker, frame);
    }

    /** The driver of a JMLKelinci project asks for the precondition itself, on its way. */
    private Object callDriver(Callable driver, Invoker invoker, boolean searching) {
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
        count(0, driver, Gate.hasPassed(), searching);
        if (failedOnItsWay) {
            made.add(0);
        }
        return null;
    }

    private void count(int index, Callable callable, boolean isValid, boolean searching) {
        if (searching) {
            Shared.countCall(callable.index, isValid);
        }
        if (isValid) {
            made.add(index);
            valid |= callable.isTarget;
        }
    }

    private Object call(Callable callable, Invoker invoker, Frame frame) {
        Checks.startCall(frame);
        try {
            Object result = invoker.call();
            if (frame != null && frame.isOpen()) {
                invoker.returned(frame);
            }
            return result;
        } catch (Throwable thrown) {
            judge(thrown, callable, invoker, frame);
            return null;
        } finally {
            Checks.endCall();
        }
    }

    private void judge(Throwable thrown, Callable callable, Invoker invoker, Frame frame) {
        threw = true;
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
