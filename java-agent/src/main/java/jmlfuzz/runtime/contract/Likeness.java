package jmlfuzz.runtime.contract;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.frame.Contents;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.values.Elements;
import jmlfuzz.runtime.values.Seq;
import jmlfuzz.runtime.values.SpecValue;

/** Whether two values that share no mutable object have the same content. */
public final class Likeness {
    /** Whether the program's own {@code equals} decides for its classes. */
    private final boolean trustsEquals;

    /** The pairs being compared. A pair that is met again, in a cycle, counts as alike. */
    private final Map<Object, Object> assumed = new IdentityHashMap<>();

    private Likeness(boolean trustsEquals) {
        this.trustsEquals = trustsEquals;
    }

    /** An {@code equals} may pass over something that the method reads, so every field counts. */
    public static boolean ofInputs(Object one, Object other) {
        return new Likeness(false).of(one, other);
    }

    public static boolean ofOutputs(Object one, Object other) {
        return new Likeness(true).of(one, other);
    }

    /** For the agent's own use, outside a clause. What cannot be compared counts as alike. */
    public static boolean mayHold(Object one, Object other) {
        Checks.startSpecification();
        try {
            return ofOutputs(one, other);
        } catch (RuntimeException | Error unknown) {
            return true;
        } finally {
            Checks.endCall();
        }
    }

    private boolean of(Object one, Object other) {
        if (one == other || one == null || other == null || one instanceof Enum) {
            return one == other;
        } else if (one instanceof String || one instanceof Boolean || one instanceof Integer) {
            return one.equals(other);
        } else if (assumed.get(one) == other) {
            return true;
        } else if (Budget.spendOnSpecification(1)) {
            throw Abort.INSTANCE;
        }
        assumed.put(one, other);
        boolean isAlike = ofObjects(one, other);
        if (!isAlike) {
            assumed.remove(one);
        }
        return isAlike;
    }

    private boolean ofObjects(Object one, Object other) {
        Class<?> type = one.getClass();
        if (type.isArray()) {
            return ofArrays(one, other);
        } else if (one instanceof Seq first && other instanceof Seq second) {
            return ofArrays(first.elements(), second.elements());
        } else if (one instanceof SpecValue || other instanceof SpecValue) {
            return Elements.same(one, other);
        } else if (one instanceof Map<?, ?> map) {
            return other instanceof Map<?, ?> second
                    && inAnyOrder(map.entrySet(), second.entrySet());
        } else if (one instanceof List || one instanceof Deque) {
            return (other instanceof List || other instanceof Deque)
                    && ofArrays(Contents.copy(one), Contents.copy(other));
        } else if (one instanceof Collection<?> members) {
            return other instanceof Collection<?> second && inAnyOrder(members, second);
        } else if (one instanceof Map.Entry<?, ?> entry
                && other instanceof Map.Entry<?, ?> second) {
            return of(entry.getKey(), second.getKey()) && of(entry.getValue(), second.getValue());
        } else if (one instanceof Optional<?> optional && other instanceof Optional<?> second) {
            return of(optional.orElse(null), second.orElse(null));
        } else if (Contents.isContainer(one) && Contents.isContainer(other)) {
            return ofArrays(Contents.copy(one), Contents.copy(other));
        } else if ((trustsEquals || ClassNames.isOfJdk(type)) && hasEquals(type)) {
            return one.equals(other);
        }
        return type == other.getClass() && ofFields(one, other);
    }

    private boolean ofArrays(Object one, Object other) {
        if (!other.getClass().isArray() || Array.getLength(one) != Array.getLength(other)) {
            return false;
        } else if (one instanceof Object[] first && other instanceof Object[] second) {
            for (int i = 0; i < first.length; i++) {
                if (!of(first[i], second[i])) {
                    return false;
                }
            }
            return true;
        }
        return one.getClass() == other.getClass() && Contents.isLike(one, other);
    }

    private boolean inAnyOrder(Collection<?> one, Collection<?> other) {
        List<Object> unmatched = new ArrayList<>(other);
        for (Object member : one) {
            int match = 0;
            while (match < unmatched.size() && !of(member, unmatched.get(match))) {
                match++;
            }
            if (match == unmatched.size()) {
                return false;
            }
            unmatched.remove(match);
        }
        return unmatched.isEmpty();
    }

    /** The fields of the JDK's classes are out of reach, so such an object has no known content. */
    private boolean ofFields(Object one, Object other) {
        for (Field field : Fields.of(one.getClass())) {
            if (!of(Fields.read(field, one), Fields.read(field, other))) {
                return false;
            }
        }
        Class<?> base = one.getClass();
        while (!ClassNames.isOfJdk(base)) {
            base = base.getSuperclass();
        }
        if (base != Object.class && base != Record.class && base != Number.class) {
            throw Computed.UNKNOWN;
        }
        return true;
    }

    /** A record's implicit {@code equals}, which is final, compares arrays by identity. */
    private static boolean hasEquals(Class<?> type) {
        try {
            Method equals = type.getMethod("equals", Object.class);
            return equals.getDeclaringClass() != Object.class
                    && !(type.isRecord() && Modifier.isFinal(equals.getModifiers()));
        } catch (NoSuchMethodException impossible) {
            return false;
        }
    }
}
