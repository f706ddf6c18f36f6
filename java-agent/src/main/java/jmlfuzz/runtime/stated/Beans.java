package jmlfuzz.runtime.stated;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.contract.Computed;
import jmlfuzz.runtime.contract.Distance;
import jmlfuzz.runtime.contract.Explanation;

/** Follows {@code @Valid} into an object, whose class is only known when the program runs. */
public final class Beans {
    /** {@code src/contract/backend/checker/companions.rs} writes this for each bean's class. */
    private static final String VALIDATOR = Names.GENERATED + "validate";

    private static final ClassValue<List<Method>> VALIDATORS =
            new ClassValue<>() {
                @Override
                protected List<Method> computeValue(Class<?> type) {
                    List<Method> validators = new ArrayList<>();
                    for (Method method : Companions.methodsFor(type)) {
                        if (method.getName().equals(VALIDATOR) && method.trySetAccessible()) {
                            validators.add(method);
                        }
                    }
                    return validators;
                }
            };

    /** The objects that are being validated. One that leads back to itself is valid there. */
    private static final Set<Object> OPEN = Collections.newSetFromMap(new IdentityHashMap<>());

    private Beans() {}

    /** Gives the result of a conjunct: 0 if an object, or each one in a container, is valid. */
    public static long distance(CheckedCall call, Object value) throws Throwable {
        if (value == null || !OPEN.add(value)) {
            return 0;
        }
        try {
            long total = Budget.instance() ? CheckedCall.CUT : 0;
            for (Method validator : VALIDATORS.get(value.getClass())) {
                total =
                        isSettled(total)
                                ? total
                                : add(total, (long) invoke(validator, call, value));
            }
            for (Object element : elements(value)) {
                total = isSettled(total) ? total : add(total, distance(call, element));
            }
            return total;
        } finally {
            OPEN.remove(value);
        }
    }

    /** Joins the results of two conjuncts. A false one decides, though the other has no verdict. */
    public static long add(long total, long result) {
        if (total > 0 && result > 0) {
            return Distance.sum(total, result);
        }
        return total > 0 || result > 0 ? Math.max(total, result) : Math.min(total, result);
    }

    /** The search wants to know of all that is wrong, and a reader of the first. */
    public static boolean isSettled(long total) {
        return total == CheckedCall.CUT || (total > 0 && Explanation.wanted());
    }

    /** A companion can name neither a private field, nor perhaps its class. */
    public static Object field(Object bean, String className, String name) {
        try {
            Class<?> owner = bean.getClass();
            while (!owner.getName().equals(className)) {
                owner = owner.getSuperclass();
            }
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(bean);
        } catch (ReflectiveOperationException | InaccessibleObjectException closed) {
            throw Computed.UNKNOWN;
        }
    }

    /** Calls a getter, which may be private or inherited. */
    public static Object property(Object bean, String getter) throws Throwable {
        for (Class<?> owner = bean.getClass(); owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(getter) && method.getParameterCount() == 0) {
                    return call(method, bean);
                }
            }
        }
        return call(bean.getClass().getMethod(getter), bean);
    }

    private static Object call(Method getter, Object bean) throws Throwable {
        if (!getter.trySetAccessible()) {
            throw Computed.UNKNOWN;
        }
        try {
            return getter.invoke(bean);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static Object invoke(Method validator, CheckedCall call, Object bean) throws Throwable {
        try {
            return validator.invoke(null, call, 0, bean);
        } catch (InvocationTargetException trouble) {
            throw trouble.getCause();
        }
    }

    private static Iterable<?> elements(Object value) {
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (value instanceof Map<?, ?> map) {
            return map.values();
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        // A path is an iterable of paths, without end.
        boolean isContainer = value instanceof Iterable && !(value instanceof java.nio.file.Path);
        return isContainer ? Constraints.listOf(value) : List.of();
    }
}
