package jmlfuzz.runtime;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/**
 * What a worker learns before it runs anything. The other runtime classes copy these into static
 * final fields when they initialise, and the JIT then treats them as constants.
 */
public final class Startup {
    /** How many coverage counters the instrumented program uses. */
    public static int counters;

    /** Whether the values of sub-expressions are recorded. */
    public static boolean explaining;

    /** Whether string arguments are interned, as literals are. */
    public static boolean interning;

    /** The classes compiled from the given sources. */
    public static Set<String> sourceClasses = Set.of();

    /** The file for a driver's input. */
    public static String inputFile;

    /** Whether preconditions are ignored. */
    public static boolean admitsEverything;

    /** Null unless another checker decides which inputs are valid. */
    public static Referee referee;

    /** The mapped file, and where its parts start. */
    public static ByteBuffer memory;

    public static int seenOffset;
    public static int distancesOffset;
    public static int callsOffset;
    public static int batchOffset;
    public static int countsOffset;

    /** The classes with an initialiser that checked code may be the first to use. */
    static final List<Class<?>> USED_IN_CALLS =
            List.of(
                    Abort.class,
                    Budget.class,
                    Checks.class,
                    Comparisons.class,
                    Computed.class,
                    Explanation.class,
                    Failures.class,
                    Fields.class,
                    Frame.class,
                    Gate.class,
                    Pairs.class,
                    Probes.class,
                    Shared.class,
                    Snapshots.class,
                    TrackedField.class,
                    WriteLog.class);

    private Startup() {}

    /** An initialiser that first ran on an almost full stack would fail, and for good. */
    public static void finish() {
        for (Class<?> type : USED_IN_CALLS) {
            ClassNames.initialise(type.getName(), type.getClassLoader());
        }
    }
}
