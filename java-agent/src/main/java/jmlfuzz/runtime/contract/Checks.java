package jmlfuzz.runtime.contract;

import java.util.Arrays;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.TestCode;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.frame.WriteLog;
import jmlfuzz.runtime.runrac.Runrac;

/**
 * Decides when contracts are checked, and keeps a stack with a {@link CheckedCall} for each checked
 * call. The fuzzer first <em>admits</em> each of its calls: it evaluates the precondition alone, so
 * that an invalid call never starts.
 */
public final class Checks {
    /** Pairs of a conjunct and its distance, for each that this run brought nearer to true. */
    public static final Words IMPROVED_DISTANCES = new Words();

    /** Finding the caller costs microseconds, and a loop may break a precondition on every turn. */
    private static final int MOST_STACK_WALKS = 32;

    private static final Thread FUZZ_THREAD = Thread.currentThread();

    public static boolean inSpecification;
    public static boolean steering;

    /** A walk only has to tell whether its calls are valid, and not how nearly so. */
    public static boolean walking;

    private static CheckedCall[] calls = new CheckedCall[0];
    private static int depth;
    private static int runracDepth;
    private static int initialisers;
    private static int stackWalks;
    private static boolean admitting;
    private static boolean recordingBeforeInitialiser;

    /** The outcome of admitting the fuzzer's call, until the called method takes it over. */
    private static CheckedCall admitted;

    /** A probe that the next {@link #enter} is to use, though a specification is under way. */
    private static CheckedCall lent;

    private static boolean skippedUnwatched;

    /** What the latest Java {@code assert} that failed has thrown, on any thread. */
    private static volatile Throwable failedAssertion;

    private Checks() {}

    public static void startRun(int steps, boolean searching) {
        Budget.reset(steps);
        Failures.reset();
        if (Runrac.IS_PRESENT) {
            Runrac.reset();
        }
        IMPROVED_DISTANCES.clear();
        steering = searching;
        stackWalks = 0;
        initialisers = 0;
    }

    /** The next {@link #enter} is the fuzzer asking whether it may make a call. */
    public static void startAdmission() {
        depth = 0;
        if (WriteLog.innermost != null) {
            WriteLog.clear();
        }
        admitting = true;
        inSpecification = false;
    }

    /** Starts a call that the fuzzer makes; the argument is null if the method has no contract. */
    public static void startCall(CheckedCall call) {
        admitting = false;
        if (call != null) {
            admitted = call;
        }
        Probes.recording = true;
    }

    public static void endCall() {
        Probes.recording = false;
        inSpecification = false;
        admitted = null;
        if (skippedUnwatched) {
            skippedUnwatched = false;
            Failures.add(new Failure(FailureKind.UNWATCHED, 0));
        }
    }

    /** Whether the run was ended early, for want of steps or by an exit. */
    public static boolean aborted(Throwable thrown) {
        return Budget.aborted || thrown == Abort.INSTANCE;
    }

    /** At the entry of a method with a contract. Null if this call is not checked. */
    public static CheckedCall enter(int method, int slots) {
        if (!onFuzzThread() || initialising()) {
            skippedUnwatched = true;
            return null;
        }
        if (inSpecification || Budget.aborted || (Runrac.isEvaluating() && depth > runracDepth)) {
            return lent == null ? null : takeLentRarely(method, slots);
        }
        CheckedCall call = admitted;
        if (call != null) {
            admitted = null;
            if (call.method == method) {
                return call;
            }
        }
        return open(method, slots);
    }

    private static CheckedCall open(int method, int slots) {
        boolean decidesValidity = isAdmitting();
        if (!decidesValidity && Budget.specificationExhausted()) {
            return null;
        }
        if (depth == calls.length) {
            growRarely();
        }
        CheckedCall call = calls[depth];
        call.open(method, slots, decidesValidity);
        depth++;
        Budget.weighCheck();
        startSpecification();
        return call;
    }

    /**
     * The nearest checked call around another that is of the same method. Null if there is none.
     */
    static CheckedCall outerCallOfSameMethod(CheckedCall call) {
        for (int i = call.depth - 1; i >= 0; i--) {
            if (calls[i].method == call.method) {
                return calls[i];
            }
        }
        return null;
    }

    static void lend(CheckedCall probe) {
        lent = probe;
    }

    private static CheckedCall takeLentRarely(int method, int slots) {
        CheckedCall probe = lent;
        lent = null;
        probe.open(method, slots, false);
        return probe;
    }

    /** At a return. Tells whether to evaluate the postconditions. */
    public static boolean returning(CheckedCall call) {
        if (call == null || !call.isOpen() || Budget.aborted) {
            return false;
        }
        call.close();
        depth = call.depth == CheckedCall.SILENT ? depth : call.depth;
        if (Runrac.isEvaluating()) {
            return false;
        }
        startSpecification();
        return true;
    }

    /** At an exceptional exit. No contract speaks about the JVM's own troubles. */
    public static boolean throwing(CheckedCall call, Throwable thrown) {
        if (isTrouble(thrown) || !returning(call)) {
            return false;
        }
        TestCode.excuseException(thrown);
        call.thrown = Explanation.ENABLED ? thrown : null;
        return true;
    }

    /** Before a Java {@code assert}, which is not checked while a specification is evaluated. */
    public static boolean skipsAssertion(boolean disabled) {
        return disabled || (inSpecification && onFuzzThread());
    }

    /** Before a Java {@code assert} throws. */
    public static void failAssertion(Throwable error) {
        failedAssertion = error;
    }

    public static boolean isFailedAssertion(Throwable thrown) {
        return thrown == failedAssertion;
    }

    /** At the start of a static initialiser: an abort in there would break the class for good. */
    public static void enterInitialiser() {
        if (onFuzzThread() && initialisers++ == 0) {
            recordingBeforeInitialiser = Probes.recording;
            Probes.recording = false;
        }
    }

    public static void leaveInitialiser() {
        if (onFuzzThread() && --initialisers == 0) {
            Probes.recording = recordingBeforeInitialiser;
            Initialised.checkWaiting();
        }
    }

    /** Starts the stub that {@code runrac} would run. Gives the depth for {@link #endRunrac}. */
    public static int startRunrac() {
        Runrac.evaluating = true;
        admitting = false;
        runracDepth = depth;
        return depth;
    }

    public static void endRunrac(int outerDepth) {
        Runrac.evaluating = false;
        depth = outerDepth;
        endSpecification();
    }

    static boolean isTrouble(Throwable thrown) {
        return thrown == Abort.INSTANCE
                || thrown instanceof VirtualMachineError
                || thrown instanceof LinkageError;
    }

    public static boolean onFuzzThread() {
        return Thread.currentThread() == FUZZ_THREAD;
    }

    /** Whether the precondition of the fuzzer's own call is being evaluated. */
    public static boolean isAdmitting() {
        return admitting || Runrac.isEvaluating();
    }

    public static boolean initialising() {
        return initialisers > 0;
    }

    static boolean mayWalkStack() {
        return stackWalks++ < MOST_STACK_WALKS;
    }

    static void endSpecification() {
        inSpecification = false;
        Probes.recording = !admitting;
    }

    /** Starts a specification from any state, and gives that state for {@link #resume}. */
    public static int interrupt() {
        int state = (inSpecification ? 1 : 0) | (Probes.recording ? 2 : 0);
        startSpecification();
        return state;
    }

    public static void resume(int state) {
        inSpecification = (state & 1) != 0;
        Probes.recording = (state & 2) != 0;
    }

    public static void startSpecification() {
        inSpecification = true;
        Probes.recording = false;
    }

    private static void growRarely() {
        CheckedCall[] grown = Arrays.copyOf(calls, 2 * depth + 8);
        for (int i = depth; i < grown.length; i++) {
            grown[i] = new CheckedCall(i);
        }
        calls = grown;
    }
}
