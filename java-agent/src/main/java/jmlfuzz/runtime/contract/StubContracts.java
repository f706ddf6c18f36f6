package jmlfuzz.runtime.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Rejection;
import jmlfuzz.runtime.stated.Companions;

/**
 * Checks a call of a stub. The program answers for the precondition, as for any method. An answer
 * that breaks the postcondition is no finding, and makes the input invalid.
 */
public final class StubContracts {
    /** The checkers that a stub inherits, by name. On the plain classes it has none. */
    private static final ClassValue<Map<String, Method>> CHECKERS =
            new ClassValue<>() {
                @Override
                protected Map<String, Method> computeValue(Class<?> type) {
                    Map<String, Method> checkers = new HashMap<>();
                    List<Method> methods = Companions.methodsFor(type);
                    methods.addAll(List.of(type.getMethods()));
                    for (Method method : methods) {
                        if (method.getName().startsWith(Names.GENERATED)
                                && method.trySetAccessible()) {
                            checkers.put(method.getName(), method);
                        }
                    }
                    return checkers;
                }
            };

    private StubContracts() {}

    /**
     * @param method stands for the method of this stub, whose contract may call that method again
     * @param number the end of the names of the method's checkers
     */
    public static void check(
            Object method, Object stub, int number, Object[] arguments, Object answer) {
        Map<String, Method> checkers = CHECKERS.get(stub.getClass());
        Method enter = checkers.get(Names.GENERATED + "enter" + number);
        if (enter == null) {
            return;
        } else if (!Checks.onFuzzThread() || Checks.initialising()) {
            Failures.doubtValidity();
            return;
        }
        CheckedCall byProgram = (CheckedCall) invoke(enter, stub, arguments);
        if (Checks.returning(byProgram)) {
            byProgram.finish();
        }
        CheckedCall probe = Budget.aborted ? null : CheckedCall.probe(method);
        if (probe == null) {
            return;
        }
        Method returned = checkers.get(Names.GENERATED + "returned" + number);
        List<Object> atExit = new ArrayList<>(List.of(probe));
        atExit.addAll(Arrays.asList(arguments));
        if (atExit.size() < returned.getParameterCount()) {
            atExit.add(answer);
        }
        int state = Checks.interrupt();
        long verdict;
        try {
            Checks.lend(probe);
            invoke(enter, stub, arguments);
            invoke(returned, stub, atExit.toArray());
        } finally {
            verdict = probe.endProbe();
            Checks.resume(state);
        }
        heed(verdict);
    }

    /** Takes the verdict of a probe on something that the input itself has done. */
    static void heed(long verdict) {
        if (verdict > 0) {
            throw Rejection.ofInput();
        } else if (verdict < 0) {
            Failures.doubtValidity();
        }
        if (Budget.specificationCut && !Checks.inSpecification) {
            Budget.resumeAfterCut();
        }
    }

    private static Object invoke(Method checker, Object stub, Object[] arguments) {
        try {
            return checker.invoke(stub, arguments);
        } catch (InvocationTargetException trouble) {
            // A checker catches all but the JVM's own troubles.
            throw (Error) trouble.getCause();
        } catch (IllegalAccessException madeAccessible) {
            throw new IllegalStateException(madeAccessible);
        }
    }
}
