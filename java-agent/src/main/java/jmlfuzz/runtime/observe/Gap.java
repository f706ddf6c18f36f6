package jmlfuzz.runtime.observe;

import jmlfuzz.runtime.Display;

/** The first place at which two values differ, with the Java that leads there from the whole. */
public record Gap(String path, Object old, Object now) {
    /** So many characters fit into a text that is not cut short, even if each needs an escape. */
    private static final int WINDOW = 16;

    static Gap of(Object old, Object now) {
        return new Gap("", old, now);
    }

    static Gap unlessEqual(String path, Object old, Object now) {
        return old.equals(now) ? null : new Gap(path, old, now);
    }

    /** Long texts are shown from where they part. */
    static Gap ofTexts(String old, String now) {
        if (old.equals(now) || (isLiteral(old) && isLiteral(now))) {
            return unlessEqual("", old, now);
        }
        int shared = Math.min(old.length(), now.length());
        int from = 0;
        while (from < shared && old.charAt(from) == now.charAt(from)) {
            from++;
        }
        int to = Math.min(shared, from + WINDOW);
        return from == shared
                ? new Gap(".length()", old.length(), now.length())
                : new Gap(
                        ".substring(" + from + ", " + to + ")",
                        old.substring(from, to),
                        now.substring(from, to));
    }

    /** The same gap, seen from one step further out. There may be none. */
    static Gap behind(String step, Gap gap) {
        return gap == null ? null : new Gap(step + gap.path, gap.old, gap.now);
    }

    /** Whether {@link #spell} gives Java for an equal value. */
    public static boolean isLiteral(Object value) {
        return value instanceof String
                ? Display.of(value).endsWith("\"") && ((String) value).length() < Display.LONGEST
                : value instanceof Integer
                        || value instanceof Long
                        || value instanceof Double
                        || value instanceof Float
                        || value instanceof Short
                        || value instanceof Byte
                        || value instanceof Boolean
                        || value instanceof Character;
    }

    public static String spell(Object value) {
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            String box = value.getClass().getSimpleName();
            if (Double.isNaN(number)) {
                return box + ".NaN";
            } else if (Double.isInfinite(number)) {
                return box + (number > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY");
            }
            return value instanceof Float ? value + "f" : value.toString();
        } else if (value instanceof Short || value instanceof Byte) {
            return (value instanceof Short ? "(short) " : "(byte) ") + value;
        }
        return value instanceof Long ? value + "L" : Display.of(value);
    }
}
