package jmlfuzz.runtime.stated;

import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.NoSuchElementException;
import jmlfuzz.generated.contract.Law;
import jmlfuzz.generated.input.LawMethod;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.input.Invoker;

/**
 * Holds the calls of one input to the laws in the JDK's Javadoc. A law that needs further calls is
 * only judged at the input's last call, so those calls cannot change what the program does later.
 */
public final class Laws {
    /** Whether the input has a stub, whose answers follow no law. */
    public boolean hasStub;

    /**
     * Whether the input has passed a comparator or a function. An object that goes by one may
     * rightly ignore equality, and throws whatever that throws.
     */
    public boolean hasStrategy;

    /** The call just before the current one, if it was of a method with laws. */
    private LawMethod previous;

    private int previousCount;
    private Object previousReceiver;
    private Object previousArgument;
    private boolean previousAnswer;

    /** How many calls in a row, before the current one, have only read the same iterator. */
    private int readings;

    /** Forgets the previous input. */
    public void reset() {
        hasStub = false;
        hasStrategy = false;
        previous = null;
        previousReceiver = null;
        previousArgument = null;
    }

    /**
     * After a call has returned.
     *
     * @param count how many calls the input has made, this one included
     * @param age how many of them came after the call that gave the receiver; only needed if last
     */
    public void returned(LawMethod method, Invoker call, int count, boolean isLast, int age) {
        follow(call, count);
        if (isLast && !hasStub && isOwn(call.receiver())) {
            judgeApart(method, call, age);
        }
        boolean reads = method == LawMethod.HAS_NEXT || method == LawMethod.NEXT;
        readings = reads ? readings + 1 : 0;
        previous = method;
        previousCount = count;
        previousReceiver = call.receiver();
        previousArgument = method == LawMethod.COMPARE ? call.argument(0) : null;
        previousAnswer = call.answer();
    }

    /** After a call has thrown what nothing announces. Tells whether that has broken a law. */
    public boolean forbids(LawMethod method, Invoker call, Throwable thrown) {
        Law law =
                switch (method) {
                    case EQUALS -> Law.EQUALS_RETURNS;
                    case HASH_CODE -> Law.HASH_CODE_RETURNS;
                    case TO_STRING -> Law.TO_STRING_RETURNS;
                    default -> null;
                };
        boolean isBroken = law != null && isBlamable(thrown, call);
        if (isBroken) {
            reportThrown(law, call.receiver(), thrown);
        }
        return isBroken;
    }

    /** After {@code next} has thrown. Tells whether that has broken a law. */
    public boolean forbidsOfNext(Invoker call, Throwable thrown, int count, int age) {
        follow(call, count);
        boolean isBroken =
                followsHasNext(age)
                        && isBlamable(thrown, call)
                        && previousAnswer == thrown instanceof NoSuchElementException;
        if (isBroken) {
            Law law = previousAnswer ? Law.NEXT_RETURNS : Law.NEXT_THROWS;
            reportThrown(law, call.receiver(), thrown);
        }
        return isBroken;
    }

    private void follow(Invoker call, int count) {
        if (previousCount != count - 1) {
            previous = null;
        }
        if (previous == null || previousReceiver != call.receiver()) {
            readings = 0;
        }
    }

    /** An iterator promises nothing once another call may have changed what it iterates over. */
    private boolean followsHasNext(int age) {
        return previous == LawMethod.HAS_NEXT && readings > 0 && age == readings + 1;
    }

    /** The calls of a law count as a specification: they are no coverage, and have its budget. */
    private void judgeApart(LawMethod method, Invoker call, int age) {
        int state = Checks.interrupt();
        try {
            judge(method, call, age);
        } catch (RuntimeException | Error noVerdict) {
            // The search makes the same calls itself, and the exception is judged there.
        } finally {
            Checks.resume(state);
            if (Budget.specificationCut) {
                Budget.resumeAfterCut();
            }
        }
    }

    private void judge(LawMethod method, Invoker call, int age) {
        Object receiver = call.receiver();
        boolean isChained = previous == method;
        switch (method) {
            case EQUALS -> {
                if (!hasStrategy) {
                    Object first = isChained ? previousReceiver : null;
                    Equality.judge(first, receiver, call.argument(0), call.answer());
                }
            }
            case COMPARE_TO ->
                    Orders.judgeComparable(
                            isChained ? previousReceiver : null, receiver, call.argument(0));
            case COMPARE ->
                    Orders.judgeComparator(
                            receiver,
                            isChained ? previousArgument : null,
                            call.argument(0),
                            call.argument(1));
            case NEXT -> {
                if (followsHasNext(age) && !previousAnswer) {
                    report(Law.NEXT_THROWS, receiver);
                }
            }
            case SIZE, CONTAINS -> {
                if (!hasStrategy) {
                    Containers.judge(receiver);
                }
                if (!hasStrategy && method == LawMethod.CONTAINS && call.answer()) {
                    Containers.judgeMember(receiver, call.argument(0));
                }
            }
            default -> {}
        }
    }

    /** An error is the JVM's trouble, and a view may rightly notice that it is out of date. */
    private boolean isBlamable(Throwable thrown, Invoker call) {
        return !hasStub
                && !hasStrategy
                && isOwn(call.receiver())
                && thrown instanceof RuntimeException
                && !(thrown instanceof ConcurrentModificationException);
    }

    static boolean isOwn(Object object) {
        return object != null && Startup.sourceClasses.contains(object.getClass().getName());
    }

    private static void reportThrown(Law law, Object blamed, Throwable thrown) {
        Failure failure = failure(law, blamed);
        failure.thrown = thrown;
        Failures.add(failure);
    }

    /** The values are those of the law's terms, in the order of {@code Law::terms} in Rust. */
    static void report(Law law, Object blamed, Object... values) {
        Failure failure = failure(law, blamed);
        failure.values = new LinkedHashMap<>();
        for (Object value : values) {
            failure.values.put(failure.values.size(), String.valueOf(value));
        }
        // The program may have caught the abort, and then have answered anything.
        if (!Budget.specificationCut) {
            Failures.add(failure);
        }
    }

    private static Failure failure(Law law, Object blamed) {
        Failure failure = new Failure(FailureKind.LAW, law.ordinal());
        failure.className = blamed.getClass().getName();
        return failure;
    }
}
