package jmlfuzz.maven;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;

/**
 * A plugin's goal as Maven has configured it. Each parameter is read from the field of its name.
 */
final class Goal implements Settings {
    private final Object mojo;

    Goal(Object mojo) {
        this.mojo = mojo;
    }

    /** A goal that is written for Maven 4 is wrapped in an object of Maven's own. */
    boolean isWrapped() {
        return mojo.getClass()
                .getName()
                .startsWith("org.apache.maven.plugin.DefaultBuildPluginManager");
    }

    @Override
    public Object parameter(String name) {
        for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    try {
                        return field.get(mojo);
                    } catch (IllegalAccessException refused) {
                        throw new IllegalStateException(refused);
                    }
                }
            }
        }
        return null;
    }

    @Override
    public Collection<?> values(String name) {
        Object value = parameter(name);
        if (value instanceof Collection) {
            return (Collection<?>) value;
        } else if (value instanceof Object[]) {
            return Arrays.asList((Object[]) value);
        }
        return value == null ? Collections.emptyList() : Collections.singleton(value);
    }

    /** Calls a method without parameters. Returns null if this version of the plugin lacks it. */
    Object call(String name) throws IllegalAccessException, InvocationTargetException {
        for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == 0) {
                    method.setAccessible(true);
                    return method.invoke(mojo);
                }
            }
        }
        return null;
    }
}
