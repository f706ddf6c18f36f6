package jmlfuzz.export;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import jmlfuzz.link.Json;

/** Describes values as JSON for Rust's {@code Seen}, without running any code of the program. */
final class Values {
    private static final int DEEPEST = 6;
    private static final int MOST_SCALARS = 1 << 20;
    private static final int MOST_OBJECTS = 1000;

    /** The package from which a test must be able to name a class. Null if any will do. */
    private final String testPackage;

    private final List<Object> named = new ArrayList<>();
    private int scalarsLeft;
    private int objectsLeft;
    private boolean isWholeNamed;

    Values(String testPackage) {
        this.testPackage = testPackage;
    }

    /** Returns the number that stands for the object from here on. */
    int name(Object object) {
        named.add(object);
        return named.size() - 1;
    }

    /** Whether {@link #of} gives the number of the object, in place of its content. */
    boolean isNamed(Object value) {
        for (Object object : named) {
            if (object == value) {
                return value != null && !isOfJdk(value) && !value.getClass().isArray();
            }
        }
        return false;
    }

    Json of(Object value) {
        return of(value, true);
    }

    /** Gives numbers only for the objects inside the value. */
    Json ofUnnamed(Object value) {
        return of(value, false);
    }

    private Json of(Object value, boolean mayBeNamed) {
        isWholeNamed = mayBeNamed;
        scalarsLeft = MOST_SCALARS;
        objectsLeft = MOST_OBJECTS;
        try {
            return describe(value, 0);
        } catch (RuntimeException changedMeanwhile) {
            return kind("opaque");
        }
    }

    Json ofThrown(Throwable thrown) {
        Class<?> type = thrown.getClass();
        while (!isNameable(type)) {
            type = type.getSuperclass();
        }
        return kind("thrown").put("class", type.getCanonicalName());
    }

    private Json describe(Object value, int depth) {
        if (value == null) {
            return kind("null");
        } else if (depth > DEEPEST || objectsLeft-- <= 0) {
            return kind("opaque");
        } else if (value instanceof Enum<?> constant && isNameable(constant.getDeclaringClass())) {
            String type = constant.getDeclaringClass().getCanonicalName();
            return kind("constant").put("class", type).put("name", constant.name());
        }
        Class<?> type = value.getClass();
        if (type.isArray() && isNameable(type)) {
            return array(value, depth);
        }
        Json ofJdk = isOfJdk(value) ? ofJdk(value, depth) : null;
        for (int i = 0; ofJdk == null && (isWholeNamed || depth > 0) && i < named.size(); i++) {
            if (named.get(i) == value) {
                return kind("named").put("number", i);
            }
        }
        return ofJdk == null ? kind("opaque") : ofJdk;
    }

    static boolean isOfJdk(Object value) {
        return value.getClass().getModule().getLayer() == ModuleLayer.boot();
    }

    /** Whether the description of a value leaves nothing for its {@code toString} to add. */
    static boolean isWrittenInFull(Object value) {
        return isOfJdk(value) && (primitive(value) != null || isDescribedByToString(value));
    }

    private Json ofJdk(Object value, int depth) {
        if (primitive(value) != null) {
            return kind("scalar").put("primitive", primitive(value)).put("bits", bits(value));
        } else if (value instanceof String text) {
            return text(kind("text"), text);
        } else if (isDescribedByToString(value)) {
            return text(kind("printed").put("class", value.getClass().getName()), value.toString());
        } else if (value instanceof Optional<?> optional) {
            return items(kind("optional"), optional.stream().toArray(), depth);
        } else if (value instanceof Collection<?> all) {
            String kind = all instanceof List ? "list" : all instanceof Set ? "set" : "queue";
            return all.size() > objectsLeft ? null : items(kind(kind), all.toArray(), depth);
        } else if (value instanceof Map<?, ?> map && map.size() <= objectsLeft) {
            List<Object> flat = new ArrayList<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                flat.add(entry.getKey());
                flat.add(entry.getValue());
            }
            return items(kind("map"), flat.toArray(), depth);
        }
        return null;
    }

    private Json array(Object array, int depth) {
        int length = Array.getLength(array);
        if (length > (array instanceof Object[] ? objectsLeft : scalarsLeft)) {
            return kind("long_array").put("length", length);
        } else if (array instanceof Object[] objects) {
            return items(
                    kind("array").put("class", array.getClass().getCanonicalName()),
                    objects,
                    depth);
        }
        scalarsLeft -= length;
        List<Long> scalars = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            scalars.add(bits(Array.get(array, i)));
        }
        String primitive = array.getClass().getComponentType().getName();
        return kind("packed").put("primitive", primitive).put("scalars", scalars);
    }

    private Json items(Json container, Object[] items, int depth) {
        List<Json> described = new ArrayList<>();
        for (Object item : items) {
            described.add(describe(item, depth + 1));
        }
        return container.put("items", described);
    }

    private Json text(Json json, String text) {
        scalarsLeft -= text.length();
        return scalarsLeft < 0 ? kind("opaque") : json.put("units", text.chars().boxed().toList());
    }

    private static Json kind(String kind) {
        return new Json().put("kind", kind);
    }

    private static String primitive(Object value) {
        return switch (value.getClass().getName()) {
            case "java.lang.Boolean" -> "boolean";
            case "java.lang.Byte" -> "byte";
            case "java.lang.Short" -> "short";
            case "java.lang.Character" -> "char";
            case "java.lang.Integer" -> "int";
            case "java.lang.Long" -> "long";
            case "java.lang.Float" -> "float";
            case "java.lang.Double" -> "double";
            default -> null;
        };
    }

    private static long bits(Object boxed) {
        if (boxed instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (boxed instanceof Character character) {
            return character;
        }
        Number number = (Number) boxed;
        boolean isFloating = boxed instanceof Float || boxed instanceof Double;
        return isFloating ? Double.doubleToLongBits(number.doubleValue()) : number.longValue();
    }

    /** Whether the value's {@code toString} has a specified form, and shows the whole value. */
    private static boolean isDescribedByToString(Object value) {
        return value instanceof BigInteger
                || value instanceof BigDecimal
                || value instanceof TemporalAccessor
                || value instanceof TemporalAmount
                || value instanceof UUID
                || value instanceof CharSequence
                || value instanceof java.io.StringWriter
                || value instanceof java.util.BitSet
                || value instanceof OptionalInt
                || value instanceof OptionalLong
                || value instanceof OptionalDouble;
    }

    /** Whether the source of a test can refer to a class by its name. */
    private boolean isNameable(Class<?> type) {
        if (type.isArray()) {
            return type.getComponentType().isPrimitive() || isNameable(type.getComponentType());
        }
        int modifiers = type.getModifiers();
        boolean isInTestPackage = testPackage == null || type.getPackageName().equals(testPackage);
        Module module = type.getModule();
        boolean isPackageVisible =
                module.isExported(type.getPackageName())
                        || (isInTestPackage && module.getLayer() != ModuleLayer.boot());
        return type.getCanonicalName() != null
                && isPackageVisible
                && (Modifier.isPublic(modifiers)
                        || (isInTestPackage && !Modifier.isPrivate(modifiers)))
                && (type.getDeclaringClass() == null || isNameable(type.getDeclaringClass()));
    }
}
