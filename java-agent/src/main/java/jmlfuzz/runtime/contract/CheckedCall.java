package jmlfuzz.runtime.contract;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Slots;
import jmlfuzz.runtime.TestCode;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.frame.CallWrites;
import jmlfuzz.runtime.frame.Change;
import jmlfuzz.runtime.frame.Locations;
import jmlfuzz.runtime.frame.WriteLog;
import jmlfuzz.runtime.runrac.Runrac;
import jmlfuzz.runtime.values.Samples;

/**
 * What is known about one checked call: which spec cases apply, and the values that were saved at
 * entry, each in a numbered slot. The generated checkers call its methods; {@code
 * src/contract/backend/checker} writes them. Objects of this class are reused from call to call.
 */
public final class CheckedCall extends Slots {
    /** Whether a spec case applies. It is MAYBE if some of its precondition is not evaluated. */
    public static final int NO = 0;

    public static final int MAYBE = 1;
    public static final int YES = 2;

    /** A conjunct gives 0 for true, its distance from true for false, or one of these. */
    public static final long UNDEFINED = -1;

    /** The conjunct ran out of steps or memory, and has no verdict. */
    public static final long CUT = -2;

    /** The conjunct needs a model field or method that the object does not define. */
    public static final long UNKNOWN = -3;

    /** The depth of an object that only finds something out, and reports nothing. */
    static final int SILENT = -1;

    /**
     * A loop may break a clause on each of a million turns. With the values recorded each time, the
     * run that is to confirm that would be taken for a hang.
     */
    private static final int STEPS_PER_FAILURE = 1024;

    /** The objects whose invariants are being evaluated for a specification. */
    private static final List<Object> PROBED = new ArrayList<>();

    final int depth;
    int method;

    /** The exception that has left the call. It is only kept in a JVM that explains failures. */
    Throwable thrown;

    private boolean open;
    private boolean evaluated;
    private boolean byFuzzer;

    /** Whether the search wants to know how near this call's precondition comes to holding. */
    private boolean isSteered;

    private int validity;
    private int conjunctOffset;
    private int nearestConjunct;
    private long nearestDistance;
    private Map<Integer, String> nearestValues = Map.of();
    private boolean exceptionAllowed;
    private int exceptionForbidden;

    /** The frame condition to which the clause being evaluated adds its locations. */
    public Locations listing;

    private Locations[] frames = {};
    private int frameCount;
    private final CallWrites watch = new CallWrites();
    private boolean watching;

    /** For a {@link #probe}: the result of the invariants so far. */
    private long probed;

    CheckedCall(int depth) {
        this.depth = depth;
    }

    void open(int id, int slots, boolean calledByFuzzer) {
        reserve(slots);
        frameCount = 0;
        watching = false;
        method = id;
        byFuzzer = calledByFuzzer;
        isSteered = calledByFuzzer && Checks.steering;
        if (Runrac.IS_PRESENT) {
            conjunctOffset = Runrac.evaluating && depth != SILENT ? Runrac.nextConjunctOffset() : 0;
        }
        open = true;
        if (Explanation.ENABLED) {
            thrown = null;
        }
        evaluated = false;
        validity = NO;
        nearestConjunct = BatchCodes.NO_CONJUNCT;
        nearestDistance = Long.MAX_VALUE;
        exceptionAllowed = false;
        exceptionForbidden = NO;
    }

    /**
     * Starts to find out whether an object's invariants hold, without reporting anything. Null if
     * that is already under way, as in a cyclic structure.
     */
    public static CheckedCall probe(Object object) {
        for (Object known : PROBED) {
            if (known == object) {
                return null;
            }
        }
        CheckedCall probe = new CheckedCall(SILENT);
        probe.validity = YES;
        PROBED.add(object);
        return probe;
    }

    static boolean isProbing() {
        return !PROBED.isEmpty();
    }

    /** For checks that belong to no call, such as those after a static initialiser. */
    static CheckedCall ofNoCall() {
        CheckedCall call = new CheckedCall(0);
        call.validity = YES;
        return call;
    }

    /** Gives the result as if the invariants were one conjunct. */
    public long endProbe() {
        PROBED.remove(PROBED.size() - 1);
        return probed;
    }

    /** Whether a probe can end. In a broken state, the further invariants may take very long. */
    public boolean isRefuted() {
        return probed > 0;
    }

    /** Tells a probe that some invariant is not checked. */
    public void skipInvariant() {
        probed = probed == 0 ? UNKNOWN : probed;
    }

    /** A helper may leave the invariants broken, and then no further call is valid. */
    public void endProbeAfterHelper() {
        if (endProbe() > 0) {
            Failures.distrustLaterCalls();
        }
        if (Budget.specificationCut) {
            Budget.resumeAfterCut();
        }
    }

    /** Whether the fuzzer made this call, and not the program. */
    public boolean isOutermost() {
        return byFuzzer;
    }

    void close() {
        open = false;
    }

    public boolean isOpen() {
        return open;
    }

    /** Whether some spec case applies. */
    public int validity() {
        return validity;
    }

    /** Of the conjuncts that rejected the call, the one that came nearest to holding. */
    public int nearestConjunct() {
        return nearestConjunct;
    }

    public boolean needsPrecondition() {
        return !evaluated;
    }

    /** Whether a case still applies, given the result of its next conjunct. */
    public int require(int applies, int conjunct, long result) {
        if (result == 0 && !Budget.specificationCut) {
            Counts.required(conjunct, true);
            if (isSteeredBy(conjunct)) {
                steerRarely(conjunct, 0);
            }
            return applies;
        }
        return refuse(applies, conjunct, result);
    }

    /** The other half of {@link #require}, which stays small enough for the JIT to inline. */
    private int refuse(int applies, int conjunct, long result) {
        if (result < 0
                || depth == SILENT
                || Budget.specificationCut
                || Explanation.ENABLED
                || (!Checks.walking && isSteeredBy(conjunct))) {
            return refuseRarely(applies, conjunct, result);
        }
        // This is all that it takes to pass over a spec case that is not the call's.
        Counts.required(conjunct, false);
        if (result <= nearestDistance) {
            nearestDistance = result;
            nearestConjunct = conjunct;
        }
        return NO;
    }

    private int refuseRarely(int applies, int conjunct, long result) {
        if (depth == SILENT) {
            nearestConjunct = conjunct;
            return result <= CUT || Budget.specificationCut ? MAYBE : NO;
        } else if (Counts.wasCut(conjunct, result)) {
            if (result == Samples.UNDECIDED && isSteeredBy(conjunct)) {
                // It has come as near to holding as it ever can.
                steerRarely(conjunct, 0);
            }
            return byFuzzer && result >= CUT ? NO : MAYBE;
        }
        Counts.required(conjunct, false);
        // Under MAYBE, a conjunct that is not checked may have been the guard of this one.
        if (result == UNDEFINED && applies == YES) {
            Definedness.undefinedPrecondition(conjunct);
        }
        long distance = result == UNDEFINED ? Distance.UNDEFINED : result;
        if (!Checks.walking && isSteeredBy(conjunct)) {
            // The low bits hold the cost: of two inputs that are as near, the cheaper one wins.
            int cost = Long.SIZE - Long.numberOfLeadingZeros(Budget.spent());
            steerRarely(conjunct, Math.max(distance & ~63, 64) + cost);
        }
        if (distance <= nearestDistance) {
            nearestDistance = distance;
            nearestConjunct = conjunct;
            if (Explanation.ENABLED) {
                nearestValues = Explanation.take(result == UNDEFINED);
            }
        }
        return NO;
    }

    /** Notes whether a spec case without nested ones applies. Entering it is a coverage goal. */
    public void enterCase(int applies, int counter) {
        if (applies != NO) {
            validity = Math.max(validity, applies);
            if (depth != SILENT) {
                Probes.count(counter);
            }
        }
    }

    /** Ends the preconditions. A call that meets none is rejected, or is the caller's failure. */
    public void start() {
        evaluated = true;
        if (validity != YES) {
            startRarely();
        }
        Checks.endSpecification();
    }

    private void startRarely() {
        if (byFuzzer) {
            if (validity == MAYBE) {
                Failures.doubtValidity();
            } else {
                Counts.rejected(nearestConjunct);
                if (Runrac.evaluating) {
                    Runrac.reject(nearestConjunct);
                }
            }
        } else if (validity == NO && depth != SILENT && Checks.mayWalkStack()) {
            Failure failure = new Failure(FailureKind.PRECONDITION, nearestConjunct);
            failure.values = nearestValues;
            StackTraceElement[] trace = new Throwable().getStackTrace();
            if (Failure.isCalledByInvoker(trace)) {
                // The fuzzer called an overridden method, and knew only that one's contract.
                Budget.aborted = true;
                Checks.endSpecification();
                throw Abort.INSTANCE;
            }
            Failures.add(failure.locate(trace, 1));
        }
    }

    /**
     * Judges a conjunct at exit, and tells whether to go on to the next one of its clause. After an
     * unchecked conjunct, an undefined one is no fault: the other may have been its guard.
     */
    public boolean ensure(int applies, int conjunct, long result, boolean afterUnchecked) {
        if (result == 0 && !Budget.specificationCut) {
            return depth == SILENT || Counts.judged(conjunct, true);
        }
        judgeRarely(applies, conjunct, result, afterUnchecked);
        return result == Samples.UNDECIDED;
    }

    private void judgeRarely(int applies, int conjunct, long result, boolean afterUnchecked) {
        if (depth == SILENT) {
            probed = probed > 0 || result > 0 || result == UNDEFINED ? 1 : result;
        } else if (!Counts.wasCut(conjunct, result == UNDEFINED && afterUnchecked ? CUT : result)) {
            Counts.judged(conjunct, false);
            report(
                    result == UNDEFINED ? FailureKind.CLAUSE_UNDEFINED : FailureKind.CLAUSE_FALSE,
                    applies,
                    conjunct,
                    "");
        }
    }

    /** A result or a field is null, and must not be. */
    public void foundNull(int conjunct) {
        ensure(validity, conjunct, Explanation.plainlyFalse(), false);
    }

    void fail(int applies, int conjunct, String message) {
        report(FailureKind.CLAUSE_FALSE, applies, conjunct, message);
    }

    private void report(FailureKind kind, int applies, int conjunct, String message) {
        Failure failure = new Failure(kind, conjunct);
        failure.message = message;
        report(failure, applies);
    }

    /** A case whose precondition has run out of steps is no likelier to apply than any other. */
    private static boolean isMoot(int applies) {
        return applies == MAYBE && Budget.specificationExhausted();
    }

    private void report(Failure failure, int applies) {
        if (isMoot(applies)) {
            return;
        }
        Budget.spendOnSpecification(STEPS_PER_FAILURE);
        TestCode.excuseBrokenClause();
        failure.unconfirmed = applies == MAYBE;
        if (Explanation.ENABLED) {
            failure.values = Explanation.take(failure.kind == FailureKind.CLAUSE_UNDEFINED);
            if (thrown != null && failure.message.isEmpty() && failure.changed == null) {
                failure.addExceptionUnderWay(thrown);
            }
        }
        Failures.add(failure);
    }

    /** Starts a frame condition, with no location in it yet. */
    public void list(int applies, int conjunct) {
        if (frameCount == frames.length) {
            frames = Locations.extendedRarely(frames);
        }
        Locations next = frames[frameCount++];
        next.reset(applies, conjunct);
        if (listing != next) {
            listing = next;
        }
    }

    /** Takes the result of a clause that has added its locations. */
    public void listed(long result) {
        if (result != 0 || Budget.specificationCut) {
            listing.isSettled |= Counts.wasCut(listing.conjunct, result);
        }
    }

    /** Starts the log of writes, if some frame condition applies or a clause asks what is fresh. */
    public void watch(boolean asksForFresh) {
        watching = validity != NO && !Runrac.isEvaluating() && (asksForFresh || frameCount > 0);
        if (watching) {
            watch.start();
        }
    }

    /** Adds the receiver or an argument to the roots from which old objects are reached. */
    public void watchFrom(Object root) {
        if (watching) {
            watch.addRoot(root);
        }
    }

    public boolean isFresh(Object object) {
        if (!watching || WriteLog.isIncomplete) {
            throw Abort.INSTANCE;
        }
        return object != null && !watch.isOld(object);
    }

    /** Checks a frame condition against the log, from one of its entries on. */
    void judge(Locations locations, int firstWrite) {
        if (locations.isSettled) {
            return;
        } else if (!WriteLog.isIncomplete && locations.namesAllWritesSince(firstWrite)) {
            Counts.judged(locations.conjunct, true);
        } else {
            searchRarely(locations, firstWrite);
        }
    }

    private void searchRarely(Locations locations, int firstWrite) {
        Change change = null;
        long result = WriteLog.isIncomplete ? CUT : 0;
        try {
            change = result == 0 ? locations.findChange(watch, firstWrite) : null;
        } catch (RuntimeException | Abort unreadable) {
            result = CUT;
        }
        locations.isSettled = Counts.wasCut(locations.conjunct, result);
        if (!locations.isSettled && change == null && locations.unseen != null) {
            locations.isSettled = true;
            Failures.addCut(locations.conjunct, locations.unseen);
        }
        if (!locations.isSettled && !Counts.judged(locations.conjunct, change == null)) {
            locations.isSettled = true;
            Explanation.begin();
            Failure failure = new Failure(FailureKind.CLAUSE_FALSE, locations.conjunct);
            failure.changed = change;
            report(failure, locations.applies);
        }
    }

    /** Ends the checks of a call that has returned, with its frame conditions. */
    public void finish() {
        if (watching) {
            for (int i = 0; i < frameCount; i++) {
                judge(frames[i], watch.firstWrite);
            }
            watch.stop();
        }
        Checks.endSpecification();
    }

    public void allowException() {
        exceptionAllowed = true;
    }

    public void forbidException(int applies) {
        exceptionForbidden = Math.max(exceptionForbidden, applies);
    }

    /** Ends the checks of a call that has thrown. */
    public void finish(Throwable thrown) {
        if (exceptionForbidden != NO && !isMoot(exceptionForbidden) && Checks.mayWalkStack()) {
            Failure failure = Failure.of(thrown, byFuzzer ? 0 : BatchCodes.NO_CONJUNCT);
            failure.unconfirmed = exceptionForbidden == MAYBE;
            Failures.add(failure);
        }
        finish();
    }

    /** Whether a spec case has settled if the exception that left this call is allowed. */
    public boolean judgedException() {
        return exceptionAllowed || exceptionForbidden == YES;
    }

    /** Notes whether a value could be saved at entry. */
    public void saved(int slot, long result) {
        setState(slot, Budget.specificationCut ? CUT : result);
        if (Budget.specificationCut) {
            Budget.resumeAfterCut();
        }
    }

    /** The result of a conjunct that threw. */
    public static long caught(Throwable thrown) {
        if (Checks.isTrouble(thrown)) {
            return CUT;
        } else if (thrown == Computed.UNKNOWN) {
            return UNKNOWN;
        } else if (thrown != Computed.UNDEFINED) {
            Explanation.threw(thrown);
        }
        return UNDEFINED;
    }

    /** Whether a conjunct has never held, and so is still to be steered toward. */
    private boolean isSteeredBy(int conjunct) {
        return isSteered
                && !Shared.hasHeld(Runrac.IS_PRESENT ? conjunct + conjunctOffset : conjunct);
    }

    private void steerRarely(int conjunct, long distance) {
        if (Checks.steering && Shared.improvesDistance(conjunct + conjunctOffset, distance)) {
            Checks.IMPROVED_DISTANCES.add(conjunct + conjunctOffset);
            Checks.IMPROVED_DISTANCES.add(distance);
        }
    }
}
