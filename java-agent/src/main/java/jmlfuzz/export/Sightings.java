package jmlfuzz.export;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import jmlfuzz.link.Json;

/**
 * Describes what a test could assert of an object, for Rust's {@code Sighting}: its content, and
 * its text. Unlike {@link Values}, this runs the program's own {@code iterator} and {@code
 * toString}.
 */
final class Sightings {
    /** Longer contents and texts would drown a test, and an iterator may have no end. */
    private static final int MOST_ELEMENTS = 64;

    private static final int MOST_BYTES = 256;
    private static final int LONGEST_TEXT = 200;

    /** What {@code Object.toString} gives, which tells nothing of an object's state. */
    private static final Pattern IDENTITY =
            Pattern.compile("@[0-9a-f]{5,8}\\b|\\.[A-Z][\\w$]*@[0-9a-f]+\\b|\\$\\$Lambda");

    /** Stands for a content that is too large. */
    private static final Object TOO_MUCH = new Object();

    private final Values values;

    /** What an object holds, and the name of Rust's {@code View} by which a test gets at that. */
    private record Viewed(String view, Object content) {}

    Sightings(Values values) {
        this.values = values;
    }

    /** Runs no code of the program. */
    Json surface(Object value) {
        return new Json().put("value", values.of(value));
    }

    /** With {@code usesUp}, an iterator or a stream is read to its end. */
    Json content(Object value, boolean usesUp) {
        if (value == null) {
            return surface(null);
        }
        try {
            Viewed viewed = usesUp ? drained(value) : null;
            viewed = viewed == null ? viewed(value) : viewed;
            if (viewed.content() == TOO_MUCH) {
                return surface(TOO_MUCH);
            }
            Object shown = viewed.view() == null ? value : viewed.content();
            return new Json()
                    .put("view", viewed.view())
                    .put("value", values.ofUnnamed(viewed.content()))
                    .put("text", text(shown));
        } catch (Exception | AssertionError | LinkageError | StackOverflowError unreadable) {
            return surface(TOO_MUCH);
        }
    }

    /** Null for an object that reading does not use up. */
    private static Viewed drained(Object value) throws Exception {
        if (value instanceof Iterator<?> iterator) {
            return new Viewed("remaining", elements(iterator));
        } else if (value instanceof BaseStream<?, ?> stream) {
            return new Viewed("streamed", elements(stream.iterator()));
        } else if (value instanceof InputStream in) {
            byte[] bytes = new byte[MOST_BYTES];
            // Byte by byte, as the test's helper reads them.
            for (int length = 0; length < bytes.length; length++) {
                int next = in.read();
                if (next < 0) {
                    return new Viewed("bytes", Arrays.copyOf(bytes, length));
                }
                bytes[length] = (byte) next;
            }
            return new Viewed(null, TOO_MUCH);
        } else if (value instanceof Reader reader) {
            StringBuilder text = new StringBuilder();
            for (int next = reader.read(); next >= 0; next = reader.read()) {
                if (text.append((char) next).length() > LONGEST_TEXT) {
                    return new Viewed(null, TOO_MUCH);
                }
            }
            return new Viewed("characters", text.toString());
        }
        return null;
    }

    private static Viewed viewed(Object value) throws Exception {
        if (value instanceof ByteArrayOutputStream out) {
            return new Viewed("written", out.toByteArray());
        } else if (value instanceof ByteArrayInputStream in) {
            return new Viewed("available", in.available());
        } else if (value instanceof ByteBuffer buffer) {
            return new Viewed("position", buffer.position());
        } else if (value instanceof Future<?> future && future.isDone()) {
            return new Viewed("awaited", future.get());
        } else if (value instanceof Path path) {
            return isTemporary(path) ? stored("path", path) : new Viewed(null, value);
        } else if (value instanceof File file && isTemporary(file.toPath())) {
            return stored("file", file.toPath());
        } else if (Values.isOfJdk(value) || !(value instanceof Iterable || value instanceof Map)) {
            return new Viewed(null, value);
        } else if (value instanceof Map<?, ?> map) {
            return new Viewed(null, entries(map));
        }
        Object elements = elements(((Iterable<?>) value).iterator());
        if (!(elements instanceof List<?> list) || value instanceof List) {
            return new Viewed(null, elements);
        }
        return value instanceof Set
                ? new Viewed(null, new LinkedHashSet<>(list))
                : new Viewed(value instanceof Collection ? "copied" : "iterated", list);
    }

    /** Looking at a file elsewhere would count as reaching out of the temporary folder. */
    private static boolean isTemporary(Path path) {
        return path.normalize().startsWith(TrialMain.TEMPORARY_FOLDER);
    }

    private static Viewed stored(String kind, Path path) throws Exception {
        return Files.isRegularFile(path) && Files.size(path) <= MOST_BYTES
                ? new Viewed(kind + "_bytes", Files.readAllBytes(path))
                : new Viewed(kind + "_exists", Files.exists(path));
    }

    private static Object elements(Iterator<?> iterator) {
        List<Object> elements = new ArrayList<>();
        while (iterator.hasNext()) {
            if (elements.size() == MOST_ELEMENTS) {
                return TOO_MUCH;
            }
            elements.add(iterator.next());
        }
        return elements;
    }

    private static Object entries(Map<?, ?> map) {
        Map<Object, Object> copy = new LinkedHashMap<>();
        int left = MOST_ELEMENTS;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (left-- == 0) {
                return TOO_MUCH;
            }
            copy.put(entry.getKey(), entry.getValue());
        }
        return copy;
    }

    /** The characters of {@code toString}. Null unless they tell something of the value. */
    private static List<Integer> text(Object value) {
        if (value == null || Values.isWrittenInFull(value) || isUnordered(value)) {
            return null;
        }
        String text;
        try {
            if (value instanceof Object[] array) {
                text = Arrays.deepToString(array);
            } else if (value.getClass().getMethod("toString").getDeclaringClass() != Object.class) {
                text = value.toString();
            } else {
                return null;
            }
        } catch (ReflectiveOperationException | RuntimeException unprintable) {
            return null;
        }
        if (text == null || text.length() > LONGEST_TEXT || IDENTITY.matcher(text).find()) {
            return null;
        }
        List<Integer> units = new ArrayList<>();
        for (char unit : text.toCharArray()) {
            units.add((int) unit);
        }
        return units;
    }

    /** The order of a {@link HashSet} or of {@code Set.of} may be another in the next JVM. */
    private static boolean isUnordered(Object value) {
        boolean hasOrder =
                !Values.isOfJdk(value)
                        || value instanceof SortedSet
                        || value instanceof SortedMap
                        || value instanceof LinkedHashSet
                        || value instanceof LinkedHashMap;
        return !hasOrder
                && (value instanceof Set<?> set && set.size() > 1
                        || value instanceof Map<?, ?> map && map.size() > 1);
    }
}
