package jmlfuzz.runtime.values;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.input.ClassNames;

/**
 * The values with which a quantifier without a finite range is tried: those that some roots lead
 * to, their neighbours, and the ends of the range.
 */
public final class Samples {
    /** The result of a conjunct that its samples have not decided. */
    public static final long UNDECIDED = -4;

    /** The search through the roots stops here, since it is repeated for each call. */
    private static final int MOST_VISITED = 64;

    private Samples() {}

    /**
     * A quantifier that its samples leave open is given the value that favours its conjunct. After
     * that, only "false" is a verdict.
     */
    public static long verdict(boolean isLeftOpen, long result) {
        return isLeftOpen && (result == 0 || result == CheckedCall.UNDEFINED) ? UNDECIDED : result;
    }

    public static Object[] objects(Class<?> type, int most, Object[] roots) {
        List<Object> objects = new ArrayList<>();
        for (Object object : Reached.near(roots, MOST_VISITED)) {
            boolean isOfChecker = object instanceof Wide || object instanceof SpecValue;
            if (type.isInstance(object) && !isOfChecker && objects.size() < most) {
                objects.add(object);
            }
        }
        return objects.toArray();
    }

    /** They are boxed as longs, and lie from {@code first} to {@code last}. */
    public static Object[] integers(long first, long last, int most, Object[] roots) {
        Set<Object> samples = new LinkedHashSet<>();
        List<Number> near = numbers(most, roots);
        near.addAll(0, List.of(first, last, 0L));
        for (int i = 0; i < near.size() && samples.size() < most; i++) {
            long value = near.get(i).longValue();
            for (long sample : new long[] {value, value - 1, value + 1}) {
                if (first <= sample && sample <= last) {
                    samples.add(sample);
                }
            }
        }
        return samples.toArray();
    }

    /** They are boxed as doubles. NaN and the infinities are left out: few clauses mean them. */
    public static Object[] floats(double greatest, int most, Object[] roots) {
        Set<Object> samples = new LinkedHashSet<>(List.of(0.0, 1.0, -1.0, greatest, -greatest));
        List<Number> near = numbers(most, roots);
        for (int i = 0; i < near.size() && samples.size() < most; i++) {
            double value = near.get(i).doubleValue();
            if (Math.abs(value) < greatest) {
                samples.addAll(List.of(value, Math.nextDown(value), Math.nextUp(value)));
            }
        }
        return samples.toArray();
    }

    private static List<Number> numbers(int most, Object[] roots) {
        List<Number> numbers = new ArrayList<>();
        for (Object object : Reached.near(roots, MOST_VISITED)) {
            addIfNumber(object, numbers);
            for (Field field : Fields.of(object.getClass())) {
                addIfNumber(Fields.read(field, object), numbers);
            }
            int length = object.getClass().isArray() ? Array.getLength(object) : 0;
            for (int i = 0; i < length && numbers.size() < most; i++) {
                addIfNumber(Array.get(object, i), numbers);
            }
        }
        return numbers;
    }

    /** A length counts as a number too. */
    private static void addIfNumber(Object value, List<Number> numbers) {
        if (value instanceof Wide wide) {
            numbers.add(wide.saturated());
        } else if (value != null && value.getClass().isArray()) {
            numbers.add(Array.getLength(value));
        } else if (value == null || !ClassNames.isOfJdk(value.getClass())) {
            return;
        } else if (value instanceof Number number) {
            numbers.add(number);
        } else if (value instanceof Character character) {
            numbers.add((int) character);
        } else if (value instanceof String text) {
            numbers.add(text.length());
        } else if (value instanceof Collection<?> collection) {
            numbers.add(collection.size());
        }
    }
}
