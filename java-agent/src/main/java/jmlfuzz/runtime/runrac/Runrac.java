package jmlfuzz.runtime.runrac;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.Reserved;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.contract.Checks;

/**
 * Does the work of JMLKelinci's {@code runrac} command inside this JVM. It calls the named {@code
 * main} in the project's {@code jml/} folder, which calls stubs that hold the preconditions. An
 * input is rejected only if one of those direct calls breaks its precondition, or {@code main}
 * throws.
 */
public final class Runrac {
    private static final Map<String, MethodHandle> MAINS = new HashMap<>();

    private static ClassLoader jmlLoader;
    private static int conjunctCount;

    public static boolean evaluating;

    /**
     * Whether the program is a JMLKelinci project. In any other, the JIT removes what this guards.
     */
    public static final boolean IS_PRESENT = Startup.hasRunrac;

    private static int calls;
    private static boolean rejected;
    private static int rejectedAt;

    private static boolean passed;
    private static boolean refused;

    private Runrac() {}

    /**
     * The loader holds the classes of {@code jml/}, whose contracts have {@code conjuncts}
     * conjuncts.
     */
    public static void install(ClassLoader loader, int conjuncts) {
        jmlLoader = loader;
        conjunctCount = conjuncts;
    }

    public static boolean isEvaluating() {
        return IS_PRESENT && evaluating;
    }

    public static void reset() {
        evaluating = false;
        passed = false;
        refused = false;
    }

    /** Whether any {@code runrac} call of this run has admitted the input. */
    public static boolean hasPassed() {
        return passed;
    }

    public static boolean hasRefused() {
        return refused;
    }

    static boolean admits(String mainClass, String[] arguments) {
        boolean admits = evaluate(main(mainClass), arguments);
        if (Startup.externalChecker != null) {
            boolean embedded = admits;
            admits = Startup.externalChecker.admits(mainClass, arguments);
            Failures.compareCheckers(embedded, admits, rejectedAt);
        }
        passed |= admits;
        refused |= !admits;
        return admits;
    }

    /**
     * What to add to a conjunct's number in the next stub call: see {@link Reserved#STEERED_CALLS}.
     */
    public static int nextConjunctOffset() {
        return Math.min(calls++, Reserved.STEERED_CALLS - 1) * conjunctCount;
    }

    public static void reject(int conjunct) {
        rejected = true;
        rejectedAt = conjunct;
        throw Abort.INSTANCE;
    }

    private static boolean evaluate(MethodHandle main, String[] arguments) {
        calls = 0;
        rejected = false;
        rejectedAt = BatchCodes.NO_CONJUNCT;
        if (Startup.admitsEverything) {
            return true;
        }
        int depth = Checks.startRunrac();
        try {
            main.invokeExact(arguments.clone());
            return !rejected;
        } catch (Throwable uncaught) {
            return false;
        } finally {
            Checks.endRunrac(depth);
        }
    }

    /** Throws a LinkageError if the class is missing, which must not look like an invalid input. */
    private static MethodHandle main(String mainClass) {
        MethodHandle main = MAINS.get(mainClass);
        if (main == null) {
            try {
                Method method =
                        Class.forName(mainClass, true, jmlLoader).getMethod("main", String[].class);
                method.setAccessible(true);
                main = MethodHandles.lookup().unreflect(method).asFixedArity();
            } catch (ReflectiveOperationException missing) {
                throw new NoClassDefFoundError("jml/ has no " + mainClass + " with a main method");
            }
            MAINS.put(mainClass, main);
        }
        return main;
    }
}
