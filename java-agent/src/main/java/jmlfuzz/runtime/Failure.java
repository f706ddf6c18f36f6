package jmlfuzz.runtime;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.generated.worker.FailureKind;
import jmlfuzz.runtime.frame.Change;
import jmlfuzz.runtime.observe.Difference;

/** Something that went wrong in a run. The Rust process decides whether it is a finding. */
public final class Failure {
    /** The start of the name of a method through which a lambda with a contract is called. */
    public static final String LAMBDA_WRAPPER = Names.GENERATED + "lambda";

    /** After these the program may be in a broken state, so later failures prove nothing. */
    private static final Set<FailureKind> WITH_CONSEQUENCES =
            EnumSet.of(
                    FailureKind.CLAUSE_FALSE,
                    FailureKind.LAW,
                    FailureKind.PRECONDITION,
                    FailureKind.EXCEPTION,
                    FailureKind.STACK_OVERFLOW,
                    FailureKind.OUT_OF_MEMORY,
                    FailureKind.LINKAGE,
                    FailureKind.EXIT,
                    FailureKind.OUT_OF_STEPS,
                    FailureKind.OVERFLOW);

    private static final int LONGEST_MESSAGE = 300;

    /** A chain of causes may be a circle. */
    private static final int MOST_CAUSES = 8;

    public final FailureKind kind;

    /** The conjunct, or for {@code OUT_OF_STEPS} the counter of the loop or the call. */
    public final int conjunct;

    /** The moment of the call in the input: its index, and how often it had been repeated. */
    public int call;

    /** Set if a precondition on the way here could not be evaluated. */
    public boolean unconfirmed;

    /** Set if it depends on the input whether the Rust process takes this for a refusal. */
    public boolean mayBeExcused;

    /** The first {@code assume} of the run that was false, or could not be evaluated. */
    public int assumption = BatchCodes.NO_CONJUNCT;

    /** What happened, where no exception says it. */
    public String message = "";

    /** Empty unless a clause failed as an exception left its method. */
    public String underWayClass = "";

    /** Null unless a frame condition is broken. */
    public Change changed;

    /** Null unless the program and its reference have done different things. */
    public Difference difference;

    public String className = "";
    public int line;
    public Throwable thrown;
    public Map<Integer, String> values = Map.of();

    public Failure(FailureKind kind, int conjunct) {
        this.kind = kind;
        this.conjunct = conjunct;
    }

    /**
     * A failure at the topmost stack frame in the given sources, after skipping so many such
     * frames.
     */
    static Failure at(FailureKind kind, StackTraceElement[] trace, int skipped) {
        return new Failure(kind, 0).locate(trace, skipped);
    }

    /** The failure that an exception stands for, when it is not allowed. */
    public static Failure of(Throwable thrown) {
        return of(thrown, 0);
    }

    /**
     * The conjunct is {@code NO_CONJUNCT} if the program itself made the call that threw, and so
     * may still catch the exception.
     */
    public static Failure of(Throwable thrown, int conjunct) {
        StackTraceElement[] trace = thrown.getStackTrace();
        Failure failure;
        if (thrown instanceof StackOverflowError) {
            failure = inCycle(trace);
        } else if (thrown instanceof OutOfMemoryError) {
            failure = at(FailureKind.OUT_OF_MEMORY, trace, 0);
        } else {
            failure =
                    new Failure(
                            comesFromLinking(thrown) ? FailureKind.LINKAGE : FailureKind.EXCEPTION,
                            conjunct);
            failure.locate(trace, 0);
        }
        failure.thrown = thrown;
        return failure;
    }

    /**
     * A class that cannot be loaded here is no bug, even once the program has wrapped the error.
     */
    private static boolean comesFromLinking(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
            if (cause instanceof LinkageError) {
                return true;
            }
            cause = cause.getCause();
        }
        return false;
    }

    public Failure locate(StackTraceElement[] trace, int skipped) {
        int toSkip = skipped;
        for (StackTraceElement frame : trace) {
            toSkip -= frame.getMethodName().startsWith(LAMBDA_WRAPPER) ? 1 : 0;
            // Bridge methods and the code that calls a checker have no line.
            if (isInSources(frame) && toSkip-- <= 0 && frame.getLineNumber() > 0) {
                className = frame.getClassName();
                line = frame.getLineNumber();
                break;
            }
        }
        return this;
    }

    /** Adds the exception that was under way when a clause failed, and where it was thrown. */
    public void addExceptionUnderWay(Throwable underWay) {
        underWayClass = underWay.getClass().getName();
        message = of(underWay).exceptionMessage();
        locate(underWay.getStackTrace(), 0);
    }

    /** Whether the topmost method of the sources has no caller but bridges and the fuzzer. */
    public static boolean isCalledByInvoker(StackTraceElement[] trace) {
        int callee = 0;
        while (callee < trace.length && !isInSources(trace[callee])) {
            if (trace[callee++].getMethodName().startsWith(LAMBDA_WRAPPER)) {
                return false;
            }
        }
        int caller = callee + 1;
        while (caller < trace.length
                && isInSources(trace[caller])
                && trace[caller].getLineNumber() < 0) {
            caller++;
        }
        return caller < trace.length && trace[caller].getClassName().contains(Names.GENERATED);
    }

    /** The stack can overflow anywhere in a cycle of calls, so its first line stands for it. */
    private static Failure inCycle(StackTraceElement[] trace) {
        Set<StackTraceElement> seen = new HashSet<>();
        StackTraceElement first = null;
        for (StackTraceElement frame : trace) {
            boolean repeats = isInSources(frame) && frame.getLineNumber() > 0 && !seen.add(frame);
            if (repeats && (first == null || precedes(frame, first))) {
                first = frame;
            }
        }
        return at(
                FailureKind.STACK_OVERFLOW,
                first == null ? trace : new StackTraceElement[] {first},
                0);
    }

    private static boolean precedes(StackTraceElement a, StackTraceElement b) {
        int byClass = a.getClassName().compareTo(b.getClassName());
        return byClass == 0 ? a.getLineNumber() < b.getLineNumber() : byClass < 0;
    }

    public static boolean isInSources(StackTraceElement frame) {
        return Startup.sourceClasses.contains(frame.getClassName())
                && !frame.getMethodName().startsWith(Names.GENERATED);
    }

    /** Whether later calls may fail only because of this failure. */
    public boolean hasConsequences() {
        return WITH_CONSEQUENCES.contains(kind);
    }

    /** Equal for failures that tell the Rust process nothing new. */
    public long identity() {
        long identity =
                4L * kind.ordinal()
                        + (unconfirmed ? 1 : 0)
                        + (assumption == BatchCodes.NO_CONJUNCT ? 0 : 2);
        identity = identity * 1_000_003 + conjunct;
        identity = identity * 1_000_003 + line;
        identity = identity * 1_000_003 + (difference == null ? 0 : difference.callable());
        identity = identity * 1_000_003 + className.hashCode();
        return identity * 1_000_003 + exceptionClass().hashCode();
    }

    public String exceptionClass() {
        return thrown == null ? "" : thrown.getClass().getName();
    }

    public String superclasses() {
        StringBuilder names = new StringBuilder();
        Class<?> type = thrown == null ? Throwable.class : thrown.getClass();
        while (type != Throwable.class) {
            type = type.getSuperclass();
            names.append(' ').append(type.getName());
        }
        return names.toString();
    }

    public String exceptionMessage() {
        String text;
        try {
            if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
                text = thrown.getCause().toString();
            } else {
                text = thrown == null ? message : thrown.getMessage();
            }
        } catch (RuntimeException | Error overridden) {
            text = null;
        }
        return text == null ? "" : Display.shorten(text, LONGEST_MESSAGE);
    }
}
