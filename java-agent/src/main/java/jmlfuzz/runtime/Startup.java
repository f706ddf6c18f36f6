package jmlfuzz.runtime;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jmlfuzz.generated.worker.MemoryLayout;
import jmlfuzz.generated.worker.PlaceKind;
import jmlfuzz.generated.worker.WorkerSetup;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.contract.Computed;
import jmlfuzz.runtime.contract.Definedness;
import jmlfuzz.runtime.contract.Explanation;
import jmlfuzz.runtime.contract.Initialised;
import jmlfuzz.runtime.contract.Invariants;
import jmlfuzz.runtime.contract.Muting;
import jmlfuzz.runtime.contract.Pairs;
import jmlfuzz.runtime.contract.StubContracts;
import jmlfuzz.runtime.coverage.Lookups;
import jmlfuzz.runtime.coverage.Probes;
import jmlfuzz.runtime.frame.Mutability;
import jmlfuzz.runtime.frame.TrackedField;
import jmlfuzz.runtime.frame.WriteLog;
import jmlfuzz.runtime.input.Answers;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.input.Wishes;
import jmlfuzz.runtime.runrac.ExternalChecker;
import jmlfuzz.runtime.runrac.Runrac;
import jmlfuzz.runtime.stated.Addresses;
import jmlfuzz.runtime.stated.Beans;
import jmlfuzz.runtime.stated.Laws;
import jmlfuzz.runtime.stated.Refusals;
import jmlfuzz.runtime.values.Links;
import jmlfuzz.runtime.values.LocSet;
import jmlfuzz.runtime.values.Seq;
import jmlfuzz.runtime.values.Snapshots;
import jmlfuzz.runtime.values.SpecMap;

/**
 * What a worker learns before it runs anything. The other runtime classes copy these into static
 * final fields when they initialise, and the JIT then treats them as constants.
 */
public final class Startup {
    /** How many coverage counters the instrumented program uses. */
    public static int counters;

    /** How many more are set aside for the classes of dependencies. */
    public static int dependencyCounters;

    /**
     * The mapped file in which workers share out those counters. Null if dependencies get no
     * probes.
     */
    public static ByteBuffer registry;

    /** Whether the values of sub-expressions are recorded. */
    public static boolean explaining;

    /** Whether string arguments are interned, as literals are. */
    public static boolean interning;

    /**
     * Null unless the run confirms a failure: then the conjuncts that {@link Muting} leaves alone.
     */
    public static BitSet neededConjuncts;

    /** The classes compiled from the given sources. */
    public static Set<String> sourceClasses = Set.of();

    /** Those of them that come from test sources. */
    public static Set<String> testClasses = Set.of();

    /** The file for a driver's input. */
    public static String inputFile;

    /** Whether a JMLKelinci driver's calls of {@code runrac} are answered. */
    public static boolean hasRunrac;

    /** Whether preconditions are ignored. */
    public static boolean admitsEverything;

    /** Whether an integer overflow makes its input invalid, and is no failure. */
    public static boolean assumesNoOverflow;

    /** Whether NaN and the infinities do. */
    public static boolean assumesFinite;

    /** Null unless another checker decides which inputs are valid. */
    public static ExternalChecker externalChecker;

    /** The file that both processes map. */
    public static ByteBuffer memory;

    public static MemoryLayout layout;

    /** The classes with an initialiser that checked code may be the first to use. */
    static final List<Class<?>> USED_IN_CALLS =
            List.of(
                    Abort.class,
                    Addresses.class,
                    Answers.class,
                    Beans.class,
                    Budget.class,
                    Checks.class,
                    Computed.class,
                    Definedness.class,
                    Explanation.class,
                    Failure.class,
                    Failures.class,
                    Fields.class,
                    CheckedCall.class,
                    Runrac.class,
                    Initialised.class,
                    Invariants.class,
                    Laws.class,
                    Links.class,
                    LocSet.class,
                    Lookups.class,
                    Mutability.class,
                    Muting.class,
                    Pairs.class,
                    PlaceKind.class,
                    Probes.class,
                    Refusals.class,
                    Rejection.class,
                    Seq.class,
                    Shared.class,
                    Snapshots.class,
                    SpecMap.class,
                    StubContracts.class,
                    Threads.class,
                    TrackedField.class,
                    Wishes.class,
                    WriteLog.class);

    private Startup() {}

    /** Must come before any other class of the runtime is initialised. */
    public static void adopt(WorkerSetup setup) throws IOException {
        memory = map(setup.memoryFile());
        layout = setup.layout();
        counters = setup.counters();
        dependencyCounters = setup.dependencyCounters();
        registry = setup.registryFile() == null ? null : map(setup.registryFile());
        explaining = setup.explains();
        interning = setup.internsStrings();
        sourceClasses = new HashSet<>(setup.sourceClasses());
        testClasses = new HashSet<>(setup.testClasses());
        inputFile = setup.inputFile();
        hasRunrac = setup.runrac() != null;
        admitsEverything = setup.ignoresPreconditions();
        assumesNoOverflow = setup.assumesNoOverflow();
        assumesFinite = setup.assumesFinite();
        if (setup.neededConjuncts() != null) {
            neededConjuncts = new BitSet();
            for (int conjunct : setup.neededConjuncts()) {
                neededConjuncts.set(conjunct);
            }
        }
    }

    private static ByteBuffer map(String path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            return file.getChannel()
                    .map(FileChannel.MapMode.READ_WRITE, 0, file.length())
                    .order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    public static int allCounters() {
        return counters + dependencyCounters;
    }

    /** The program's counters and those that any worker has given to a dependency's class. */
    static int countersInUse() {
        return counters + (registry == null ? 0 : (int) registry.getLong(0));
    }

    /**
     * Initialises the runtime. If an initialiser first ran inside a deep recursion it could
     * overflow the stack, and its class would be unusable from then on.
     */
    public static void finish() {
        initialise(USED_IN_CALLS);
    }

    /** Includes the classes in which javac keeps the table for a switch on an enum. */
    public static void initialise(List<Class<?>> types) {
        for (Class<?> type : types) {
            for (Class<?> member : type.getNestMembers()) {
                if (member == type || member.isSynthetic()) {
                    ClassNames.initialise(member.getName(), member.getClassLoader());
                }
            }
        }
    }
}
