package jmlfuzz.runtime.coverage;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.runtime.Words;

/**
 * The operands that one run compared, which mutations then put into its input. In each list, the
 * two operands of a comparison follow each other.
 */
public final class Trace {
    /** A loop must not crowd out the comparisons after it. */
    private static final int MOST_PER_SITE = 6;

    private static final int MOST_PAIRS = 1024;
    private static final int MOST_SEQUENCES = 192;
    private static final int LONGEST_SEQUENCE = 256;

    public final Words integers = new Words();
    public final Words floats = new Words();
    public final List<long[]> strings = new ArrayList<>();
    public final List<long[]> arrays = new ArrayList<>();
    public final Expectations expectations = new Expectations();

    /** For each site whose operands no run is known to have made equal, the nearest in this run. */
    public final Map<Integer, Gap> unequal = new LinkedHashMap<>();

    private final byte[] loggedAtSite = new byte[4096];
    private int pairs;
    private int sequences;

    /**
     * Resets the limits before the last call of a sequence, since earlier calls may have used them
     * up.
     */
    public void makeRoom() {
        Arrays.fill(loggedAtSite, (byte) 0);
        pairs = 0;
        sequences = 0;
        expectations.makeRoom();
    }

    void numbers(long a, long b, boolean areFloating, int site) {
        log(a, b, areFloating, site);
        if (Gap.matters(site) && (site < 0 || !Probes.wasEverHit(site))) {
            long distance = Gap.distance(a, b, areFloating);
            Gap known = unequal.get(site);
            if (known == null ? unequal.size() < MOST_PAIRS : distance < known.distance()) {
                unequal.put(site, new Gap(site, distance, areFloating, a, b));
            }
        }
    }

    /**
     * Logs the operands of a comparing method or a switch. These get no {@link Gap}, since no
     * counter tells whether they were ever equal.
     */
    void others(Object a, Object b, int site) {
        if (a instanceof String first && b instanceof String second) {
            if (Math.max(first.length(), second.length()) <= LONGEST_SEQUENCE) {
                logSequences(strings, first.toCharArray(), second.toCharArray(), site);
            }
        } else if (a == null || b == null || a.getClass() != b.getClass()) {
            return;
        } else if (a instanceof char[]) {
            logSequences(strings, a, b, site);
        } else if (a instanceof byte[]
                || a instanceof short[]
                || a instanceof int[]
                || a instanceof long[]) {
            logSequences(arrays, a, b, site);
        } else if (a instanceof Double || a instanceof Float) {
            log(bits((Number) a), bits((Number) b), true, site);
        } else if (a instanceof Integer
                || a instanceof Long
                || a instanceof Short
                || a instanceof Byte) {
            log(((Number) a).longValue(), ((Number) b).longValue(), false, site);
        } else if (a instanceof Character first) {
            log(first, (Character) b, false, site);
        }
    }

    private void log(long a, long b, boolean areFloating, int site) {
        if (pairs < MOST_PAIRS && takeRoomAt(site)) {
            pairs++;
            (areFloating ? floats : integers).add(a);
            (areFloating ? floats : integers).add(b);
        }
    }

    private void logSequences(List<long[]> log, Object a, Object b, int site) {
        if (sequences < MOST_SEQUENCES && takeRoomAt(site)) {
            sequences++;
            log.add(elements(a));
            log.add(elements(b));
        }
    }

    private boolean takeRoomAt(int site) {
        int slot = site & (loggedAtSite.length - 1);
        if (loggedAtSite[slot] == MOST_PER_SITE) {
            return false;
        }
        loggedAtSite[slot]++;
        return true;
    }

    private static long bits(Number number) {
        return Double.doubleToRawLongBits(number.doubleValue());
    }

    private static long[] elements(Object array) {
        long[] elements = new long[Math.min(Array.getLength(array), LONGEST_SEQUENCE)];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = array instanceof char[] units ? units[i] : Array.getLong(array, i);
        }
        return elements;
    }
}
