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
 * The <em>settings</em>, environment variables and system properties, as a test on trial sees them.
 * Each one that the program reads is recorded in the {@link Journal}. The Rust process then runs
 * the test again with other values, to find out whether it depends on them.
 */
final class Settings {
    private final Journal journal;
    private final Map<String, String> variables = System.getenv();
    private final Properties initial = (Properties) System.getProperties().clone();
    private final SettingReaders readers = new SettingReaders();

    private volatile Map<String, String> variedVariables = Map.of();
    private volatile Map<String, String> variedProperties = Map.of();

    Settings(Journal journal) {
        this.journal = journal;
    }

    /**
     * Undoes the program's changes to properties, and sets the values to show in place of real
     * ones.
     */
    void reset(Map<String, String> newVariables, Map<String, String> newProperties) {
        System.setProperties((Properties) initial.clone());
        variedVariables = newVariables;
        variedProperties = newProperties;
    }

    boolean isVaried() {
        return !variedVariables.isEmpty() || !variedProperties.isEmpty();
    }

    Object readVariable(String name, Object result) {
        if (!SettingReaders.isProgramReading()) {
            return result;
        }
        return name == null ? new AllVariables() : variable(name);
    }

    Object readProperty(String name, Object result) {
        if (!SettingReaders.isProgramReading()) {
            return result;
        } else if (name != null) {
            return recordIfInherited(name) && variedProperties.containsKey(name)
                    ? variedProperties.get(name)
                    : result;
        }
        initial.stringPropertyNames().forEach(this::recordIfInherited);
        // The program may set properties through this object, so it cannot be given a copy.
        ((Properties) result).putAll(variedProperties);
        return result;
    }

    /** Records the read and returns true, unless the program has set the property itself. */
    private boolean recordIfInherited(String name) {
        String value = initial.getProperty(name);
        if (!Objects.equals(value, System.getProperty(name))) {
            return false;
        }
        recordRead("property", name, value);
        return true;
    }

    private String variable(String name) {
        recordRead("variable", name, variables.get(name));
        return variedVariables.getOrDefault(name, variables.get(name));
    }

    private void recordRead(String kind, String name, String value) {
        List<String> constants = isVaried() ? List.of() : readers.constants();
        Json read = new Json().put("kind", kind).put("name", name).put("value", value);
        journal.append(new Json().put("read", read.put("constants", constants)));
    }

    /**
     * The result of {@code System.getenv()}. It records only the variables that are looked up,
     * since most programs that ask for all of them go on to read a few by name.
     */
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
            Map<String, String> all = new HashMap<>(variedVariables);
            variables.keySet().forEach(name -> all.put(name, variable(name)));
            return Map.copyOf(all).entrySet();
        }
    }
}
