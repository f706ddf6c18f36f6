package jmlfuzz.runtime.contract;

import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.input.Invoker;

/**
 * Checks a clause about two calls. {@code src/contract/backend/checker/pairs.rs} writes the
 * checkers.
 */
public final class Pairs {
    private static final CheckedCall CALL = new CheckedCall(0);

    /** Pairs of a clause and whether its spec case applies, for each call of the pair. */
    private static final Words ENTERED = new Words();

    private static boolean admitting;

    private Pairs() {}

    /** Before the preconditions of both calls are evaluated. */
    public static void start() {
        ENTERED.clear();
        admitting = true;
    }

    /** After both preconditions, whether or not they held. */
    public static void stopAdmitting() {
        admitting = false;
    }

    /** From the precondition of the spec case that holds a clause. */
    public static void entered(int clause, int applies) {
        if (admitting) {
            ENTERED.add(clause);
            ENTERED.add(applies);
        }
    }

    /** Whether the spec case of a clause applies to both calls. */
    public static int applies(int clause) {
        int applies = CheckedCall.YES;
        for (int i = 0; i < ENTERED.size(); i += 2) {
            if (ENTERED.get(i) == clause) {
                applies = Math.min(applies, (int) ENTERED.get(i + 1));
            }
        }
        return applies;
    }

    /**
     * Whether the clause speaks of these two calls. A trivial pair, whose calls are the same, is
     * neither counted nor steered by: it meets most conditions, and would end the search for a pair
     * that differs.
     */
    public static boolean qualify(Invoker first, Invoker second, int clause, boolean isTrivial) {
        Checks.startAdmission();
        CALL.open(BatchCodes.NO_CONJUNCT, 0, true);
        boolean steering = Checks.steering;
        Checks.steering &= !isTrivial;
        Checks.startSpecification();
        first.given(CALL, clause, second);
        Checks.endCall();
        Checks.steering = steering;
        return CALL.validity() != CheckedCall.NO;
    }

    /** Gives how the clause has failed, or null. */
    public static Failure relate(Invoker first, Invoker second, int clause, boolean isTrivial) {
        int earlier = Failures.OF_RUN.size();
        boolean steering = Checks.steering;
        Checks.steering &= !isTrivial;
        Checks.startSpecification();
        first.relate(CALL, clause, second);
        Checks.endCall();
        Checks.steering = steering;
        for (Failure failure : Failures.OF_RUN.subList(earlier, Failures.OF_RUN.size())) {
            if (failure.kind == FailureKind.CLAUSE_FALSE
                    || failure.kind == FailureKind.CLAUSE_UNDEFINED) {
                if (isTrivial) {
                    Counts.required(failure.conjunct, false);
                }
                return failure;
            }
        }
        return null;
    }
}
