package jmlfuzz.runtime.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.runtime.Budget;

/** Checks the invariants of an argument or a result, whose declared type may not know of any. */
public final class Invariants {
    /**
     * {@code src/contract/backend/checker/invariants.rs} gives this method to each class with
     * invariants. It is found by reflection, since the program could see an added interface.
     */
    private static final String CHECKER = Names.GENERATED + "invariants";

    private static final ClassValue<Optional<Method>> CHECKERS =
            new ClassValue<>() {
                @Override
                protected Optional<Method> computeValue(Class<?> type) {
                    try {
                        Method checker = type.getMethod(CHECKER, CheckedCall.class, int.class);
                        return Optional.of(checker).filter(Method::trySetAccessible);
                    } catch (NoSuchMethodException promisesNothing) {
                        return Optional.empty();
                    }
                }
            };

    /** An array of objects may hold itself. */
    private static final int DEEPEST_ARRAY = 3;

    private Invariants() {}

    /** The receiver has been checked already. */
    public static void check(CheckedCall call, Object value, Object receiver) {
        check(call, value, receiver, DEEPEST_ARRAY);
    }

    /**
     * After the input has changed or made an object by code that has no checks: rejects the input
     * unless the invariants hold, of that object and of the others, which may speak of it.
     */
    public static void require(Object changed, Object[] others) {
        StubContracts.heed(probe(changed));
        for (Object other : others) {
            StubContracts.heed(other == changed ? 0 : Math.max(probe(other), 0));
        }
    }

    /** The same after fields were set in any of some objects. */
    public static void requireOfAll(Object[] objects) {
        for (Object object : objects) {
            StubContracts.heed(probe(object));
        }
    }

    static long probe(Object value) {
        CheckedCall probe = CheckedCall.probe(value);
        int state = Checks.interrupt();
        long verdict;
        try {
            check(probe, value, null);
        } finally {
            verdict = probe.endProbe();
            Checks.resume(state);
        }
        return verdict;
    }

    private static void check(CheckedCall call, Object value, Object receiver, int depth) {
        if (value instanceof Object[] elements) {
            for (int i = 0; i < elements.length && depth > 0; i++) {
                check(call, elements[i], receiver, depth - 1);
            }
        } else if (value != null && value != receiver) {
            Method checker = CHECKERS.get(value.getClass()).orElse(null);
            if (checker != null) {
                Budget.weighCheck();
                invoke(checker, call, value);
            }
        }
    }

    private static void invoke(Method checker, CheckedCall call, Object value) {
        try {
            checker.invoke(value, call, 0);
        } catch (InvocationTargetException trouble) {
            // A checker catches all but the JVM's own troubles.
            throw (Error) trouble.getCause();
        } catch (IllegalAccessException madeAccessible) {
            throw new IllegalStateException(madeAccessible);
        }
    }
}
