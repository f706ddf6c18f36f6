package jmlfuzz.runtime.coverage;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import jmlfuzz.generated.worker.Reserved;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.frame.Contents;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.input.Invoker;

/**
 * Counts as coverage the set of fields and elements in which the results and receivers of a pair of
 * calls differ. A difference can spread through data with no branch to show it, and a leak of
 * information usually takes several such steps.
 */
public final class Divergence {
    private static final int MOST_DEPTH = 4;
    private static final int MOST_VALUES = 64;

    /** All elements from this index on share one path, or long arrays would flood the corpus. */
    private static final int DISTINCT_ELEMENTS = 3;

    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** For each value that differs, a hash of the fields and indices that lead to it. */
    private final Words differingPaths = new Words();

    private int valuesLeft = MOST_VALUES;

    private Divergence() {}

    public static void record(Invoker first, Invoker second, Object[] results) {
        Divergence divergence = new Divergence();
        Checks.startSpecification();
        try {
            divergence.compare(results[0], results[1], 1, 0);
            divergence.compare(first.receiver(), second.receiver(), -1, 0);
        } catch (RuntimeException | Error unreadable) {
            // The comparison only guides the search, so its failure is not reported.
            divergence.differingPaths.clear();
        } finally {
            Checks.endCall();
        }
        long hash = 0;
        for (int i = 0; i < divergence.differingPaths.size(); i++) {
            hash = extend(hash + divergence.differingPaths.get(i), 1);
        }
        Probes.hitFromEnd((int) hash & (Reserved.DIVERGENCE_COUNTERS - 1));
    }

    private void compare(Object one, Object other, long path, int depth) {
        if (one == other || depth > MOST_DEPTH || valuesLeft-- <= 0) {
            return;
        }
        if (one == null || other == null || one.getClass() != other.getClass()) {
            mark(path);
        } else if (one.getClass().isArray()) {
            compareArrays(one, other, path, depth);
        } else if (Contents.isContainer(one)) {
            compareArrays(Contents.copy(one), Contents.copy(other), path, depth);
        } else if (isPlainValue(one)) {
            if (!one.equals(other)) {
                mark(path);
            }
        } else {
            int step = 0;
            for (Field field : Fields.of(one.getClass())) {
                long inner = extend(path, step++);
                compare(Fields.read(field, one), Fields.read(field, other), inner, depth + 1);
            }
        }
    }

    private void compareArrays(Object one, Object other, long path, int depth) {
        int length = Math.min(Array.getLength(one), Array.getLength(other));
        if (Array.getLength(one) != Array.getLength(other)) {
            mark(path);
        }
        for (int i = 0; i < Math.min(length, MOST_VALUES); i++) {
            long inner = extend(path, Math.min(i, DISTINCT_ELEMENTS));
            if (one instanceof Object[] elements) {
                compare(elements[i], ((Object[]) other)[i], inner, depth + 1);
            } else if (Contents.differsAt(one, other, i)) {
                mark(inner);
            }
        }
    }

    /** Whether the value's {@code equals} runs no code of the program. */
    private static boolean isPlainValue(Object value) {
        return value instanceof Enum
                || value instanceof String
                || value instanceof Boolean
                || value instanceof Character
                || (value instanceof Number && ClassNames.isOfJdk(value.getClass()));
    }

    private static long extend(long path, int step) {
        return Long.rotateLeft(path * HASH_MULTIPLIER, Integer.SIZE) + step;
    }

    private void mark(long path) {
        for (int i = 0; i < differingPaths.size(); i++) {
            if (differingPaths.get(i) == path) {
                return;
            }
        }
        differingPaths.add(path);
    }
}
