package jmlfuzz.runtime;

import java.util.Map;

/**
 * What is known about one checked call: which spec cases apply, and the values saved at entry. The
 * generated checkers call its methods; {@code src/jml/checker.rs} writes them.
 */
public final class Frame {
    /** Whether a spec case applies. It only may if part of its precondition cannot be evaluated. */
    public static final int NO = 0;

    public static final int MAYBE = 1;
    public static final int YES = 2;

    /** A conjunct gives 0 for true, its distance from true for false, or one of these. */
    public static final long UNDEFINED = -1;

    public static final long CUT = -2;

    final int depth;
    int method;

    private long[] words = new long[8];
    private Object[] objects = new Object[8];

    /** For a spec case, whether it applies; for a saved value, 0, UNDEFINED or CUT. */
    private byte[] states = new byte[8];

    private boolean open;
    private boolean evaluated;
    private boolean byFuzzer;
    private int validity;
    private int siteOffset;
    private int nearestSite;
    private long nearestDistance;
    private Map<Integer, String> nearestValues = Map.of();
    private boolean exceptionAllowed;
    private int exceptionForbidden;

    Frame(int depth) {
        this.depth = depth;
    }

    void open(int id, int slots, boolean calledByFuzzer) {
        if (slots > states.length) {
            words = new long[slots];
            objects = new Object[slots];
            states = new byte[slots];
        }
        method = id;
        byFuzzer = calledByFuzzer;
        siteOffset = Gate.evaluating ? Gate.nextSiteOffset() : 0;
        open = true;
        evaluated = false;
        validity = NO;
        nearestSite = Failure.NO_SITE;
        nearestDistance = Long.MAX_VALUE;
        exceptionAllowed = false;
        exceptionForbidden = NO;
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
    public int nearestSite() {
        return nearestSite;
    }

    public boolean needsPrecondition() {
        return !evaluated;
    }

    /** Whether a case still applies, given the result of its next conjunct. */
    public int require(int applies, int site, long result) {
        if (result == 0 && !Budget.specificationCut) {
            steer(site, 0);
            return applies;
        }
        if (wasCut(site, result)) {
            return byFuzzer ? NO : MAYBE;
        }
        long distance = result == UNDEFINED ? Distance.UNDEFINED : result;
        // Of two inputs that are as near, the cheaper is the better one to go on from.
        steer(
                site,
                Math.max(distance & ~63, 64)
                        + Long.SIZE
                        - Long.numberOfLeadingZeros(Budget.spent()));
        if (distance <= nearestDistance) {
            nearestDistance = distance;
            nearestSite = site;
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
            Probes.recording = true;
            Probes.hit(counter);
            Probes.recording = false;
        }
    }

    /** After the preconditions. */
    public void start() {
        evaluated = true;
        if (byFuzzer) {
            if (validity == MAYBE) {
                Failures.doubtValidity();
            } else if (validity == NO && Gate.evaluating) {
                Gate.reject(nearestSite);
            }
        } else if (validity == NO && Checks.mayWalkStack()) {
            Failure failure = new Failure(Failure.PRECONDITION, nearestSite);
            failure.values = nearestValues;
            Failures.add(failure.locate(new Throwable().getStackTrace(), 1));
        }
        Checks.endSpecification();
    }

    /**
     * Judges a conjunct at exit, and tells whether to go on to the next one of its clause. After an
     * unchecked conjunct, an undefined one is no fault: the other may have been its guard.
     */
    public boolean ensure(int applies, int site, long result, boolean afterUnchecked) {
        if (result == 0 && !Budget.specificationCut) {
            return true;
        }
        boolean undefined = result == UNDEFINED;
        if (!wasCut(site, undefined && afterUnchecked ? CUT : result)) {
            int kind = undefined ? Failure.CLAUSE_UNDEFINED : Failure.CLAUSE_FALSE;
            Failure failure = new Failure(kind, site);
            failure.unconfirmed = applies == MAYBE;
            if (Explanation.ENABLED) {
                failure.values = Explanation.take(undefined);
            }
            Failures.add(failure);
        }
        return false;
    }

    /** After the postconditions. */
    public void finish() {
        Checks.endSpecification();
    }

    public void allowException() {
        exceptionAllowed = true;
    }

    public void forbidException(int applies) {
        exceptionForbidden = Math.max(exceptionForbidden, applies);
    }

    /** After the clauses about exceptions. */
    public void finish(Throwable thrown) {
        if (exceptionForbidden != NO && Checks.mayWalkStack()) {
            Failure failure = Failure.of(thrown);
            failure.unconfirmed = exceptionForbidden == MAYBE;
            Failures.add(failure);
        }
        finish();
    }

    /** Whether a spec case has settled if the exception that left this call is allowed. */
    public boolean judgedException() {
        return exceptionAllowed || exceptionForbidden == YES;
    }

    public int state(int slot) {
        return states[slot];
    }

    public void setState(int slot, long state) {
        states[slot] = (byte) state;
    }

    /** Notes whether a value could be saved at entry. */
    public void saved(int slot, long result) {
        setState(slot, Budget.specificationCut ? CUT : result);
        if (Budget.specificationCut) {
            Budget.resumeAfterCut();
        }
    }

    public long word(int slot) {
        return words[slot];
    }

    public void setWord(int slot, long value) {
        words[slot] = value;
    }

    public Object object(int slot) {
        return objects[slot];
    }

    public void setObject(int slot, Object value) {
        objects[slot] = value;
    }

    /** The result of a conjunct that threw. */
    public static long caught(Throwable thrown) {
        if (Checks.isTrouble(thrown)) {
            return CUT;
        }
        Explanation.threw(thrown);
        return UNDEFINED;
    }

    private void steer(int site, long distance) {
        if (byFuzzer && Checks.steering && Shared.improvesDistance(site + siteOffset, distance)) {
            Checks.IMPROVED_DISTANCES.add(site + siteOffset);
            Checks.IMPROVED_DISTANCES.add(distance);
        }
    }

    private static boolean wasCut(int site, long result) {
        if (result != CUT && !Budget.specificationCut) {
            return false;
        }
        Budget.resumeAfterCut();
        Failures.add(new Failure(Failure.CLAUSE_CUT, site));
        return true;
    }
}
