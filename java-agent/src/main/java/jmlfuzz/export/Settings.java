package jmlfuzz.export;

import java.util.AbstractMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import jmlfuzz.link.Json;

/**
 * The environment variables and system properties as a test on trial sees them. Each one that the
 * program reads goes to the journal, and {@code src/junit/settings.rs} may give it another value.
 */
final class Settings {
    private final Journal journal;
    private final Map<String, String> variables = System.getenv();
    private final Properties initial = (Properties) System.getProperties().clone();
    private final Readers readers = new Readers();

    private volatile Map<String, String> otherVariables = Map.of();
    private volatile Map<String, String> otherProperties = Map.of();

    Settings(Journal journal) {
        this.journal = journal;
    }

    /** Forgets the properties that the program has set. */
    void reset(Map<String, String> newVariables, Map<String, String> newProperties) {
        System.setProperties((Properties) initial.clone());
        otherVariables = newVariables;
        otherProperties = newProperties;
    }

    boolean isVaried() {
        return !otherVariables.isEmpty() || !otherProperties.isEmpty();
    }

    Object readVariable(String name, Object result) {
        if (!Readers.isProgramReading()) {
            return result;
        }
        return name == null ? new AllVariables() : variable(name);
    }

    Object readProperty(String name, Object result) {
        if (!Readers.isProgramReading()) {
            return result;
        } else if (name != null) {
            return readsInherited(name) && otherProperties.containsKey(name)
                    ? otherProperties.get(name)
                    : result;
        }
        initial.stringPropertyNames().forEach(this::readsInherited);
        // The program may change the object that it gets, so it must be the real one.
        ((Properties) result).putAll(otherProperties);
        return result;
    }

    /** False for a property that the program has set itself. */
    private boolean readsInherited(String name) {
        String value = initial.getProperty(name);
        if (!Objects.equals(value, System.getProperty(name))) {
            return false;
        }
        tell("property", name, value);
        return true;
    }

    private String variable(String name) {
        tell("variable", name, variables.get(name));
        return otherVariables.getOrDefault(name, variables.get(name));
    }

    private void tell(String kind, String name, String value) {
        List<String> constants = isVaried() ? List.of() : readers.constants();
        Json read = new Json().put("kind", kind).put("name", name).put("value", value);
        journal.tell(new Json().put("read", read.put("constants", constants)));
    }

    /** Most programs that ask for all variables go on to look up a few by name. */
    private final class AllVariables extends AbstractMap<String, String> {
        @Override
        public String get(Object name) {
            return variable((String) Objects.requireNonNull(name));
        }

        @Override
        public boolean containsKey(Object name) {
            return get(name) != null;
        }

        @Override
        public Set<Map.Entry<String, String>> entrySet() {
            Map<String, String> all = new HashMap<>(otherVariables);
            variables.keySet().forEach(name -> all.put(name, variable(name)));
            return Map.copyOf(all).entrySet();
        }
    }
}
