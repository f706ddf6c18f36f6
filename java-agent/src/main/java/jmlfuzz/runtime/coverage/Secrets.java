package jmlfuzz.runtime.coverage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/**
 * The values of environment variables and system properties. A program may keep them in a set, as
 * with a list of API keys, and they must not get from there into inputs, which are stored and
 * shown.
 */
final class Secrets {
    /** A shorter value, such as {@code 1} or {@code en}, is a key of many an innocent map. */
    private static final int SHORTEST_WHOLE = 4;

    /** A shorter value is often part of a text by chance. */
    private static final int SHORTEST_PART = 6;

    /** In lower case, since the program may have changed the case. */
    private static final Set<String> VALUES = new HashSet<>();

    /** An input that held a name would make the program fetch the value. */
    private static final Set<String> NAMES = new HashSet<>();

    static {
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            add(variable.getKey(), variable.getValue());
        }
        for (String name : System.getProperties().stringPropertyNames()) {
            add(name, System.getProperty(name, ""));
        }
    }

    private Secrets() {}

    /** Whether a text is a whole value, one item of a value that is a list, or a name. */
    static boolean include(String text) {
        return NAMES.contains(text) || VALUES.contains(lower(text));
    }

    static boolean showIn(String text) {
        return VALUES.contains(lower(text)) || !partsOf(lower(text), VALUES).isEmpty();
    }

    static List<String> without(Collection<String> texts) {
        List<String> suspects = partsOf(lower(String.join("\n", texts)), VALUES);
        List<String> harmless = new ArrayList<>();
        for (String text : texts) {
            if (!include(text) && partsOf(lower(text), suspects).isEmpty()) {
                harmless.add(text);
            }
        }
        return harmless;
    }

    private static List<String> partsOf(String text, Collection<String> values) {
        List<String> parts = new ArrayList<>();
        for (String value : values) {
            if (value.length() >= SHORTEST_PART && text.contains(value)) {
                parts.add(value);
            }
        }
        return parts;
    }

    private static void add(String name, String value) {
        NAMES.add(name);
        addValue(value.strip());
        // The JVM describes itself in common words, such as "Server" and "Platform".
        if (!name.startsWith("java.") && !name.startsWith("sun.")) {
            for (StringTokenizer items = new StringTokenizer(value, ",;:=| \t\n");
                    items.hasMoreTokens(); ) {
                addValue(items.nextToken());
            }
        }
    }

    private static void addValue(String value) {
        if (value.length() >= SHORTEST_WHOLE) {
            VALUES.add(lower(value));
        }
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
