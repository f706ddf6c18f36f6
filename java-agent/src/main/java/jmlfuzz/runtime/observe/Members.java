package jmlfuzz.runtime.observe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import jmlfuzz.generated.observe.Sight;
import jmlfuzz.runtime.Fields;
import jmlfuzz.runtime.input.ClassNames;

/** The fields and the getters that a program has given to one of its classes, by their names. */
final class Members {
    private static final ClassValue<Members> KNOWN =
            new ClassValue<>() {
                @Override
                protected Members computeValue(Class<?> type) {
                    return new Members(type);
                }
            };

    /** A name such as {@code getAndAdd} or {@code getNext} promises a change. */
    private static final Pattern GETTER =
            Pattern.compile("(get(?!And|Next|Or)|is|has)[A-Z].*|size|length|toString");

    /** Of two fields with one name, this has that of the subclass. */
    final Map<String, Field> fields = new LinkedHashMap<>();

    final Map<String, Field> statics = new LinkedHashMap<>();
    private final Class<?> type;
    private Map<String, Method> getters;

    private Members(Class<?> type) {
        this.type = type;
        for (Field field : Fields.of(type)) {
            fields.putIfAbsent(field.getName(), field);
        }
        for (Field field : ClassNames.isOfJdk(type) ? new Field[0] : type.getDeclaredFields()) {
            boolean isFixed =
                    Modifier.isFinal(field.getModifiers()) && field.getType().isPrimitive();
            if (Modifier.isStatic(field.getModifiers()) && !isFixed && !field.isSynthetic()) {
                statics.put(field.getName(), field);
            }
        }
    }

    static Members of(Class<?> type) {
        return KNOWN.get(type);
    }

    boolean isShapedLike(Members other) {
        return type.getName().equals(other.type.getName())
                && fields.keySet().equals(other.fields.keySet());
    }

    static boolean canRead(Field field, Sight sight) {
        return sight == Sight.PRIVATE
                || (!field.isSynthetic()
                        && isOpen(field.getModifiers(), sight)
                        && isOpen(field.getDeclaringClass().getModifiers(), sight));
    }

    /** In the order of their names. A JVM has one sight, so the first answer stays. */
    Map<String, Method> getters(Sight sight) {
        if (getters == null) {
            getters = new TreeMap<>();
            if (!ClassNames.isOfJdk(type)) {
                addGetters(type, sight);
            }
        }
        return getters;
    }

    private void addGetters(Class<?> owner, Sight sight) {
        if (isOpen(owner.getModifiers(), sight) && !owner.isAnonymousClass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (isOpen(method.getModifiers(), sight)
                        && isGetter(method)
                        && method.trySetAccessible()) {
                    getters.putIfAbsent(method.getName(), method);
                }
            }
        }
        List<Class<?>> supertypes = new ArrayList<>(List.of(owner.getInterfaces()));
        supertypes.add(owner.getSuperclass());
        for (Class<?> supertype : supertypes) {
            if (supertype != null && !ClassNames.isOfJdk(supertype)) {
                addGetters(supertype, sight);
            }
        }
    }

    private boolean isGetter(Method method) {
        boolean isAccessor = type.isRecord() && fields.containsKey(method.getName());
        return method.getParameterCount() == 0
                && method.getReturnType() != void.class
                && !Modifier.isStatic(method.getModifiers())
                && !method.isSynthetic()
                && (isAccessor || GETTER.matcher(method.getName()).matches());
    }

    private static boolean isOpen(int modifiers, Sight sight) {
        return sight == Sight.PUBLIC
                ? Modifier.isPublic(modifiers)
                : !Modifier.isPrivate(modifiers);
    }
}
