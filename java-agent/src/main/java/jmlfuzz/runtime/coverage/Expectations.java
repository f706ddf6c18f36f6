package jmlfuzz.runtime.coverage;

import java.nio.CharBuffer;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jmlfuzz.link.Reply;
import jmlfuzz.runtime.Startup;

/**
 * What one traced run expected of its values: the regular expressions that it matched texts
 * against, and the keys of the collections that it looked texts and numbers up in.
 */
public final class Expectations {
    private static final int MOST_SOURCES = 32;
    private static final int LONGEST_TEXT = 1024;
    private static final int LONGEST_REGEX = 8192;

    /** A loop must not crowd out the look-ups after it. */
    private static final int MOST_PER_SOURCE = 4;

    /** The keys that one run may look at, which bounds the time of tracing it. */
    private static final int MOST_KEYS = 4096;

    static {
        // These take some milliseconds, which a JVM that traces nothing is spared.
        Startup.initialise(List.of(JdkNames.class, SampleTimes.class, Secrets.class));
    }

    private record Regex(String expression, int flags) {
        // A record's own methods take some 30 ms to link.
        @Override
        public boolean equals(Object other) {
            return other instanceof Regex regex
                    && regex.expression.equals(expression)
                    && regex.flags == flags;
        }

        @Override
        public int hashCode() {
            return expression.hashCode();
        }
    }

    /** Each maps what was expected to the values that were found. */
    private final Map<Regex, Set<String>> regexes = new LinkedHashMap<>();

    private final Map<List<String>, Set<String>> words = new LinkedHashMap<>();
    private final Map<List<Long>, Set<Long>> numbers = new LinkedHashMap<>();

    private final Map<Object, Integer> looks = new IdentityHashMap<>();
    private int sourcesLeft = MOST_SOURCES;
    private int keysLeft = MOST_KEYS;

    /** Resets the limits. */
    void makeRoom() {
        looks.clear();
        sourcesLeft = MOST_SOURCES;
        keysLeft = MOST_KEYS;
    }

    void match(Object text, String expression, int flags) {
        String found = textOf(text);
        if (found != null
                && expression.length() <= LONGEST_REGEX
                && mayLookAt(expression)
                && !Secrets.showIn(expression)) {
            add(regexes, new Regex(expression, flags), found);
        }
    }

    void lookUp(Object collection, Object key) {
        Long number = numberOf(key);
        boolean isPlain = number != null || (key instanceof String && textOf(key) != null);
        boolean isCollection = collection instanceof Map || collection instanceof Collection;
        if (!isPlain || !isCollection || keysLeft <= 0 || !mayLookAt(collection)) {
            return;
        }
        List<Object> keys = Keys.of(collection, key.getClass());
        keysLeft -= keys.size();
        // Sorted, since the order of Map.of differs between JVMs, and a seed must repeat a run.
        if (number == null) {
            Set<String> texts = new TreeSet<>();
            for (Object each : keys) {
                texts.add((String) each);
            }
            oneOf(key, Secrets.without(texts));
        } else {
            Set<Long> all = new TreeSet<>();
            for (Object each : keys) {
                if (!Secrets.include(each.toString())) {
                    all.add(numberOf(each));
                }
            }
            if (!all.isEmpty()) {
                add(numbers, new ArrayList<>(all), number);
            }
        }
    }

    void oneOf(Object text, List<String> choices) {
        if (textOf(text) != null && !choices.isEmpty()) {
            add(words, choices, textOf(text));
        }
    }

    void parseTime(Object text, Object formatter) {
        if (formatter instanceof DateTimeFormatter format && mayLookAt(format)) {
            oneOf(text, Secrets.without(SampleTimes.writtenBy(format)));
        }
    }

    /** As the Rust function {@code read_expectations} reads them. */
    public void write(Reply reply) {
        reply.integer(regexes.size());
        for (Map.Entry<Regex, Set<String>> each : regexes.entrySet()) {
            reply.text(each.getKey().expression()).integer(each.getKey().flags());
            writeTexts(each.getValue(), reply);
        }
        reply.integer(words.size());
        for (Map.Entry<List<String>, Set<String>> each : words.entrySet()) {
            writeTexts(each.getKey(), reply);
            writeTexts(each.getValue(), reply);
        }
        reply.integer(numbers.size());
        for (Map.Entry<List<Long>, Set<Long>> each : numbers.entrySet()) {
            writeNumbers(each.getKey(), reply);
            writeNumbers(each.getValue(), reply);
        }
    }

    private boolean mayLookAt(Object source) {
        int before = looks.getOrDefault(source, 0);
        if (before == MOST_PER_SOURCE || (before == 0 && looks.size() == MOST_SOURCES)) {
            return false;
        }
        looks.put(source, before + 1);
        return true;
    }

    private <E, F> void add(Map<E, Set<F>> log, E expected, F found) {
        if (!log.containsKey(expected) && sourcesLeft > 0) {
            sourcesLeft--;
            log.put(expected, new LinkedHashSet<>());
        }
        Set<F> all = log.get(expected);
        // The second half is for the last call of a sequence.
        if (all != null && all.size() < 2 * MOST_PER_SOURCE) {
            all.add(found);
        }
    }

    /** Null unless the object is a short text that can be read without the program's code. */
    private static String textOf(Object text) {
        boolean isPlain =
                text instanceof String
                        || text instanceof StringBuilder
                        || text instanceof StringBuffer
                        || (text instanceof CharBuffer buffer && buffer.hasArray());
        return isPlain && ((CharSequence) text).length() <= LONGEST_TEXT ? text.toString() : null;
    }

    private static Long numberOf(Object key) {
        if (key instanceof Character character) {
            return (long) character;
        }
        boolean isWhole =
                key instanceof Integer
                        || key instanceof Long
                        || key instanceof Short
                        || key instanceof Byte;
        return isWhole ? Long.valueOf(((Number) key).longValue()) : null;
    }

    private static void writeTexts(Collection<String> texts, Reply reply) {
        reply.integer(texts.size());
        for (String text : texts) {
            reply.text(text);
        }
    }

    private static void writeNumbers(Collection<Long> numbers, Reply reply) {
        reply.integer(numbers.size());
        for (long number : numbers) {
            reply.word(number);
        }
    }
}
