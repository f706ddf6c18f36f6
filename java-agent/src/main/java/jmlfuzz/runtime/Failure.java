package jmlfuzz.runtime;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Something that went wrong in a run. The Rust process decides whether it is a finding. */
public final class Failure {
    public static final int CLAUSE_FALSE = 0;
    public static final int CLAUSE_UNDEFINED = 1;
    public static final int CLAUSE_CUT = 2;
    public static final int PRECONDITION = 3;
    public static final int EXCEPTION = 4;
    public static final int STACK_OVERFLOW = 5;
    public static final int OUT_OF_MEMORY = 6;
    public static final int LINKAGE = 7;
    public static final int EXIT = 8;
    public static final int OUT_OF_STEPS = 9;
    public static final int UNWATCHED = 10;
    public static final int ONLY_EXTERNAL_ADMITS = 11;
    public static final int ONLY_EXTERNAL_REJECTS = 12;
    public static final int BLOCKED = 13;
    public static final int ASSUMPTION_FALSE = 14;
    public static final int OVERFLOW = 15;
    public static final int ILL_DEFINED = 16;
    public static final int THREAD_ENDED = 17;

    /** No conjunct has this number. */
    public static final int NO_SITE = Integer.MAX_VALUE;

    /** Generated members start with this. */
    public static final String GENERATED = "$jml$";

    /** Those through which the lambdas of an interface with a contract are called. */
    public static final String LAMBDA_WRAPPER = GENERATED + "lambda";

    private static final int LONGEST_MESSAGE = 300;

    /** A chain of causes may be a circle. */
    private static final int MOST_CAUSES = 8;

    public final int kind;

    /** The conjunct, or for {@link #OUT_OF_STEPS} the counter. */
    public final int site;

    /** The index of the call in the input. */
    public int call;

    /** Set if a precondition on the way here could not be evaluated. */
    public boolean unconfirmed;

    /** The first {@code assume} of the run that was false, or could not be evaluated. */
    public int assumption = NO_SITE;

    /** What happened, where no exception says it. */
    public String message = "";

    public String className = "";
    public int line;
    public Throwable thrown;
    public Map<Integer, String> values = Map.of();

    public Failure(int kind, int site) {
        this.kind = kind;
        this.site = site;
    }

    /** A failure at the topmost frame in the given sources, after skipping some of those. */
    static Failure at(int kind, StackTraceElement[] trace, int skipped) {
        return new Failure(kind, 0).locate(trace, skipped);
    }

    /** The failure that an exception stands for, when it is not allowed. */
    public static Failure of(Throwable thrown) {
        return of(thrown, 0);
    }

    /** The site is {@link #NO_SITE} if the program made the call, and so may still catch it. */
    public static Failure of(Throwable thrown, int site) {
        StackTraceElement[] trace = thrown.getStackTrace();
        Failure failure;
        if (thrown instanceof StackOverflowError) {
            failure = inCycle(trace);
        } else if (thrown instanceof OutOfMemoryError) {
            failure = at(OUT_OF_MEMORY, trace, 0);
        } else {
            failure = new Failure(comesFromLinking(thrown) ? LINKAGE : EXCEPTION, site);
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

    /** Tells which exception was under way and where it came from, without being that. */
    public void name(Throwable underWay) {
        Failure other = of(underWay);
        String text = other.exceptionMessage();
        message = other.exceptionClass() + (text.isEmpty() ? "" : ": " + text);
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
        return caller < trace.length && trace[caller].getClassName().contains(GENERATED);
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
        return at(STACK_OVERFLOW, first == null ? trace : new StackTraceElement[] {first}, 0);
    }

    private static boolean precedes(StackTraceElement a, StackTraceElement b) {
        int byClass = a.getClassName().compareTo(b.getClassName());
        return byClass == 0 ? a.getLineNumber() < b.getLineNumber() : byClass < 0;
    }

    private static boolean isInSources(StackTraceElement frame) {
        return Startup.sourceClasses.contains(frame.getClassName())
                && !frame.getMethodName().startsWith(GENERATED);
    }

    /** Whether later calls may fail only because of it. */
    public boolean hasConsequences() {
        return (kind != CLAUSE_UNDEFINED && kind != CLAUSE_CUT && kind < UNWATCHED)
                || kind == OVERFLOW;
    }

    /** Equal for failures that tell the Rust process nothing new. */
    public long identity() {
        long identity = 4L * kind + (unconfirmed ? 1 : 0) + (assumption == NO_SITE ? 0 : 2);
        identity = identity * 1_000_003 + site;
        identity = identity * 1_000_003 + line;
        identity = identity * 1_000_003 + className.hashCode();
        return identity * 1_000_003 + exceptionClass().hashCode();
    }

    public String exceptionClass() {
        return thrown == null ? "" : thrown.getClass().getName();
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
