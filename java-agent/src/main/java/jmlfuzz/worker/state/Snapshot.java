package jmlfuzz.worker.state;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import jmlfuzz.runtime.Startup;

/** The state that static fields lead to, as far as it can be put back. */
final class Snapshot {
    private static final int MOST_CELLS = 20_000;

    /**
     * Objects of the classes whose names start with these hold no state that a run should notice.
     */
    private static final List<String> STATELESS =
            List.of(
                    "java.math.",
                    "java.time.",
                    "java.nio.charset.",
                    "sun.nio.cs.",
                    "java.util.logging.",
                    "java.util.regex.Pattern",
                    "java.util.Locale",
                    "java.util.UUID");

    /** These cannot be changed themselves, though their elements can. */
    private static final List<String> UNMODIFIABLE =
            List.of(
                    "java.util.ImmutableCollections$",
                    "java.util.Collections$Unmodifiable",
                    "java.util.Collections$Empty",
                    "java.util.Collections$Singleton");

    final List<Cell> cells = new ArrayList<>();

    /** Whether something was met that cannot be put back. */
    boolean isPartial;

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> waiting = new ArrayDeque<>();

    /** The static fields that javac and JaCoCo add. */
    static boolean isBookkeeping(String field) {
        return field.startsWith("$jacoco")
                || field.startsWith("$SwitchMap")
                || field.equals("$VALUES");
    }

    void addStatics(Class<?> type) {
        try {
            addFields(type, null);
            while (!waiting.isEmpty() && cells.size() < MOST_CELLS) {
                add(waiting.remove());
            }
        } catch (IllegalAccessException
                | RuntimeException
                | LinkageError
                | OutOfMemoryError unreadable) {
            isPartial = true;
        }
        isPartial |= !waiting.isEmpty();
        waiting.clear();
    }

    /** A null owner stands for the static fields. */
    private void addFields(Class<?> type, Object owner) throws IllegalAccessException {
        for (Field field : type.getDeclaredFields()) {
            int modifiers = field.getModifiers();
            if (Modifier.isStatic(modifiers) == (owner == null)
                    && !isBookkeeping(field.getName())) {
                field.setAccessible(true);
                if (!Modifier.isFinal(modifiers)) {
                    cells.add(new Cell.OfField(field, owner));
                }
                follow(field.get(owner));
            }
        }
    }

    private void follow(Object... values) {
        for (Object value : values) {
            if (value != null && !isStateless(value) && seen.add(value)) {
                waiting.add(value);
            }
        }
    }

    private void add(Object object) throws IllegalAccessException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            cells.add(new Cell.OfArray(object));
            follow(object instanceof Object[] elements ? elements : new Object[0]);
        } else if (Startup.sourceClasses.contains(type.getName())) {
            for (; Startup.sourceClasses.contains(type.getName()); type = type.getSuperclass()) {
                addFields(type, object);
            }
            isPartial |= type != Object.class && type != Enum.class && type != Record.class;
        } else if (type.getName().startsWith("java.")) {
            addFromJdk(object);
        } else {
            isPartial = true;
        }
    }

    @SuppressWarnings("unchecked") // Only its own elements are put back into a collection.
    private void addFromJdk(Object object) {
        String name = object.getClass().getName();
        // Nested classes are mostly views, and clearing one would clear what it shows.
        boolean ownsElements = !name.contains("$") || name.contains("$Synchronized");
        boolean isUnmodifiable = startsWithAny(name, UNMODIFIABLE);
        if (object instanceof Collection<?> collection && (ownsElements || isUnmodifiable)) {
            follow(collection.toArray());
            if (ownsElements) {
                cells.add(new Cell.OfCollection((Collection<Object>) collection));
            }
        } else if (object instanceof Map<?, ?> map && (ownsElements || isUnmodifiable)) {
            follow(map.keySet().toArray());
            follow(map.values().toArray());
            if (ownsElements) {
                cells.add(new Cell.OfMap((Map<Object, Object>) map));
            }
        } else if (object instanceof AtomicInteger number) {
            cells.add(new Cell.OfValue<>(number::get, number::set));
        } else if (object instanceof AtomicLong number) {
            cells.add(new Cell.OfValue<>(number::get, number::set));
        } else if (object instanceof AtomicBoolean flag) {
            cells.add(new Cell.OfValue<>(flag::get, flag::set));
        } else if (object instanceof StringBuilder text) {
            cells.add(
                    new Cell.OfValue<>(
                            text::toString, first -> text.replace(0, text.length(), first)));
        } else {
            isPartial = true;
        }
    }

    private static boolean isStateless(Object value) {
        Class<?> type = value.getClass();
        boolean isPlain =
                value instanceof Number
                        || value instanceof Comparable<?>
                        || value instanceof Class<?>;
        boolean isFromLang = type.getName().startsWith("java.lang.");
        return type == Object.class
                || type.isHidden()
                || (isFromLang && isPlain && !(value instanceof Appendable))
                || (value instanceof Enum<?> && !Startup.sourceClasses.contains(type.getName()))
                || startsWithAny(type.getName(), STATELESS);
    }

    private static boolean startsWithAny(String name, List<String> starts) {
        for (String start : starts) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }
}
