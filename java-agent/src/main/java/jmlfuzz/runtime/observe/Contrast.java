package jmlfuzz.runtime.observe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import jmlfuzz.generated.jvm.Names;
import jmlfuzz.generated.observe.Sight;
import jmlfuzz.runtime.Abort;
import jmlfuzz.runtime.Budget;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.input.ClassNames;

/**
 * Finds the first place at which a value differs from its counterpart in another version. The two
 * have their classes from different loaders, so those are matched by their names.
 */
public final class Contrast {
    /** Beyond so many objects, the rest of two values counts as alike. */
    private static final int MOST_OBJECTS = 2000;

    /** How many getters may follow each other in a path. */
    private static final int MOST_GETTERS = 3;

    private final Sight sight;
    private final Sight sightOfClients;

    /** The pairs being compared. A pair that is met again, in a cycle, counts as alike. */
    private Map<Object, Object> assumed;

    private int objects;
    private int getters;

    /** Whether the program's getters and collections are asked, which runs its code. */
    private boolean mayCall;

    private Contrast(Sight sight, Sight sightOfClients) {
        this.sight = sight;
        this.sightOfClients = sightOfClients;
    }

    /**
     * Null if a client would see no difference. The program's code runs only if that is allowed,
     * and if some field differs: otherwise any difference lies in that code, and is found in its
     * own calls.
     */
    public static Gap between(Object old, Object now, Sight sight, boolean mayCall) {
        if (old == now) {
            return null;
        }
        try {
            Gap inFields = new Contrast(Sight.PRIVATE, sight).of(old, now);
            if (inFields == null || sight == Sight.PRIVATE) {
                return inFields;
            }
            Contrast outside = new Contrast(sight, sight);
            outside.mayCall = mayCall;
            return outside.of(old, now);
        } catch (RuntimeException | Error unreadable) {
            return null;
        }
    }

    /**
     * The same for the static fields of a class. A constant belongs to the code, and is no state.
     */
    public static Gap betweenStatics(Class<?> old, Class<?> now, Sight sight, boolean mayCall) {
        for (Field field : Members.of(old).statics.values()) {
            Field other = Members.of(now).statics.get(field.getName());
            boolean isState = sight == Sight.PRIVATE || !Modifier.isFinal(field.getModifiers());
            if (isState
                    && other != null
                    && Members.canRead(field, sight)
                    && Members.canRead(other, sight)) {
                Gap gap =
                        between(Fields.read(field, null), Fields.read(other, null), sight, mayCall);
                if (gap != null) {
                    return Gap.behind("." + field.getName(), gap);
                }
            }
        }
        return null;
    }

    private Gap of(Object old, Object now) {
        if (old == now) {
            return null;
        } else if (old == null || now == null) {
            return Gap.of(old, now);
        } else if (old instanceof String one && now instanceof String other) {
            return Gap.ofTexts(one, other);
        } else if (Leaves.isBoxed(old) || Leaves.isBoxed(now)) {
            return Gap.unlessEqual("", old, now);
        } else if (old instanceof Enum<?> one && now instanceof Enum<?> other) {
            return Gap.unlessEqual(".name()", one.name(), other.name());
        } else if (old instanceof Class<?> one && now instanceof Class<?> other) {
            return isOfAgent(one)
                    ? null
                    : Gap.unlessEqual(".getName()", one.getName(), other.getName());
        } else if (Leaves.hasText(old) && Leaves.hasText(now)) {
            return Gap.behind(".toString()", Gap.ofTexts(old.toString(), now.toString()));
        } else if (old.getClass().isArray()
                && old.getClass() == now.getClass()
                && !(old instanceof Object[])) {
            return Leaves.inPrimitives(old, now);
        }
        assumed = assumed == null ? new IdentityHashMap<>() : assumed;
        if (assumed.put(old, now) == now || ++objects > MOST_OBJECTS) {
            return null;
        }
        Gap gap = inContents(old, now);
        gap = gap == null ? inMembers(old, now) : gap;
        if (gap != null) {
            assumed.remove(old);
        }
        return gap;
    }

    private Gap inContents(Object old, Object now) {
        if (old instanceof Object[] one && now instanceof Object[] other) {
            return inOrder(Arrays.asList(one), Arrays.asList(other), ".length", "[", "]");
        } else if (!(mayCall || (holdsItself(old) && holdsItself(now)))) {
            return null;
        } else if (old instanceof List<?> one && now instanceof List<?> other) {
            return inOrder(one, other, ".size()", ".get(", ")");
        } else if (old instanceof Deque<?> one && now instanceof Deque<?> other) {
            return inOrder(one, other, ".size()", ".toArray()[", "]");
        } else if (old instanceof Map<?, ?> one && now instanceof Map<?, ?> other) {
            return inAnyOrder(one.entrySet(), other.entrySet(), old, now);
        } else if (old instanceof Collection<?> one && now instanceof Collection<?> other) {
            return inAnyOrder(one, other, old, now);
        } else if (old instanceof Map.Entry<?, ?> one && now instanceof Map.Entry<?, ?> other) {
            Gap gap = Gap.behind(".getKey()", of(one.getKey(), other.getKey()));
            return gap == null
                    ? Gap.behind(".getValue()", of(one.getValue(), other.getValue()))
                    : gap;
        } else if (old instanceof Optional<?> one && now instanceof Optional<?> other) {
            return Gap.behind(".orElse(null)", of(one.orElse(null), other.orElse(null)));
        } else if (old instanceof AtomicReference<?> one
                && now instanceof AtomicReference<?> other) {
            return Gap.behind(".get()", of(one.get(), other.get()));
        }
        return null;
    }

    private Gap inOrder(
            Collection<?> old, Collection<?> now, String size, String open, String close) {
        Gap gap = Gap.unlessEqual(size, old.size(), now.size());
        Iterator<?> ones = old.iterator();
        Iterator<?> others = now.iterator();
        for (int i = 0; gap == null && i < MOST_OBJECTS && ones.hasNext(); i++) {
            gap = of(ones.next(), others.next());
            gap = gap == null ? null : Gap.behind(open + i + close, gap);
        }
        return gap;
    }

    private Gap inAnyOrder(Collection<?> old, Collection<?> now, Object oldWhole, Object nowWhole) {
        if (old.size() != now.size() || old.size() > MOST_OBJECTS) {
            return Gap.unlessEqual(".size()", old.size(), now.size());
        }
        List<Object> unmatched = new ArrayList<>(now);
        for (Object member : old) {
            int match = 0;
            while (match < unmatched.size() && of(member, unmatched.get(match)) != null) {
                match++;
            }
            if (match == unmatched.size()) {
                return lacking(member, oldWhole, nowWhole);
            }
            unmatched.remove(match);
        }
        return null;
    }

    /** For a member of a set or a map that has no like in the other. */
    private Gap lacking(Object member, Object old, Object now) {
        Gap gap = null;
        if (now instanceof Map<?, ?> map
                && member instanceof Map.Entry<?, ?> entry
                && Gap.isLiteral(entry.getKey())) {
            gap =
                    Gap.behind(
                            ".get(" + Gap.spell(entry.getKey()) + ")",
                            of(entry.getValue(), map.get(entry.getKey())));
        } else if (now instanceof Collection<?> members && Gap.isLiteral(member)) {
            gap =
                    Gap.unlessEqual(
                            ".contains(" + Gap.spell(member) + ")", true, members.contains(member));
        }
        return gap == null ? Gap.of(old, now) : gap;
    }

    private Gap inMembers(Object old, Object now) {
        if (isOfAgent(old.getClass()) || isOfAgent(now.getClass())) {
            return null;
        }
        Members ones = Members.of(old.getClass());
        Members others = Members.of(now.getClass());
        if (sight == Sight.PRIVATE && !ones.isShapedLike(others)) {
            // A list of the JDK is as good as another. For any other classes, clients may see no
            // more.
            return ClassNames.isOfJdk(old.getClass()) && ClassNames.isOfJdk(now.getClass())
                    ? null
                    : sightOfClients == Sight.PRIVATE
                            ? new Gap(
                                    ".getClass().getName()",
                                    old.getClass().getName(),
                                    now.getClass().getName())
                            : Gap.of(old, now);
        }
        for (Field field : ones.fields.values()) {
            Field other = others.fields.get(field.getName());
            if (other != null && Members.canRead(field, sight) && Members.canRead(other, sight)) {
                Gap gap = of(Fields.read(field, old), Fields.read(other, now));
                if (gap != null) {
                    return Gap.behind("." + field.getName(), gap);
                }
            }
        }
        return mayCall && getters < MOST_GETTERS ? inGetters(ones, others, old, now) : null;
    }

    private Gap inGetters(Members ones, Members others, Object old, Object now) {
        for (Method getter : ones.getters(sight).values()) {
            Method other = others.getters(sight).get(getter.getName());
            if (other == null) {
                continue;
            }
            getters++;
            try {
                Object one = getter.invoke(old);
                Object another = other.invoke(now);
                Gap gap =
                        new Contrast(Sight.PRIVATE, sight).of(one, another) == null
                                ? null
                                : of(one, another);
                if (gap != null) {
                    return Gap.behind("." + getter.getName() + "()", gap);
                }
            } catch (ReflectiveOperationException notInThisState) {
                if (Budget.specificationCut) {
                    throw Abort.INSTANCE;
                }
            } finally {
                getters--;
            }
        }
        return null;
    }

    /**
     * Whether a container's content lies in the JDK's fields, so that only the JDK's code reads it.
     */
    private static boolean holdsItself(Object value) {
        Class<?> base = value.getClass();
        while (!ClassNames.isOfJdk(base)) {
            base = base.getSuperclass();
        }
        return base != Object.class
                && base != Record.class
                && !Modifier.isAbstract(base.getModifiers());
    }

    /** A lambda, or a stub that the input has made. */
    private static boolean isOfAgent(Class<?> type) {
        return type.isHidden()
                || type.getName().contains(Names.GENERATED)
                || type.getName().startsWith(Names.AGENT_PACKAGE);
    }
}
