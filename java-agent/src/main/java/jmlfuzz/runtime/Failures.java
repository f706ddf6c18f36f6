package jmlfuzz.runtime;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.contract.Counts;

/** The failures of the current run. */
public final class Failures {
    public static final List<Failure> OF_RUN = new ArrayList<>();

    private static int call;
    private static int firstFailedCall;
    private static boolean validityUnknown;
    private static int doubtedAssumption;

    private Failures() {}

    public static void reset() {
        if (!OF_RUN.isEmpty()) {
            OF_RUN.clear();
        }
        call = 0;
        firstFailedCall = Integer.MAX_VALUE;
        validityUnknown = false;
        doubtedAssumption = BatchCodes.NO_CONJUNCT;
    }

    public static void startCall(int index) {
        call = index;
    }

    /** From here on, the run may be outside a precondition that could not be evaluated. */
    public static void doubtValidity() {
        validityUnknown = true;
    }

    /**
     * A ghost variable has missed an update, or {@link TestCode} has failed. So no clause means
     * anything for the rest of the run.
     */
    public static void distrustRun() {
        firstFailedCall = -1;
    }

    public static void distrustLaterCalls() {
        firstFailedCall = Math.min(firstFailedCall, call);
    }

    /**
     * The second call of a pair shares no object with the first, and owes nothing to its faults.
     */
    public static void startIndependentCall(int index) {
        firstFailedCall = firstFailedCall == call ? Integer.MAX_VALUE : firstFailedCall;
        call = index;
    }

    public static void breakAssumption(int conjunct) {
        if (!has(FailureKind.ASSUMPTION_FALSE, conjunct)) {
            add(new Failure(FailureKind.ASSUMPTION_FALSE, conjunct));
        }
        doubtAssumption(conjunct);
    }

    /** From here on, the program may rely on something that does not hold. */
    public static void doubtAssumption(int conjunct) {
        doubtedAssumption =
                doubtedAssumption == BatchCodes.NO_CONJUNCT ? conjunct : doubtedAssumption;
    }

    /** A clause could not be evaluated. An empty reason means that it ran out of steps. */
    public static void addCut(int conjunct, String reason) {
        Counts.cut(conjunct);
        if (!has(FailureKind.CLAUSE_CUT, conjunct)) {
            Failure failure = new Failure(FailureKind.CLAUSE_CUT, conjunct);
            failure.message = reason;
            add(failure);
        }
    }

    private static boolean has(FailureKind kind, int conjunct) {
        for (int i = OF_RUN.size() - 1; i >= 0; i--) {
            if (OF_RUN.get(i).conjunct == conjunct && OF_RUN.get(i).kind == kind) {
                return true;
            }
        }
        return false;
    }

    /**
     * Adds a failure if our checker and the external one differ. {@code conjunct} is the one at
     * which ours rejected the call, if it did.
     */
    public static void compareCheckers(
            boolean embeddedAdmits, boolean externalAdmits, int conjunct) {
        if (embeddedAdmits && !externalAdmits) {
            add(new Failure(FailureKind.ONLY_EXTERNAL_REJECTS, BatchCodes.NO_CONJUNCT));
        } else if (externalAdmits && !embeddedAdmits) {
            add(new Failure(FailureKind.ONLY_EXTERNAL_ADMITS, conjunct));
            doubtValidity();
        }
    }

    /**
     * False once an earlier call has failed, since a new failure may then be only a consequence.
     */
    public static boolean areHeeded() {
        return call <= firstFailedCall;
    }

    /** Whether no failure of any later call would be heeded. */
    public static boolean hadConsequences() {
        return firstFailedCall != Integer.MAX_VALUE;
    }

    /**
     * Runs some checks and gives their failures without recording them, for a later {@link #add}.
     */
    public static List<Failure> setAside(Runnable checks) {
        int firstFailed = firstFailedCall;
        List<Failure> earlier = new ArrayList<>(OF_RUN);
        OF_RUN.clear();
        firstFailedCall = Integer.MAX_VALUE;
        try {
            checks.run();
            return new ArrayList<>(OF_RUN);
        } finally {
            OF_RUN.clear();
            OF_RUN.addAll(earlier);
            firstFailedCall = firstFailed;
        }
    }

    /** Records a failure, unless it repeats one or may be the consequence of an earlier call's. */
    public static void add(Failure failure) {
        if (failure.hasConsequences()
                && failure.kind != FailureKind.LINKAGE
                && TestCode.excuses(failure.className)) {
            distrustRun();
        }
        if (!areHeeded()) {
            return;
        }
        failure.call = call;
        failure.assumption = doubtedAssumption;
        failure.unconfirmed |= validityUnknown;
        long identity = failure.identity();
        for (Failure earlier : OF_RUN) {
            if (earlier.identity() == identity) {
                return;
            }
        }
        OF_RUN.add(failure);
        if (failure.hasConsequences()) {
            firstFailedCall = call;
        }
    }
}
