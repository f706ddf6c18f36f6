package jmlfuzz.runtime.input;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.contract.CheckedCall;
import jmlfuzz.runtime.contract.Checks;

/**
 * A <em>wish</em> is the value that an argument would need for an equality in a precondition, such
 * as {@code trailer == checksum(packet)}. Only the checker can compute it. The refused call is not
 * made: the Rust process sends another input with that value.
 */
public final class Wishes {
    /** Those of the current run. */
    public static final List<Wish> OF_RUN = new ArrayList<>();

    /** The preconditions behind {@code runrac} are not those of the input's own calls. */
    private static final boolean ARE_TAKEN = !Startup.explaining && !Startup.hasRunrac;

    private static int parameter;
    private static long[] pending;

    /**
     * @param call the index of the refused call in its input
     * @param words a number, the bits of a double, or the elements of a string or an array
     */
    public record Wish(int call, int parameter, long[] words) {}

    private Wishes() {}

    public static boolean areWantedOf(CheckedCall call) {
        // A wish would have a whole walk run again, for the sake of one call.
        return ARE_TAKEN && !Checks.walking && call.isOutermost();
    }

    public static void add(int index, long value) {
        parameter = index;
        pending = new long[] {value};
    }

    public static void add(int index, double value) {
        add(index, Double.doubleToLongBits(value));
    }

    /** Anything but a string or an array of integers is ignored. */
    public static void add(int index, Object value) {
        Object array = value instanceof String text ? text.toCharArray() : value;
        if (array instanceof char[]
                || array instanceof byte[]
                || array instanceof short[]
                || array instanceof int[]
                || array instanceof long[]) {
            parameter = index;
            pending = new long[Array.getLength(array)];
            for (int i = 0; i < pending.length; i++) {
                pending[i] = Array.getLong(array, i);
            }
        }
    }

    /** After a precondition. Another spec case may have admitted the call as it is. */
    public static void settle(int call, boolean isAdmitted) {
        if (pending != null) {
            if (!isAdmitted) {
                OF_RUN.add(new Wish(call, parameter, pending));
            }
            pending = null;
        }
    }
}
