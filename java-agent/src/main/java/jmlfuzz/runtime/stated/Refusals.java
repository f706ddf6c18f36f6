package jmlfuzz.runtime.stated;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Failures;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.contract.Checks;

/** Tells an exception that the program throws on purpose from one that happens to it. */
public final class Refusals {
    /** The site of an exception that a dependency has made. */
    public static final int IN_DEPENDENCY = 0;

    /** The JVM throws these by itself, so a stack trace does not tell who has made one. */
    public static final Set<String> OF_THE_JVM =
            Set.of(
                    "java.lang.ArithmeticException",
                    "java.lang.ArrayIndexOutOfBoundsException",
                    "java.lang.ArrayStoreException",
                    "java.lang.ClassCastException",
                    "java.lang.IllegalMonitorStateException",
                    "java.lang.NegativeArraySizeException",
                    "java.lang.NullPointerException");

    /** javac writes the statement that throws this. */
    private static final String OF_JAVAC = "java.lang.MatchException";

    /** Every method of a class with such a simple name is there to refuse. */
    private static final Set<String> GUARD_CLASSES =
            Set.of("Assert", "Intrinsics", "Preconditions", "Validate", "Verify");

    /** What {@code Optional.orElseThrow} says unless the program has given it an exception. */
    private static final String NO_VALUE = "No value present";

    /** A stack trace takes microseconds to read, and a search may be refused millions of times. */
    private static final int NOTES_PER_SITE = 16;

    private static final Map<Integer, Integer> TIMES_NOTED = new HashMap<>();

    private static Throwable latest;
    private static int latestSite;

    private Refusals() {}

    /** After the program or a dependency has made an exception. The site stands for the place. */
    public static void made(Throwable thrown, int site) {
        latest = thrown;
        latestSite = site;
    }

    /**
     * Takes the place of the {@code Objects.requireNonNull} that javac adds, as for {@code a::b}.
     * That is no guard of the program's.
     */
    public static Object dereference(Object value) {
        if (value == null) {
            throw new NullPointerException();
        }
        return value;
    }

    /** Whether a throwable is known to come from the program or a dependency, and not the JDK. */
    public static boolean isMadeOutsideJdk(Throwable thrown) {
        return thrown == latest;
    }

    /** Tells whether an exception is a refusal. If it is, the run gets a failure that says so. */
    public static boolean note(Throwable thrown) {
        if (thrown instanceof Error || thrown.getClass().getName().equals(OF_JAVAC)) {
            return false;
        }
        boolean isOwn = thrown == latest && latestSite != IN_DEPENDENCY;
        if (isOwn && Checks.steering && isNotedEnough(latestSite)) {
            return true;
        }
        StackTraceElement[] trace = thrown.getStackTrace();
        if (!isOwn && !isOnPurpose(thrown, trace)) {
            return false;
        }
        Failure refusal = new Failure(FailureKind.REFUSED, 0).locate(trace, ownGuards(trace));
        refusal.thrown = thrown;
        Failures.add(refusal);
        return true;
    }

    private static boolean isNotedEnough(int site) {
        int times = TIMES_NOTED.getOrDefault(site, 0);
        if (times < NOTES_PER_SITE && Failures.areHeeded()) {
            TIMES_NOTED.put(site, times + 1);
        }
        return times >= NOTES_PER_SITE;
    }

    private static boolean isOnPurpose(Throwable thrown, StackTraceElement[] trace) {
        String name = thrown.getClass().getName();
        int own = 0;
        while (own < trace.length && !Failure.isInSources(trace[own])) {
            own++;
        }
        if (Startup.sourceClasses.contains(name)) {
            return true;
        } else if (own == trace.length) {
            // The input has built it, so only a throw statement can have set it off.
            return own > 0 && trace[0].getClassName().startsWith("jmlfuzz.generated.");
        }
        return own == 0 ? !OF_THE_JVM.contains(name) : isGuard(trace[own - 1], thrown);
    }

    /** Whether a method of the JDK or a library is only called so that it may throw. */
    private static boolean isGuard(StackTraceElement callee, Throwable thrown) {
        String method = callee.getMethodName();
        if (method.equals("orElseThrow")) {
            return !NO_VALUE.equals(thrown.getMessage());
        }
        return isInGuardClass(callee)
                || method.startsWith("check")
                || method.startsWith("require")
                || (method.endsWith("Exact") && callee.getClassName().endsWith("Math"));
    }

    private static boolean isInGuardClass(StackTraceElement frame) {
        String name = frame.getClassName();
        return GUARD_CLASSES.contains(name.substring(name.lastIndexOf('.') + 1));
    }

    /**
     * How many of the program's frames lie in guards of its own. A refusal belongs to their caller,
     * if the program has one.
     */
    private static int ownGuards(StackTraceElement[] trace) {
        int guards = 0;
        for (StackTraceElement frame : trace) {
            if (Failure.isInSources(frame)) {
                if (!isInGuardClass(frame)) {
                    return guards;
                }
                guards++;
            }
        }
        return 0;
    }
}
