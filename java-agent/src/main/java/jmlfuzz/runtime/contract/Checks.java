package jmlfuzz.runtime.contract;

import java.util.Arrays;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.frame.WriteLog;
import jmlfuzz.runtime.runrac.Runrac;

/** Decides when contracts are checked, and keeps a {@link CheckedCall} for each checked call. */
public final class Checks {
    /** Pairs of a conjunct and its distance, for each that this run brought nearer to true. */
    public static final Words IMPROVED_DISTANCES = new Words();

    /** Finding the caller costs microseconds, and a loop may break a precondition on every turn. */
    private static final int MOST_STACK_WALKS = 32;

    private static final Thread FUZZ_THREAD = Thread.currentThread();

    public static boolean inSpecification;
    public static boolean steering;

    private static CheckedCall[] frames = new CheckedCall[0];
    private static int depth;
    private static int runracDepth;
    private static int initialisers;
    private static int stackWalks;
    private static boolean admitting;
    private static boolean recordingBeforeInitialiser;

    /** The frame that the fuzzer's own call was admitted with, until the method takes it over. */
    private static CheckedCall admitted;

    private static boolean skippedUnwatched;

    /** What the latest Java {@code assert} that failed has thrown, on any thread. */
    private static volatile Throwable failedAssertion;

    private Checks() {}

    public static void startRun(int steps, boolean searching) {
        Budget.reset(steps);
        Failures.reset();
        Runrac.reset();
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

    /** Starts a call that the fuzzer makes; the frame is null if the method has no contract. */
    public static void startCall(CheckedCall frame) {
        admitting = false;
        if (frame != null) {
            admitted = frame;
        }
        Probes.recording = true;
    }

    public static void endCall() {
        Probes.recording = false;
        inSpecification = false;
        admitted = null;
        if (skippedUnwatched) {
            skippedUnwatched = false;
            Failures.add(new Failure(Failure.UNWATCHED, 0));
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
        if (inSpecification || Budget.aborted || (Runrac.evaluating && depth > runracDepth)) {
            return null;
        }
        CheckedCall frame = admitted;
        if (frame != null) {
            admitted = null;
            if (frame.method == method) {
                return frame;
            }
        }
        boolean decidesValidity = admitting || Runrac.evaluating;
        if (!decidesValidity && Budget.specificationExhausted()) {
            return null;
        }
        if (depth == frames.length) {
            growFrames();
        }
        frame = frames[depth];
        frame.open(method, slots, decidesValidity);
        depth++;
        Budget.weighCheck();
        startSpecification();
        return frame;
    }

    /** At a return. Tells whether to evaluate the postconditions. */
    public static boolean returning(CheckedCall frame) {
        if (frame == null || !frame.isOpen() || Budget.aborted) {
            return false;
        }
        frame.close();
        depth = frame.depth;
        if (Runrac.evaluating) {
            return false;
        }
        startSpecification();
        return true;
    }

    /** At an exceptional exit. No contract speaks about the JVM's own troubles. */
    public static boolean throwing(CheckedCall frame, Throwable thrown) {
        if (isTrouble(thrown) || !returning(frame)) {
            return false;
        }
        frame.thrown = Explanation.ENABLED ? thrown : null;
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

    /** Gives the depth to return to. */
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
        return admitting || Runrac.evaluating;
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

    private static void growFrames() {
        CheckedCall[] grown = Arrays.copyOf(frames, 2 * depth + 8);
        for (int i = depth; i < grown.length; i++) {
            grown[i] = new CheckedCall(i);
        }
        frames = grown;
    }
}
