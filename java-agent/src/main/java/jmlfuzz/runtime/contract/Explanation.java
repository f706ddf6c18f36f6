package jmlfuzz.runtime.contract;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.runtime.Display;
import jmlfuzz.runtime.Startup;

/**
 * The values of the sub-expressions of the conjunct being evaluated. Only the JVM that confirms a
 * finding records them; elsewhere the JIT removes the calls.
 */
public final class Explanation {
    static final boolean ENABLED = Startup.explaining;

    /** Stands for the whole conjunct, where no single sub-expression is to blame. */
    public static final int WHOLE_CONJUNCT = -1;

    private static final List<Integer> EXPRESSIONS = new ArrayList<>();
    private static final List<String> VALUES = new ArrayList<>();
    private static Map<Integer, String> whenUndefined;

    private Explanation() {}

    public static void begin() {
        if (ENABLED) {
            truncate(0);
            whenUndefined = null;
        }
    }

    /** The result of a clause that fails by being reached, and has no values to show. */
    public static long plainlyFalse() {
        begin();
        return 1;
    }

    public static void show(int expression, long value) {
        if (ENABLED) {
            record(expression, Long.toString(value));
        }
    }

    /** The caller boxes the value only if this is true. */
    public static boolean wanted() {
        return ENABLED;
    }

    public static void show(int expression, Object value) {
        record(expression, Display.of(value));
    }

    /** Drops what a quantifier recorded, when no single instance decided it. */
    public static void forget(int expression) {
        if (ENABLED && EXPRESSIONS.contains(expression)) {
            truncate(EXPRESSIONS.indexOf(expression));
        }
    }

    /** Keeps the values that first made something undefined: a quantifier goes on after that. */
    public static void undefined(int expression, String reason) {
        if (ENABLED && whenUndefined == null) {
            whenUndefined = current();
            whenUndefined.put(expression, Names.UNDEFINED_VALUE + reason);
        }
    }

    static void threw(Throwable thrown) {
        if (ENABLED) {
            undefined(WHOLE_CONJUNCT, "it throws " + thrown.getClass().getName());
        }
    }

    static Map<Integer, String> take(boolean undefined) {
        return undefined && whenUndefined != null ? whenUndefined : current();
    }

    /** Puts back what {@link #take} gave. */
    static void restore(Map<Integer, String> values) {
        if (ENABLED) {
            begin();
            values.forEach(Explanation::record);
        }
    }

    /** An expression that is recorded again starts the next instance of a quantifier. */
    private static void record(int expression, String value) {
        forget(expression);
        EXPRESSIONS.add(expression);
        VALUES.add(value);
    }

    private static Map<Integer, String> current() {
        Map<Integer, String> values = new LinkedHashMap<>();
        for (int i = 0; i < EXPRESSIONS.size(); i++) {
            values.put(EXPRESSIONS.get(i), VALUES.get(i));
        }
        return values;
    }

    private static void truncate(int size) {
        EXPRESSIONS.subList(size, EXPRESSIONS.size()).clear();
        VALUES.subList(size, VALUES.size()).clear();
    }
}
