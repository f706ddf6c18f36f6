package jmlfuzz.worker;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import jmlfuzz.generated.observe.Ending;
import jmlfuzz.generated.observe.Sight;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.input.CallCursor;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.observe.Difference;
import jmlfuzz.runtime.observe.Mutants;

/**
 * Makes each call a second time in the <em>reference</em>, which has a class loader of its own, and
 * compares the two before the next call.
 *
 * <p>Beside an old version, only differences are failures, and a call must be valid in both. Beside
 * the original of a mutant, the mutant's failures stay as they are.
 */
final class ComparingRunner extends Runner {
    /**
     * A call is endless in only one version if the other needs less than this share of the steps.
     */
    private static final int SLOWDOWN = 4;

    /** These say what was not compared. */
    private static final Set<FailureKind> KEPT =
            EnumSet.of(FailureKind.BLOCKED, FailureKind.LINKAGE);

    /**
     * Whether the reference makes each call first. Only the plain classes, without preconditions,
     * can.
     */
    boolean isReversed;

    private final Runner reference;
    private final Sight sight;
    private final boolean isOfMutant;

    /** False once the two have parted ways in this run. */
    private boolean isInStep;

    private int steps;

    ComparingRunner(
            Callables callables,
            Decoder decoder,
            Callables ofReference,
            Sight sight,
            boolean checked) {
        super(callables, decoder, new CallCursor(decoder), checked);
        reference =
                new Runner(
                        ofReference,
                        new Decoder(Shared.BATCH, ofReference.loader()),
                        cursor,
                        checked);
        this.sight = sight;
        isOfMutant = sight == Sight.PRIVATE;
        takesExceptions = !isOfMutant;
        reference.takesExceptions = !isOfMutant;
    }

    @Override
    void reload(UnaryOperator<byte[]> rewriting) throws IOException {
        reference.reload(rewriting);
        super.reload(rewriting);
    }

    /** The fast path for a lone call has no room for a second one. */
    @Override
    Callable ready(int signature) {
        return null;
    }

    @Override
    void start(int allowed, boolean isSearch) {
        reference.start(allowed, isSearch);
        super.start(allowed, isSearch);
        steps = allowed;
        isInStep = true;
    }

    @Override
    boolean hold() {
        cursor.holdIn(reference.decoder);
        return super.hold();
    }

    @Override
    Object callIfValid(Callable callable, Invoker invoker, int moment, int attempt) {
        Attempt old = isInStep && pair == null ? prepare(callable, moment) : null;
        if (old == null && isOfMutant) {
            isInStep = false;
            return callAsItIs(callable, invoker, moment, attempt);
        } else if (old == null) {
            cursor.finishIn(reference.decoder, null);
            Checks.endCall();
            return NO_RESULT;
        }
        Attempt now = new Attempt(this, callable, invoker, moment, attempt);
        if (isReversed && !checked) {
            follow(old);
        }
        now.make();
        if (isOfMutant) {
            now.failures.forEach(Failures::add);
            compareMutant(old, now);
        } else if (now.ending != null) {
            compareVersions(old, now);
        }
        cursor.finishIn(reference.decoder, old.result == NO_RESULT ? null : old.result);
        Thread.currentThread().setContextClassLoader(callable.loader());
        return now.result;
    }

    /** Null if the reference cannot make the call. */
    private Attempt prepare(Callable callable, int moment) {
        if (!callable.setup.isCompared()) {
            return null;
        }
        Callable own = reference.callables.get(callable.signature);
        Invoker invoker = own.invoker();
        cursor.rewind(reference.decoder);
        try {
            invoker.read(reference.decoder);
        } catch (NoClassDefFoundError ofNewVersion) {
            reference.decoder.takeOperandMissing();
            return null;
        }
        return reference.decoder.takeOperandMissing()
                ? null
                : new Attempt(reference, own, invoker, moment, 0);
    }

    /** Its preconditions and its wishes are of no use to the search. */
    private static void follow(Attempt old) {
        boolean wasSteering = Checks.steering;
        int mutant = Mutants.active;
        Checks.steering = false;
        Mutants.active = 0;
        try {
            old.make();
        } finally {
            Checks.steering = wasSteering;
            Mutants.active = mutant;
        }
    }

    private void compareMutant(Attempt old, Attempt now) {
        if (now.ending == null) {
            return;
        }
        isInStep = !Budget.aborted && now.hasEnded() && !Failures.hadConsequences();
        if (isInStep) {
            follow(old);
            isInStep = old.hasEnded() && !Budget.aborted;
        }
        if (isInStep) {
            report(Comparison.of(old, now, sight, false), null);
        }
    }

    private void compareVersions(Attempt old, Attempt now) {
        boolean isQuick = Budget.spent() < steps / SLOWDOWN;
        boolean wasCutShort = Budget.aborted;
        if (now.ending == Ending.UNKNOWN
                || (wasCutShort && Budget.ceiling != BatchCodes.NO_CEILING)) {
            giveUp(now);
            return;
        } else if (wasCutShort) {
            Budget.renew(steps / SLOWDOWN);
        }
        if (old.failures == null) {
            follow(old);
        }
        Budget.aborted |= wasCutShort;
        if (old.ending == null) {
            retract();
            Budget.aborted = true;
        } else if (old.hasEnded() && now.hasEnded()) {
            report(Comparison.of(old, now, sight, searching || cursor.isLast()), null);
        } else if (now.isEndless() && old.hasEnded()) {
            report(Comparison.of(old, now, sight, false), now);
        } else if (old.isEndless() && now.hasEnded() && isQuick) {
            report(Comparison.of(old, now, sight, false), old);
        } else {
            giveUp(old.hasEnded() ? now : old);
        }
    }

    /** Null for {@code endless} unless one of the two has run out of steps or stack. */
    private void report(Difference difference, Attempt endless) {
        if (difference == null) {
            return;
        }
        Failure failure = new Failure(FailureKind.DIFFERENCE, difference.aspect().ordinal());
        if (endless != null) {
            failure =
                    endless.ending == Ending.OUT_OF_STEPS
                            ? endless.failureOf(FailureKind.OUT_OF_STEPS)
                            : Failure.of(endless.thrown);
        }
        failure.difference = difference;
        // One method may differ in ways that only the Rust process tells apart.
        failure.mayBeExcused = true;
        Failures.add(failure);
        isInStep = false;
    }

    /** Says why a call was not compared, and ends the comparison. */
    private void giveUp(Attempt culprit) {
        isInStep = false;
        for (Failure failure : culprit.failures) {
            // On the plain classes, a loop without end may fill the heap.
            if (KEPT.contains(failure.kind)
                    || (failure.kind == FailureKind.OUT_OF_MEMORY && !checked)
                    || (failure.kind == FailureKind.OUT_OF_STEPS
                            && Budget.ceiling != BatchCodes.NO_CEILING)) {
                Failures.add(failure);
                return;
            }
        }
        if (culprit.isEndless() || culprit.thrown instanceof VirtualMachineError) {
            Failures.add(new Failure(FailureKind.UNCOMPARED, culprit.callable.index));
        }
    }
}
