package jmlfuzz.runtime;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.values.SpecValue;

/** Short text for a value, made without running any of the program's code. */
public final class Display {
    public static final int LONGEST = 120;

    /** Stands before the class of an object whose state is not shown. */
    public static final String OPAQUE = "an instance of ";

    private static final int DEEPEST = 5;

    private Display() {}

    public static String of(Object value) {
        StringBuilder text = new StringBuilder();
        append(text, value, 0);
        return shorten(text.toString(), LONGEST);
    }

    static String shorten(String text, int longest) {
        return text.length() <= longest ? text : text.substring(0, longest) + "...";
    }

    private static void append(StringBuilder text, Object value, int depth) {
        if (value == null || value instanceof SpecValue || value instanceof Boolean) {
            text.append(value);
        } else if (value instanceof String string) {
            quote(text, shorten(string, LONGEST), '"');
        } else if (value instanceof Character character) {
            quote(text, character.toString(), '\'');
        } else if (value instanceof Enum<?> constant) {
            text.append(constant.name());
        } else if (isFromJdk(value) && describesItself(value)) {
            text.append(value);
        } else if (value.getClass().isArray() && depth < DEEPEST) {
            text.append('{');
            for (int i = 0; i < Array.getLength(value) && text.length() <= LONGEST; i++) {
                append(text.append(i == 0 ? "" : ", "), Array.get(value, i), depth + 1);
            }
            text.append('}');
        } else if (value instanceof Collection<?> items && isFromJdk(value) && depth < DEEPEST) {
            append(text, items.toArray(), depth);
        } else if (value instanceof Map<?, ?> map && isFromJdk(value) && depth < DEEPEST) {
            append(text, map.entrySet().toArray(), depth);
        } else if (value instanceof Map.Entry<?, ?> entry && isFromJdk(value) && depth < DEEPEST) {
            append(text, entry.getKey(), depth + 1);
            append(text.append('='), entry.getValue(), depth + 1);
        } else if (value instanceof Optional<?> optional && optional.isEmpty()) {
            text.append("Optional.empty()");
        } else if (value instanceof Optional<?> optional && depth < DEEPEST) {
            append(text.append("Optional.of("), optional.get(), depth + 1);
            text.append(')');
        } else if (value instanceof Record && !isFromJdk(value) && depth < DEEPEST) {
            String separator = "";
            text.append(value.getClass().getSimpleName()).append('(');
            for (Field field : Fields.of(value.getClass())) {
                append(text.append(separator), Fields.read(field, value), depth + 1);
                separator = ", ";
            }
            text.append(')');
        } else {
            text.append(OPAQUE).append(value.getClass().getTypeName());
        }
    }

    /** The JDK's values whose text comes from no other object. */
    private static boolean describesItself(Object value) {
        return value instanceof Number
                || value instanceof TemporalAccessor
                || value instanceof TemporalAmount
                || value instanceof UUID
                || value instanceof OptionalInt
                || value instanceof OptionalLong
                || value instanceof OptionalDouble;
    }

    private static boolean isFromJdk(Object value) {
        return ClassNames.isOfJdk(value.getClass());
    }

    private static void quote(StringBuilder text, String content, char quote) {
        text.append(quote);
        for (char c : content.toCharArray()) {
            int named = "\n\r\t".indexOf(c);
            if (named >= 0) {
                text.append('\\').append("nrt".charAt(named));
            } else if (c == quote || c == '\\') {
                text.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                text.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                text.append(c);
            }
        }
        text.append(quote);
    }
}
