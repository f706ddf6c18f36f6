package jmlfuzz.runtime;

import java.util.HashMap;
import java.util.Map;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.runrac.Runrac;

/**
 * The steps that a run may take. A call, a turn of a loop and an allocation each cost steps. They
 * are handed out in chunks, and a used-up chunk is charged to whoever is running, the program or a
 * specification, so switching between the two costs nothing.
 */
public final class Budget {
    private static final int CHUNK = 256;

    /** A specification often repeats the program's work, and more naively. */
    private static final int SPECIFICATION_FACTOR = 4;

    /** A checked call, or a clause in a body, takes about as long as this many steps. */
    private static final int STEPS_PER_CHECK = 16;

    static final int BYTES_PER_STEP = 32;
    static final int CHARS_PER_STEP = 16;
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    private static int left;
    private static long spent;
    private static long programLeft;
    private static long specificationLeft;

    private static int allowed;

    /** After the budget is gone, the steps spent on watching which loops still turn. */
    private static int watched;

    private static final Map<Integer, Integer> TURNS_WATCHED = new HashMap<>();

    /** The most steps that a run and its checks may take together, whatever their budgets. */
    public static int ceiling = BatchCodes.NO_CEILING;

    /** Set when the run must unwind. */
    public static boolean aborted;

    /** Set when the clause being evaluated was cut short. */
    public static boolean specificationCut;

    private static boolean outgrewHeap;

    /** Whether only the JDK's code may run: see {@link #barProgram}. */
    private static boolean isBarred;

    private Budget() {}

    public static void reset(int steps) {
        left = CHUNK;
        spent = 0;
        programLeft = steps;
        specificationLeft = (long) SPECIFICATION_FACTOR * steps;
        allowed = steps;
        watched = 0;
        aborted = false;
        outgrewHeap = false;
        specificationCut = false;
    }

    /** Lets a run that was cut short make one more call, with so many steps. */
    public static void renew(int steps) {
        long before = spent();
        reset(steps);
        spent = before;
    }

    public static long spent() {
        return spent + CHUNK - left;
    }

    /**
     * Whether the run was cut short. It would then cost far more on the plain classes, which have
     * no budget, as when branches are counted.
     */
    public static boolean wasSpared() {
        return aborted || outgrewHeap;
    }

    public static boolean specificationExhausted() {
        return specificationLeft <= 0;
    }

    /** At the start of a method. */
    public static void call(int counter) {
        Probes.hit(counter);
        if (--left < 0) {
            refill(counter, false);
        }
    }

    /** Before a jump backwards. */
    public static void loop(int counter) {
        if (--left < 0) {
            refill(counter, true);
        }
    }

    /** For each instance of a quantifier. Tells whether it must stop. */
    public static boolean instance() {
        return --left < 0 && !refillSpecification();
    }

    /** Before an array is created. */
    public static void allocate(int length, int elementBytes, int counter) {
        if (length > CHUNK) {
            allocateLarge((long) length * elementBytes, counter);
        }
    }

    /** Before an array of arrays is created. */
    public static void allocateRows(int rows, int length, int elementBytes, int counter) {
        if (rows > 0 && length >= 0) {
            double bytes = (double) rows * (16 + (long) length * elementBytes);
            allocateLarge((long) bytes, counter);
        }
    }

    /** After strings are joined, which in a loop costs far more than its steps. */
    public static void joined(String text) {
        int steps = text.length() / CHARS_PER_STEP;
        spent += steps;
        if (Checks.inSpecification) {
            specificationLeft -= steps;
        } else if (!Checks.initialising()) {
            programLeft -= steps;
        }
    }

    /** Stands before a call that would end the JVM. */
    public static void exit() {
        if (Runrac.evaluating) {
            throw Abort.INSTANCE;
        } else if (Checks.inSpecification) {
            specificationCut = true;
        } else if (Checks.onFuzzThread() && !aborted) {
            Failures.add(Failure.at(FailureKind.EXIT, new Throwable().getStackTrace(), 0));
            aborted = true;
        } else if (!aborted) {
            return;
        }
        unwind();
    }

    /**
     * Counts a check towards the run's cost, which the scheduler sees. Neither budget pays for it.
     */
    public static void weighCheck() {
        spent += STEPS_PER_CHECK;
    }

    /** For the checker's own work. Tells whether that has used up the specifications' budget. */
    public static boolean spendOnSpecification(long steps) {
        spent += steps;
        specificationLeft -= steps;
        return steps > 0 && specificationExhausted();
    }

    public static void resumeAfterCut() {
        specificationCut = false;
        left = CHUNK;
    }

    /**
     * Makes each method of the program and its dependencies throw {@link Abort} before its first
     * instruction, until the result is passed to {@link #admitProgram}. The run goes on unharmed.
     */
    public static int barProgram() {
        int before = left;
        left = 0;
        isBarred = true;
        return before;
    }

    public static void admitProgram(int stepsLeft) {
        isBarred = false;
        left = stepsLeft;
    }

    static void refuseIfBarred() {
        if (isBarred && Checks.onFuzzThread()) {
            unwind();
        }
    }

    private static void allocateLarge(long bytes, int counter) {
        if (!Checks.onFuzzThread() || Checks.initialising()) {
            return;
        }
        if (bytes > HEAP_BYTES) {
            // The JVM would say the same, but only after a full collection.
            outgrewHeap = true;
            throw new OutOfMemoryError("Java heap space");
        }
        long steps = bytes / BYTES_PER_STEP;
        if (Checks.inSpecification) {
            specificationLeft -= steps;
            if (specificationExhausted()) {
                specificationCut = true;
                unwind();
            }
        } else if (steps > CHUNK && steps > Math.min(programLeft, ceiling)) {
            giveUp(counter);
        } else {
            programLeft -= steps;
        }
        spent += steps;
    }

    private static void refill(int counter, boolean isLoop) {
        if (isBarred) {
            refuseIfBarred();
        } else if (!Checks.onFuzzThread() || Checks.initialising()) {
            left = CHUNK;
        } else if (Checks.inSpecification) {
            if (!refillSpecification()) {
                unwind();
            }
        } else if (aborted) {
            unwind();
        } else if (spent >= ceiling) {
            giveUp(counter);
        } else if (programLeft > 0 && !Shared.abandonRequested()) {
            programLeft -= CHUNK;
            spent += CHUNK;
            left = CHUNK;
        } else {
            watch(counter, isLoop);
        }
    }

    private static boolean refillSpecification() {
        boolean mustEnd = spent >= ceiling || Shared.abandonRequested();
        specificationLeft = mustEnd ? 0 : specificationLeft - CHUNK;
        spent += CHUNK;
        specificationCut |= specificationExhausted();
        left = specificationCut ? 0 : CHUNK;
        return !specificationCut;
    }

    /**
     * Lets a run that is out of steps go on a little, to find the endless loop. The last step is
     * mostly in an inner loop, while the culprit is the loop that still turns but turns least.
     */
    private static void watch(int counter, boolean isLoop) {
        if (watched == 0) {
            TURNS_WATCHED.clear();
        }
        left = 0;
        if (isLoop) {
            TURNS_WATCHED.put(counter, TURNS_WATCHED.getOrDefault(counter, 0) + 1);
        }
        if (++watched < allowed / 32 && !Shared.abandonRequested()) {
            return;
        }
        int culprit = counter;
        int fewest = Integer.MAX_VALUE;
        for (Map.Entry<Integer, Integer> loop : TURNS_WATCHED.entrySet()) {
            if (loop.getValue() > 1 && loop.getValue() < fewest) {
                fewest = loop.getValue();
                culprit = loop.getKey();
            }
        }
        giveUp(culprit);
    }

    private static void giveUp(int counter) {
        if (!aborted) {
            Failures.add(new Failure(FailureKind.OUT_OF_STEPS, counter));
        }
        aborted = true;
        unwind();
    }

    private static void unwind() {
        left = 0;
        throw Abort.INSTANCE;
    }
}
