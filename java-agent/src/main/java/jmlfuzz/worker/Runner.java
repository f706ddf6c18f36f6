package jmlfuzz.worker;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import jmlfuzz.generated.input.LawMethod;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.DependencySteps;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Rejection;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.TestCode;
import jmlfuzz.runtime.Threads;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.Initialised;
import jmlfuzz.runtime.contract.Invariants;
import jmlfuzz.runtime.contract.Muting;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.coverage.Trace;
import jmlfuzz.runtime.input.CallCursor;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.input.InputFolder;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.input.Wishes;
import jmlfuzz.runtime.runrac.Runrac;
import jmlfuzz.runtime.stated.Laws;

/** Runs one input: each of its calls whose precondition holds. */
class Runner {

    /** The result of a call that threw, or was not made. */
    static final Object NO_RESULT = new Object();

    /** An exception takes as long as some dozen calls. */
    private static final int MOST_THROWS_IN_A_WALK = 2;

    /** After so many calls that could not be made, the rest of a walk mostly cannot either. */
    private static final int MOST_REFUSED_IN_A_ROW = 16;

    private static final int CALLS_PER_LOOK_AT_WATCHDOG = 8;

    /** How many calls of the next input another checker has found valid. */
    int externallyValidCalls = BatchCodes.NO_VERDICT;

    final Decoder decoder;

    /** The calls that were made. Each is given as a moment: its index and its repetition. */
    final Words made = new Words();

    /** The calls that ended with an exception. */
    final List<Thrown> thrown = new ArrayList<>();

    /** Whether a target was called. */
    boolean valid;

    /** Null unless the run is traced. */
    Trace trace;

    boolean coversOnlyLastCall;

    /** Whether an exception is just a result. Judging one takes its stack trace, which is slow. */
    boolean takesExceptions;

    /** Whether the run is for a finding or a test, and guides no search. */
    boolean isFinal;

    /** Null unless the input is a pair. */
    PairOfCalls pair;

    final CallCursor cursor;
    final Callables callables;
    final boolean checked;
    private final PairOfCalls pairOfCalls;
    private final Laws laws = new Laws();
    private final ForcedState forced = new ForcedState();

    /** Whether {@link #laws} knows anything of the current input. */
    private boolean hasUsedLaws;

    /** Whether the input is one call, so that {@link #cursor} is not in use. */
    private boolean isAlone;

    boolean searching;
    private int attempts;

    record Thrown(int moment, Throwable throwable) {}

    Runner(Callables callables, Decoder decoder, CallCursor cursor, boolean checked) {
        this.callables = callables;
        this.checked = checked;
        this.decoder = decoder;
        this.cursor = cursor;
        pairOfCalls = new PairOfCalls(this, cursor);
    }

    /** Loads the program anew, which resets all static state. The rewriting may be null. */
    void reload(UnaryOperator<byte[]> rewriting) throws IOException {
        callables.reload(rewriting);
        decoder.use(callables.loader());
        Thread.currentThread().setContextClassLoader(callables.loader());
    }

    /** The callable of a signature, once it has been called. Null for anything else. */
    Callable ready(int signature) {
        Callable callable = callables.get(signature);
        return callable != null && callable.isReady() && !callable.mayBreakInvariants
                ? callable
                : null;
    }

    /**
     * The fast path for an input of one call, whose signature has already been read. Tells whether
     * the call was the whole input; if not, nothing has run.
     */
    boolean runAlone(Callable callable, Invoker invoker, int end, int steps) {
        start(steps, true);
        isAlone = true;
        try {
            invoker.read(decoder);
            if (decoder.takeOperandMissing() || decoder.position() != end) {
                return false;
            }
            callAlone(callable, invoker);
        } catch (LinkageError unusable) {
            giveUp(unusable, 0);
        }
        return true;
    }

    private void callAlone(Callable callable, Invoker invoker) {
        Checks.startAdmission();
        CheckedCall checkedCall = invoker.enter();
        boolean admitted = checkedCall == null || checkedCall.validity() != CheckedCall.NO;
        Shared.countCall(callable.index, admitted);
        Wishes.settle(0, admitted);
        if (admitted) {
            made.add(0);
            valid = callable.isTarget;
            Shared.publishCallsStarted(1);
            call(callable, invoker, checkedCall, 0);
        } else {
            Checks.endCall();
        }
    }

    private void giveUp(LinkageError unusable, int moment) {
        // The operands may have been read only in part.
        decoder.takeOperandMissing();
        Failures.add(Failure.of(unusable));
        thrown.add(new Thrown(moment, unusable));
    }

    void start(int steps, boolean isSearch) {
        Checks.startRun(steps, isSearch);
        InputFolder.discard();
        made.clear();
        if (!thrown.isEmpty()) {
            thrown.clear();
        }
        valid = false;
        if (Threads.haveFailed()) {
            Threads.noteOthers();
        }
        if (pair != null) {
            pair = null;
        }
        isAlone = false;
        forced.reset();
        if (hasUsedLaws) {
            hasUsedLaws = false;
            laws.reset();
        }
    }

    /** Runs the calls from the decoder's position up to an end. */
    void run(int end, int steps, boolean isSearch) {
        start(steps, isSearch);
        searching = isSearch;
        cursor.start(end);
        for (attempts = 0; cursor.next(); attempts++) {
            if (Muting.ENABLED) {
                // Without their preconditions, the earlier calls may seem to fail.
                Failures.startIndependentCall(cursor.moment());
            } else {
                Failures.startCall(cursor.moment());
            }
            try {
                step();
            } catch (LinkageError unusable) {
                giveUp(unusable, cursor.moment());
                return;
            }
            if (Budget.aborted && Rejection.take()) {
                retract();
            }
            // No call starts once half of the budget is gone, so that many cheap calls are never
            // taken for one slow call. An external checker judges nothing after an invalid call.
            if (Checks.aborted(null)
                    || Budget.spent() > steps / 2
                    || attempts == externallyValidCalls) {
                return;
            }
        }
    }

    /**
     * Like {@link #run}, for the many calls of a walk. They end as soon as more of them would be
     * slow, or would not be judged. The calls that were made are an input like any other.
     */
    void walk(int end, int steps) {
        start(steps, true);
        searching = true;
        cursor.start(end);
        int mostSpent = Math.min(Budget.ceiling, steps) / 2;
        int refused = 0;
        while (cursor.next()) {
            int moment = cursor.moment();
            Failures.startCall(moment);
            try {
                refused = stepInWalk(moment) ? 0 : refused + 1;
            } catch (LinkageError unusable) {
                giveUp(unusable, moment);
                return;
            }
            if (Budget.aborted && Rejection.take()) {
                retract();
            }
            if (Budget.aborted
                    || refused > MOST_REFUSED_IN_A_ROW
                    || Budget.spent() + DependencySteps.soFar() > mostSpent
                    || thrown.size() == MOST_THROWS_IN_A_WALK
                    || Failures.hadConsequences()
                    || (cursor.index() % CALLS_PER_LOOK_AT_WATCHDOG == 0
                            && (Shared.stopRequested() || Shared.abandonRequested()))) {
                return;
            }
        }
    }

    /** Tells whether the step has given a value, or has returned. */
    private boolean stepInWalk(int moment) {
        if (cursor.isHeldValue()) {
            return hold();
        }
        Callable callable = callables.get(cursor.signature());
        Invoker invoker = callable.invoker();
        invoker.read(decoder);
        if (decoder.takeOperandMissing() || forced.bars(callable, decoder, cursor.index())) {
            skip();
            return false;
        }
        Object result = callIfValid(callable, invoker, moment, 0);
        cursor.finish(result == NO_RESULT ? null : result, result != NO_RESULT);
        return result != NO_RESULT;
    }

    boolean hold() {
        boolean isMade = cursor.hold();
        if (isMade) {
            made.add(cursor.moment());
        }
        return isMade;
    }

    /** Forgets the latest call, with all that seemed to go wrong in it. */
    void retract() {
        int moment = cursor.moment();
        if (made.size() > 0 && made.get(made.size() - 1) == moment) {
            made.removeLast();
            if (searching) {
                Shared.countRejected(callables.get(cursor.signature()).index);
            }
        }
        thrown.removeIf(each -> each.moment() == moment);
        Failures.OF_RUN.removeIf(failure -> failure.call == moment);
        valid = false;
    }

    private void step() {
        if (cursor.isHeldValue()) {
            hold();
            return;
        }
        Callable callable = callables.get(cursor.signature());
        Invoker invoker = callable.invoker();
        invoker.read(decoder);
        if (trace != null && attempts > 0 && cursor.isLast()) {
            trace.makeRoom();
        } else if (coversOnlyLastCall && cursor.isLast()) {
            Probes.discard();
        }
        if (Muting.ENABLED) {
            Muting.isInLastCall = cursor.isLast() || cursor.startsPair();
        }
        if (checked && forced.bars(callable, decoder, cursor.index())) {
            skip();
        } else if (cursor.startsPair() && checked) {
            pair = pairOfCalls;
            pair.run(callable, attempts);
        } else if (decoder.takeOperandMissing()) {
            skip();
        } else if (Runrac.IS_PRESENT) {
            callDriver(callable, invoker);
        } else {
            Object result = callIfValid(callable, invoker, cursor.moment(), attempts);
            cursor.finish(result == NO_RESULT ? null : result, result != NO_RESULT);
        }
    }

    /** {@code attempt} counts the calls that this input has tried before, valid or not. */
    Object callIfValid(Callable callable, Invoker invoker, int moment, int attempt) {
        return callAsItIs(callable, invoker, moment, attempt);
    }

    /** A subclass that does more for each call has this make the call itself. */
    final Object callAsItIs(Callable callable, Invoker invoker, int moment, int attempt) {
        Checks.startAdmission();
        CheckedCall checkedCall = checked ? invoker.enter() : null;
        boolean admitted = checkedCall == null || checkedCall.validity() != CheckedCall.NO;
        if (externallyValidCalls != BatchCodes.NO_VERDICT) {
            boolean embedded = admitted;
            admitted = attempt < externallyValidCalls;
            Failures.compareCheckers(
                    embedded, admitted, embedded ? 0 : checkedCall.nearestConjunct());
        }
        count(callable, admitted, moment);
        Wishes.settle(moment >> BatchCodes.REPETITION_BITS, admitted);
        if (!admitted) {
            Checks.endCall();
            return NO_RESULT;
        }
        Shared.publishCallsStarted(moment + 1);
        return call(callable, invoker, checkedCall, moment);
    }

    /** Even a call that is not made may have run an initialiser, whose contracts go unchecked. */
    private void skip() {
        cursor.finish(null, false);
        Checks.endCall();
    }

    /** The driver of a JMLKelinci project checks the precondition itself, by calling runrac. */
    private void callDriver(Callable driver, Invoker invoker) {
        Checks.startAdmission();
        Shared.publishCallsStarted(1);
        call(driver, invoker, null, 0);
        boolean failedOnItsWay = false;
        if (!Runrac.hasPassed()) {
            // What the driver throws before it has asked only means that it cannot decode the
            // input.
            for (int i = Failures.OF_RUN.size() - 1; i >= 0; i--) {
                Failure failure = Failures.OF_RUN.get(i);
                if (failure.hasConsequences() && failure.kind != FailureKind.LINKAGE) {
                    boolean counts = !Runrac.hasRefused() && !driver.owns(failure);
                    failedOnItsWay |= counts;
                    if (!counts) {
                        Failures.OF_RUN.remove(i);
                    }
                }
            }
        }
        count(driver, Runrac.hasPassed(), 0);
        if (failedOnItsWay) {
            made.add(0);
        }
    }

    void count(Callable callable, boolean isValid, int moment) {
        if (searching) {
            Shared.countCall(callable.index, isValid);
        }
        if (isValid) {
            made.add(moment);
            valid |= callable.isTarget;
        }
    }

    private Object call(Callable callable, Invoker invoker, CheckedCall checkedCall, int moment) {
        if (callable.bearsOnLaws) {
            hasUsedLaws = true;
            laws.hasStub |= callable.setup.isStub();
            laws.hasStrategy |= callable.setup.takesStrategy();
        }
        TestCode.isUnderTest = callable.isTest;
        Checks.startCall(checkedCall);
        try {
            Object result = invoker.call();
            if (callable.endsItsFixture) {
                Lifecycle.endInput();
            }
            if (checkedCall != null && checkedCall.isOpen()) {
                invoker.returned(checkedCall);
            }
            if (callable.mayBreakInvariants && checked) {
                Object changed = invoker.receiver() == null ? result : invoker.receiver();
                Invariants.require(changed, decoder.resultsBefore(cursor.index()));
            }
            if (callable.bearsOnLaws && hasLaws(callable) && !Checks.aborted(null)) {
                boolean isLast = isAlone || cursor.isLast();
                int age = isLast ? age(callable, invoker) : 0;
                laws.returned(callable.setup.law(), invoker, made.size(), isLast, age);
            }
            return result;
        } catch (Throwable throwable) {
            if (callable.isAbortedBy(throwable)) {
                countAsInvalid(callable);
            } else {
                thrown.add(new Thrown(moment, throwable));
                judge(throwable, callable, invoker, checkedCall);
            }
            return NO_RESULT;
        } finally {
            Checks.endCall();
            afterCall(callable);
        }
    }

    /** What the call has covered still guides the search, which must get past the assumption. */
    private void countAsInvalid(Callable callable) {
        valid = false;
        if (isFinal) {
            made.removeLast();
        } else if (isAlone || searching) {
            Shared.countRejected(callable.index);
        }
    }

    /** The two calls of a pair are there for their own clause. */
    private boolean hasLaws(Callable callable) {
        return callable.setup.law() != null && checked && pair == null;
    }

    /** For {@code next}: how many calls came after the one that first gave its iterator. */
    private int age(Callable callable, Invoker invoker) {
        if (isAlone || callable.setup.law() != LawMethod.NEXT) {
            return 0;
        }
        int birth = decoder.firstToGive(invoker.receiver(), cursor.index());
        int age = 0;
        while (age < made.size()
                && made.get(made.size() - 1 - age) >> BatchCodes.REPETITION_BITS > birth) {
            age++;
        }
        return age;
    }

    private void afterCall(Callable callable) {
        Initialised.report();
        if (Checks.aborted(null)) {
            Shared.countIfBlocked(callable.index);
            if (callable.setup.mayExit()) {
                Failures.OF_RUN.removeIf(failure -> failure.kind == FailureKind.EXIT);
            }
        } else if (Threads.haveFailed()) {
            for (Throwable ofThread : Threads.take(checked)) {
                judge(ofThread, callable, null, null);
            }
        }
    }

    private void judge(
            Throwable thrown, Callable callable, Invoker invoker, CheckedCall checkedCall) {
        if (Checks.aborted(thrown)
                || (takesExceptions && thrown instanceof Exception && thrown.getCause() == null)) {
            return;
        }
        if (checkedCall != null && checkedCall.isOpen()) {
            invoker.threw(checkedCall, thrown);
        }
        boolean isJudged = checkedCall != null && checkedCall.judgedException();
        // The plain classes have no contracts to ask, so a run that confirms an exception on them
        // reports every exception.
        if ((Muting.ENABLED && !checked)
                || (Checks.isFailedAssertion(thrown) && !callable.setup.allowsFailedAssertions())
                || !(isJudged || isAccountedFor(thrown, callable, invoker))) {
            Failure failure = Failure.of(thrown);
            failure.mayBeExcused = callable.setup.mayRefuse();
            Failures.add(failure);
        }
    }

    /**
     * Whether an exception is allowed, or has become a failure of another kind. The invoker is null
     * for one from another thread.
     */
    private boolean isAccountedFor(Throwable thrown, Callable callable, Invoker invoker) {
        LawMethod law = invoker != null && hasLaws(callable) ? callable.setup.law() : null;
        return (law == LawMethod.NEXT
                        && laws.forbidsOfNext(invoker, thrown, made.size(), age(callable, invoker)))
                || callable.announces(thrown)
                || (law != null && laws.forbids(law, invoker, thrown))
                || callable.refusesBy(thrown, checked);
    }
}
