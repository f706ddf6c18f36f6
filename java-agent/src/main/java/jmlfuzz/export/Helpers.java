package jmlfuzz.export;

/**
 * The methods whose source, Javadoc included, is copied into an exported test that needs them. So
 * each must be Java 8, use qualified class names, call no other helper, and hold no blank line.
 */
public final class Helpers {
    private Helpers() {}

    /** Parses an array that is too large for an initialiser. */
    public static <T> T array(Class<T> type, String... lines) {
        String[] numbers = String.join(" ", lines).split(" ");
        Class<?> element = type.getComponentType();
        Object array = java.lang.reflect.Array.newInstance(element, numbers.length);
        for (int i = 0; i < numbers.length; i++) {
            Object value;
            if (element == boolean.class) {
                value = numbers[i].equals("1");
            } else if (element == byte.class) {
                value = Byte.valueOf(numbers[i]);
            } else if (element == short.class) {
                value = Short.valueOf(numbers[i]);
            } else if (element == char.class) {
                value = (char) Integer.parseInt(numbers[i]);
            } else if (element == int.class) {
                value = Integer.valueOf(numbers[i]);
            } else if (element == long.class) {
                value = Long.valueOf(numbers[i]);
            } else if (element == float.class) {
                value = Float.valueOf(numbers[i]);
            } else {
                value = Double.valueOf(numbers[i]);
            }
            java.lang.reflect.Array.set(array, i, value);
        }
        return type.cast(array);
    }

    /** A map of some keys, each followed by its value. */
    @SuppressWarnings("unchecked")
    public static <K, V> java.util.Map<K, V> map(Object... keysAndValues) {
        java.util.Map<K, V> map = new java.util.LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put((K) keysAndValues[i], (V) keysAndValues[i + 1]);
        }
        return map;
    }

    /** The elements that an iterator has left. */
    public static java.util.List<Object> toList(java.util.Iterator<?> iterator) {
        java.util.List<Object> elements = new java.util.ArrayList<>();
        while (iterator.hasNext()) {
            elements.add(iterator.next());
        }
        return elements;
    }

    /** The bytes that a stream has left. */
    public static byte[] readBytes(java.io.InputStream in) throws java.io.IOException {
        java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
        for (int next = in.read(); next >= 0; next = in.read()) {
            bytes.write(next);
        }
        return bytes.toByteArray();
    }

    /** The characters that a reader has left. */
    public static String readText(java.io.Reader reader) throws java.io.IOException {
        StringBuilder text = new StringBuilder();
        for (int next = reader.read(); next >= 0; next = reader.read()) {
            text.append((char) next);
        }
        return text.toString();
    }

    /** Stands in for the assertion of JUnit 5, which JUnit 4 lacks. */
    public static void assertDoesNotThrow(Trial.Action call) {
        try {
            call.run();
        } catch (Throwable thrown) {
            throw new AssertionError("the call threw an exception", thrown);
        }
    }

    /** Reads a field that the contract speaks of, and that Java hides. */
    public static Object field(Class<?> owner, Object object, String name) {
        try {
            java.lang.reflect.Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(object);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
