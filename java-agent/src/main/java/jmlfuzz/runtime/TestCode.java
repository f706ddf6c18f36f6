package jmlfuzz.runtime;

import java.util.List;
import jmlfuzz.generated.jvm.Names;

/**
 * The user's test code, which mostly just builds arguments. Where it then throws or breaks a
 * contract, the program has been given something that it need not cope with, so the run proves
 * nothing.
 */
public final class TestCode {
    /** A lambda's hidden class is named after the class that made it, and this follows. */
    private static final String LAMBDA = "$$Lambda";

    /** Set during the call of a fuzz test or a property, whose own code is the judge. */
    public static boolean isUnderTest;

    private TestCode() {}

    /** Whether a failure in this class is none of the program's. */
    static boolean excuses(String className) {
        return !isUnderTest && Startup.testClasses.contains(className);
    }

    /** Call this where a clause has failed. A fake inherits the clauses of what it implements. */
    public static void excuseBrokenClause() {
        if (!Startup.testClasses.isEmpty()) {
            // A lambda's body has returned by now, and only a hidden frame tells whose it is.
            StackWalker walker = StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES);
            excuse(
                    walker.walk(
                            all -> all.map(StackWalker.StackFrame::toStackTraceElement).toList()));
        }
    }

    /**
     * Call this where an exception leaves a method with a contract. A fake may rightly throw a
     * checked exception, but any other mostly means that it lacks what was asked of it.
     */
    public static void excuseException(Throwable thrown) {
        if (!Startup.testClasses.isEmpty()
                && (thrown instanceof RuntimeException || thrown instanceof Error)) {
            excuse(List.of(thrown.getStackTrace()));
        }
    }

    /** The topmost method of the sources decides. A checker belongs to whoever has called it. */
    private static void excuse(List<StackTraceElement> stack) {
        for (StackTraceElement frame : stack) {
            String name = frame.getClassName();
            String owner = name.contains(LAMBDA) ? name.substring(0, name.indexOf(LAMBDA)) : name;
            if (Startup.sourceClasses.contains(owner)
                    && !frame.getMethodName().startsWith(Names.GENERATED)) {
                if (excuses(owner)) {
                    Failures.distrustRun();
                }
                return;
            }
        }
    }
}
