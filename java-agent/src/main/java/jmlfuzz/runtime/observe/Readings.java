package jmlfuzz.runtime.observe;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.observe.Measure;
import jmlfuzz.generated.observe.Reading;
import jmlfuzz.runtime.Fields;

/** Turns the operands of a call into the numbers of a sample. */
public final class Readings {
    /** What a member is found by, for each class. Reflection would copy it each time. */
    private static final ClassValue<Map<String, Object>> MEMBERS =
            new ClassValue<>() {
                @Override
                protected Map<String, Object> computeValue(Class<?> type) {
                    return new HashMap<>();
                }
            };

    private Readings() {}

    /** Null if the way leads through null, or a getter throws. */
    public static Double of(Reading reading, Object[] operands, Class<?> owner) {
        try {
            boolean isStatic = reading.operand() == null;
            Object value = isStatic ? null : operands[reading.operand()];
            for (String member : reading.members()) {
                if (value == null && !isStatic) {
                    return null;
                }
                value = member(isStatic ? owner : value.getClass(), value, member);
                isStatic = false;
            }
            return measure(value, reading.measure());
        } catch (ReflectiveOperationException | RuntimeException | Error unreadable) {
            return null;
        }
    }

    private static Object member(Class<?> type, Object object, String name)
            throws ReflectiveOperationException {
        if (name.equals("[0]")) {
            return Array.getLength(object) == 0 ? null : Array.get(object, 0);
        }
        Object member = MEMBERS.get(type).get(name);
        if (member == null) {
            member = find(type, name);
            MEMBERS.get(type).put(name, member);
        }
        return member instanceof Field field
                ? Fields.read(field, object)
                : ((Method) member).invoke(object);
    }

    private static Object find(Class<?> type, String name) throws ReflectiveOperationException {
        boolean isMethod = name.endsWith("()");
        String plain = name.replace("()", "");
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            try {
                AccessibleObject found =
                        isMethod ? owner.getDeclaredMethod(plain) : owner.getDeclaredField(plain);
                found.setAccessible(true);
                return found;
            } catch (NoSuchMethodException | NoSuchFieldException inherited) {
                continue;
            }
        }
        return type.getMethod(plain);
    }

    private static Double measure(Object value, Measure measure) {
        if (value == null) {
            return measure == Measure.PRESENCE ? Double.valueOf(0) : null;
        }
        return switch (measure) {
            case PRESENCE -> Double.valueOf(1);
            case VALUE -> Double.valueOf(number(value));
            case LENGTH -> Double.valueOf(length(value));
            case LEAST_VALUE, GREATEST_VALUE, LEAST_MAGNITUDE ->
                    extreme(value, measure, Measure.VALUE);
            case LEAST_PRESENCE -> extreme(value, measure, Measure.PRESENCE);
            case LEAST_LENGTH, GREATEST_LENGTH -> extreme(value, measure, Measure.LENGTH);
        };
    }

    private static Double extreme(Object all, Measure measure, Measure ofEach) {
        Object elements =
                all instanceof List<?> list
                        ? list.toArray()
                        : all instanceof String text ? text.toCharArray() : all;
        boolean isGreatest =
                measure == Measure.GREATEST_VALUE || measure == Measure.GREATEST_LENGTH;
        Double extreme = null;
        for (int i = Array.getLength(elements) - 1; i >= 0; i--) {
            Double measured = measure(Array.get(elements, i), ofEach);
            if (measured != null) {
                double number = measure == Measure.LEAST_MAGNITUDE ? Math.abs(measured) : measured;
                extreme =
                        extreme == null
                                ? number
                                : isGreatest
                                        ? Math.max(extreme, number)
                                        : Math.min(extreme, number);
            }
        }
        return extreme;
    }

    private static double number(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (value instanceof Enum<?> constant) {
            return constant.ordinal();
        }
        return value instanceof Character character ? character : ((Number) value).doubleValue();
    }

    private static int length(Object value) {
        if (value instanceof Collection<?> collection) {
            return collection.size();
        } else if (value instanceof Map<?, ?> map) {
            return map.size();
        }
        return value instanceof String text ? text.length() : Array.getLength(value);
    }
}
