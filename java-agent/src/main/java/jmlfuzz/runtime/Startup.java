package jmlfuzz.runtime;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.Computed;
import jmlfuzz.runtime.contract.Definedness;
import jmlfuzz.runtime.contract.Explanation;
import jmlfuzz.runtime.contract.Initialised;
import jmlfuzz.runtime.contract.Invariants;
import jmlfuzz.runtime.contract.Muting;
import jmlfuzz.runtime.contract.Pairs;
import jmlfuzz.runtime.contract.Snapshots;
import jmlfuzz.runtime.coverage.Comparisons;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.frame.Mutability;
import jmlfuzz.runtime.frame.TrackedField;
import jmlfuzz.runtime.frame.WriteLog;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.runrac.ExternalChecker;
import jmlfuzz.runtime.runrac.Runrac;

/**
 * What a worker learns before it runs anything. The other runtime classes copy these into static
 * final fields when they initialise, and the JIT then treats them as constants.
 */
public final class Startup {
    /** How many coverage counters the instrumented program uses. */
    public static int counters;

    /** How many more are set aside for the classes of dependencies. */
    public static int dependencyCounters;

    /** The mapped file in which workers share those out. Null if dependencies get no probes. */
    public static ByteBuffer registry;

    /** Whether the values of sub-expressions are recorded. */
    public static boolean explaining;

    /** Whether string arguments are interned, as literals are. */
    public static boolean interning;

    /** Null unless the run confirms a failure: then the sites that {@link Muting} leaves alone. */
    public static BitSet neededSites;

    /** The classes compiled from the given sources. */
    public static Set<String> sourceClasses = Set.of();

    /** The file for a driver's input. */
    public static String inputFile;

    /** Whether preconditions are ignored. */
    public static boolean admitsEverything;

    /** Null unless another checker decides which inputs are valid. */
    public static ExternalChecker externalChecker;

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
                    Definedness.class,
                    Explanation.class,
                    Failures.class,
                    Fields.class,
                    CheckedCall.class,
                    Runrac.class,
                    Initialised.class,
                    Invariants.class,
                    Mutability.class,
                    Muting.class,
                    Pairs.class,
                    Probes.class,
                    Shared.class,
                    Snapshots.class,
                    Threads.class,
                    TrackedField.class,
                    WriteLog.class);

    private Startup() {}

    public static int allCounters() {
        return counters + dependencyCounters;
    }

    /** Those that some worker has handed out. The first word of the registry counts them. */
    static int countersInUse() {
        return counters + (registry == null ? 0 : (int) registry.getLong(0));
    }

    /** An initialiser that first ran on an almost full stack would fail, and for good. */
    public static void finish() {
        for (Class<?> type : USED_IN_CALLS) {
            ClassNames.initialise(type.getName(), type.getClassLoader());
        }
    }
}
