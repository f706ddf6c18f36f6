package jmlfuzz.runtime.runrac;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.contract.Checks;

/**
 * The resident checker of a JMLKelinci project. It runs the caller in {@code jml/} against its
 * stubs; only the preconditions of that caller's own calls, and an exception, can reject an input.
 */
public final class Runrac {
    /** One conjunct may guard several calls, and is steered apart for this many of them. */
    public static final int STEERED_CALLS = 8;

    private static final Map<String, MethodHandle> MAINS = new HashMap<>();

    private static ClassLoader stubs;
    private static int sites;

    public static boolean evaluating;
    private static int calls;
    private static boolean rejected;
    private static int rejectedAt;

    private static boolean passed;
    private static boolean refused;

    private Runrac() {}

    /** The loader holds the classes of {@code jml/}, whose contracts have that many conjuncts. */
    public static void install(ClassLoader loader, int conjuncts) {
        stubs = loader;
        sites = conjuncts;
    }

    public static boolean isPresent() {
        return stubs != null;
    }

    public static void reset() {
        evaluating = false;
        passed = false;
        refused = false;
    }

    /** Whether some check of this run has admitted the input. */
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

    /** What to add to a conjunct's number for the next call, so that it has its own distance. */
    public static int nextSiteOffset() {
        return Math.min(calls++, STEERED_CALLS - 1) * sites;
    }

    public static void reject(int site) {
        rejected = true;
        rejectedAt = site;
        throw Abort.INSTANCE;
    }

    private static boolean evaluate(MethodHandle main, String[] arguments) {
        calls = 0;
        rejected = false;
        rejectedAt = Failure.NO_SITE;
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

    /** A missing class must not look like an invalid input, so it is an error in the driver. */
    private static MethodHandle main(String mainClass) {
        MethodHandle main = MAINS.get(mainClass);
        if (main == null) {
            try {
                Method method =
                        Class.forName(mainClass, true, stubs).getMethod("main", String[].class);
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
