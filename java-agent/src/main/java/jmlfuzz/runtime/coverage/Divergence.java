package jmlfuzz.runtime.coverage;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.Words;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.frame.Contents;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.input.Invoker;

/**
 * Counts as coverage the places in which two calls have ended differently. A difference can spread
 * through data with no branch to show it, and a leak is mostly some steps of that away.
 */
public final class Divergence {
    /** The last counters of the map. {@code src/project/build.rs} sets them aside. */
    static final int COUNTERS = 256;

    private static final int MOST_DEPTH = 4;
    private static final int MOST_VALUES = 64;

    /** Later elements count as one place, or every array would fill the corpus. */
    private static final int DISTINCT_ELEMENTS = 3;

    private static final long SCATTER = 0x9E3779B97F4A7C15L;

    /** A hash of the way to each place that differs. */
    private final Words places = new Words();

    private int valuesLeft = MOST_VALUES;

    private Divergence() {}

    public static void record(Invoker first, Invoker second, Object[] results) {
        Divergence divergence = new Divergence();
        Checks.startSpecification();
        try {
            divergence.compare(results[0], results[1], 1, 0);
            divergence.compare(first.receiver(), second.receiver(), -1, 0);
        } catch (RuntimeException | Error unreadable) {
            // It only guides the search.
            divergence.places.clear();
        } finally {
            Checks.endCall();
        }
        long hash = 0;
        for (int i = 0; i < divergence.places.size(); i++) {
            hash = extend(hash + divergence.places.get(i), 1);
        }
        Probes.hitFromEnd((int) hash & (COUNTERS - 1));
    }

    private void compare(Object one, Object other, long way, int depth) {
        if (one == other || depth > MOST_DEPTH || valuesLeft-- <= 0) {
            return;
        }
        if (one == null || other == null || one.getClass() != other.getClass()) {
            mark(way);
        } else if (one.getClass().isArray()) {
            compareArrays(one, other, way, depth);
        } else if (Contents.isContainer(one)) {
            compareArrays(Contents.copy(one), Contents.copy(other), way, depth);
        } else if (isPlainValue(one)) {
            if (!one.equals(other)) {
                mark(way);
            }
        } else {
            int step = 0;
            for (Field field : Fields.of(one.getClass())) {
                long inner = extend(way, step++);
                compare(Fields.read(field, one), Fields.read(field, other), inner, depth + 1);
            }
        }
    }

    private void compareArrays(Object one, Object other, long way, int depth) {
        int length = Math.min(Array.getLength(one), Array.getLength(other));
        if (Array.getLength(one) != Array.getLength(other)) {
            mark(way);
        }
        for (int i = 0; i < Math.min(length, MOST_VALUES); i++) {
            long inner = extend(way, Math.min(i, DISTINCT_ELEMENTS));
            if (one instanceof Object[] elements) {
                compare(elements[i], ((Object[]) other)[i], inner, depth + 1);
            } else if (Contents.differsAt(one, other, i)) {
                mark(inner);
            }
        }
    }

    /** Its {@code equals} runs no code of the program. */
    private static boolean isPlainValue(Object value) {
        return value instanceof Enum
                || value instanceof String
                || value instanceof Boolean
                || value instanceof Character
                || (value instanceof Number && ClassNames.isOfJdk(value.getClass()));
    }

    private static long extend(long way, int step) {
        return Long.rotateLeft(way * SCATTER, Integer.SIZE) + step;
    }

    private void mark(long way) {
        for (int i = 0; i < places.size(); i++) {
            if (places.get(i) == way) {
                return;
            }
        }
        places.add(way);
    }
}
