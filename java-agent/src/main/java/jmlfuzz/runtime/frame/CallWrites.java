package jmlfuzz.runtime.frame;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import jmlfuzz.runtime.Budget;

/**
 * One checked call's part of the {@link WriteLog}. It tells the <em>old</em> objects, which existed
 * at the call's entry, from those that the call has created.
 */
public final class CallWrites {
    /** Up to this many allocations, a linear search is faster than a hash set. */
    private static final int FEW_ALLOCATIONS = 32;

    public int firstWrite;
    int firstAllocation;
    private CallWrites outer;
    private int outerCopiesValidFrom;

    /** The receiver and the arguments. */
    private Object[] roots = new Object[4];

    private int rootCount;
    private Set<Object> hashed;
    private int hashedUpTo;

    public void start() {
        // Storing a reference costs more than comparing it, and these seldom change.
        if (outer != WriteLog.innermost) {
            outer = WriteLog.innermost;
        }
        outerCopiesValidFrom = WriteLog.copiesValidFrom;
        WriteLog.innermost = this;
        firstWrite = WriteLog.mark();
        firstAllocation = WriteLog.allocations;
        rootCount = 0;
        hashed = null;
    }

    public void addRoot(Object root) {
        if (rootCount == roots.length) {
            roots = Arrays.copyOf(roots, 2 * rootCount);
        }
        if (roots[rootCount++] != root) {
            roots[rootCount - 1] = root;
        }
    }

    public void stop() {
        WriteLog.innermost = outer;
        WriteLog.copiesValidFrom = outerCopiesValidFrom;
        if (outer == null && !WriteLog.isEmpty()) {
            WriteLog.clear();
        }
    }

    /** Whether the log shows that an object was allocated since the call's entry. */
    boolean sawAllocated(Object object) {
        int end = WriteLog.allocations;
        for (int i = end - 1; i >= Math.max(firstAllocation, end - FEW_ALLOCATIONS); i--) {
            if (WriteLog.allocated[i] == object) {
                return true;
            }
        }
        if (end - firstAllocation <= FEW_ALLOCATIONS) {
            return false;
        } else if (hashed == null) {
            hashed = Collections.newSetFromMap(new IdentityHashMap<>());
            hashedUpTo = firstAllocation;
        }
        Budget.spendOnSpecification(end - hashedUpTo);
        for (; hashedUpTo < end; hashedUpTo++) {
            hashed.add(WriteLog.allocated[hashedUpTo]);
        }
        return hashed.contains(object);
    }

    /**
     * Whether an object is proved to have existed at the call's entry: it could then be reached
     * from the receiver, an argument or a static field. That the log shows no allocation is no
     * proof, since allocations in the JDK and in libraries are not logged.
     */
    public boolean isOld(Object object) {
        if (object instanceof TrackedField) {
            return true;
        } else if (sawAllocated(object)) {
            return false;
        }
        return new HeapAtEntry(firstWrite).reaches(Arrays.copyOf(roots, rootCount), true, object);
    }
}
