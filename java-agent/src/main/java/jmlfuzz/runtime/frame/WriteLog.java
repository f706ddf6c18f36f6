package jmlfuzz.runtime.frame;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Optional;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.coverage.Probes;

/**
 * The stores and allocations of the program, logged for as long as some call has a {@link
 * CallWrites}. The probes of {@code WriteProbes} call the public methods, before a store or after
 * an allocation.
 */
public final class WriteLog {
    private static final int MOST_ENTRIES = 1 << 19;

    /** How many of the latest allocations and copies are searched, to skip a needless entry. */
    private static final int RECENT = 4;

    /** How many levels of nested arrays and containers are logged when a library is given one. */
    private static final int DEEPEST_PASSED = 3;

    static Write[] writes = new Write[0];
    public static int size;
    static Object[] allocated = new Object[64];
    static int allocations;

    /** Set once an entry could not be made. Frame conditions then cannot be judged. */
    public static boolean isIncomplete;

    /** The watch of the innermost call that has one. While it is null, nothing is logged. */
    public static CallWrites innermost;

    /**
     * The entry at which the latest check started. A copy from before it is of no use to that
     * check, so the object has to be copied again.
     */
    static int copiesValidFrom;

    private static final int[] RECENT_COPIES = new int[RECENT];
    private static int copies;

    private WriteLog() {}

    public static void field(Object target, Class<?> owner, String name, int number) {
        if (isOn() && target != null && !isJustAllocated(target)) {
            addField(target, TrackedField.named(owner, name, number));
        }
    }

    /**
     * The field is resolved even while nothing is logged, to list it in {@link
     * TrackedField#staticReferences}. An object that is stored now is an old one to later calls.
     */
    public static void staticField(Class<?> owner, String name, int number) {
        TrackedField field = TrackedField.named(owner, name, number);
        if (isOn()) {
            addField(field, field);
        }
    }

    /**
     * Logged though coverage is not being recorded: a JML {@code set} statement is evaluated as a
     * specification, but its store counts as the program's.
     */
    public static void ghostField(Object target, Class<?> owner, String name, int number) {
        TrackedField field = TrackedField.named(owner, name, number);
        if (innermost != null && !Checks.initialising() && field != null) {
            addField(field.isStatic ? field : target, field);
        }
    }

    public static void element(Object array, int index) {
        if (isOn()
                && array != null
                && !isJustAllocated(array)
                && index >= 0
                && index < Array.getLength(array)) {
            Write write = add(array, null, index);
            if (write != null) {
                write.keepElement();
            }
        }
    }

    /** Before a call into the JDK that may change an array or a container. */
    public static void whole(Object target) {
        if (isOn() && target != null && !isJustAllocated(target) && !isCopied(target)) {
            if (target.getClass().isArray() || Contents.isContainer(target)) {
                addCopy(target);
            }
        }
    }

    /** Before an object is passed to a method of the JDK whose effects are not known. */
    public static void handedToJdk(Object object) {
        if (isOn()) {
            logPassed(object, false, DEEPEST_PASSED);
        }
    }

    /**
     * The same for a library or reflection, which may also set the fields of the program's objects.
     */
    public static void handedToLibrary(Object object) {
        if (isOn()) {
            logPassed(object, true, DEEPEST_PASSED);
        }
    }

    public static void allocated(Object object) {
        if (isOn() && allocations < MOST_ENTRIES) {
            if (allocations == allocated.length) {
                allocated = Arrays.copyOf(allocated, 2 * allocations);
            }
            allocated[allocations++] = object;
        }
    }

    /** After an array of arrays is created. */
    public static void allocatedRows(Object array) {
        if (isOn() && array != null) {
            if (array instanceof Object[] rows) {
                for (Object row : rows) {
                    allocatedRows(row);
                }
            }
            allocated(array);
        }
    }

    /** Returns the index of the next entry, for a check that covers the writes from now on. */
    public static int mark() {
        copiesValidFrom = size;
        return size;
    }

    static boolean isEmpty() {
        return (size | allocations) == 0 && !isIncomplete;
    }

    public static void clear() {
        for (int i = 0; i < size; i++) {
            writes[i].target = null;
            writes[i].reference = null;
        }
        for (int i = 0; i < allocations; i++) {
            allocated[i] = null;
        }
        innermost = null;
        size = 0;
        allocations = 0;
        isIncomplete = false;
    }

    private static void logPassed(Object object, boolean maySetFields, int depth) {
        if (object == null || isIncomplete || isCopied(object) || Mutability.isImmutable(object)) {
            return;
        }
        Object inner = object instanceof Optional<?> some ? new Object[] {some.orElse(null)} : null;
        if (object.getClass().isArray() || Contents.isContainer(object)) {
            // It is copied even if it was just allocated, since it may hold old objects.
            addCopy(object);
            inner = isIncomplete ? null : writes[size - 1].reference;
        } else if (inner == null
                && !isJustAllocated(object)
                && (maySetFields || !Mutability.isWhollyOfSources(object))
                && add(object, null, Write.UNSEEN) != null) {
            RECENT_COPIES[copies++ & (RECENT - 1)] = size - 1;
        }
        if (depth > 0 && inner instanceof Object[] elements) {
            for (Object element : elements) {
                logPassed(element, maySetFields, depth - 1);
            }
        }
    }

    private static boolean isOn() {
        return innermost != null && Probes.recording && Checks.onFuzzThread();
    }

    /**
     * Whether the innermost call has just allocated an object. Stores to it need no entry, since it
     * is new to all the enclosing calls too.
     */
    private static boolean isJustAllocated(Object target) {
        int first = Math.max(innermost.firstAllocation, allocations - RECENT);
        for (int i = allocations - 1; i >= first; i--) {
            if (allocated[i] == target) {
                return true;
            }
        }
        return false;
    }

    private static boolean isCopied(Object target) {
        for (int at : RECENT_COPIES) {
            if (at >= copiesValidFrom
                    && at < size
                    && writes[at].target == target
                    && writes[at].index < 0) {
                return true;
            }
        }
        return false;
    }

    private static void addField(Object target, TrackedField field) {
        Write write = field == null ? null : add(target, field, 0);
        if (write != null && field.isReference) {
            write.reference = field.reference(target);
        } else if (write != null) {
            write.bits = field.bits(target);
        }
    }

    /**
     * Copies as a specification would, without coverage: a JDK container may be a view of one of
     * the program's, whose code then runs.
     */
    private static void addCopy(Object target) {
        int interrupted = Checks.interrupt();
        try {
            Object copy = isIncomplete ? null : Contents.copy(target);
            isIncomplete |= copy == null || Budget.spendOnSpecification(Array.getLength(copy) / 8);
            Write write = isIncomplete ? null : add(target, null, Write.WHOLE);
            if (write != null) {
                write.reference = copy;
                RECENT_COPIES[copies++ & (RECENT - 1)] = size - 1;
            }
        } catch (RuntimeException | Abort unreadable) {
            isIncomplete = true;
        } finally {
            Checks.resume(interrupted);
        }
    }

    private static Write add(Object target, TrackedField field, int index) {
        if (size == writes.length && !grow()) {
            return null;
        }
        Write write = writes[size++];
        write.target = target;
        write.field = field;
        write.index = index;
        return write;
    }

    private static boolean grow() {
        if (size >= MOST_ENTRIES) {
            isIncomplete = true;
            return false;
        }
        Write[] grown = Arrays.copyOf(writes, Math.max(2 * size, 64));
        for (int i = size; i < grown.length; i++) {
            grown[i] = new Write();
        }
        writes = grown;
        return true;
    }
}
