package jmlfuzz.maven;

import java.util.Collection;

/** The parameters of a goal. */
public interface Settings {
    /** Null if the parameter is not set, or this version of the plugin lacks it. */
    Object parameter(String name);

    /** The elements of a parameter that has several; otherwise its one value, if any. */
    Collection<?> values(String name);

    default boolean isOn(String name) {
        return "true".equals(String.valueOf(parameter(name)));
    }
}
