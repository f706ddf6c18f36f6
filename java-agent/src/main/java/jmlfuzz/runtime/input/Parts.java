package jmlfuzz.runtime.input;

import java.time.YearMonth;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Turns the decoded parts of a JDK object into the arguments of its expression in the generated
 * class {@code Makers}. The only part of a collection is an array of its elements, and that of a
 * map an array of its entries.
 */
public final class Parts {
    private static final int LONGEST_FILE_NAME = 64;

    private Parts() {}

    /**
     * A name that every file system takes, and that cannot lead out of its folder. {@code
     * src/input/jdk/mod.rs} prints the same name.
     */
    public static String fileName(Object text) {
        char[] letters = ((String) text).toCharArray();
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < Math.min(letters.length, LONGEST_FILE_NAME); i++) {
            char letter = letters[i];
            boolean isPlain = letter < 128 && Character.isLetterOrDigit(letter);
            name.append(isPlain || ". -".indexOf(letter) >= 0 ? letter : '_');
        }
        return name.chars().allMatch(letter -> letter == '.') ? "file" + name : name.toString();
    }

    /** The number of elements or entries. */
    public static int count(Object[] parts) {
        return ((Object[]) parts[0]).length;
    }

    public static List<Object> elements(Object[] parts) {
        return Arrays.asList((Object[]) parts[0]);
    }

    public static Map<Object, Object> onlyEntry(Object[] parts) {
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) ((Object[]) parts[0])[0];
        return Collections.singletonMap(entry.getKey(), entry.getValue());
    }

    /** Puts the entries in one by one, as the printed Java does. */
    public static Map<Object, Object> putAll(Map<Object, Object> map, Object[] parts) {
        for (Object element : (Object[]) parts[0]) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) element;
            map.put(entry.getKey(), entry.getValue());
        }
        return map;
    }

    /** The parts are a year, a month and a day. A day past the month's end stands for its last. */
    public static int dayOfMonth(Object[] parts) {
        int last = YearMonth.of((int) parts[0], (int) parts[1]).lengthOfMonth();
        return Math.min((int) parts[2], last);
    }
}
