package jmlfuzz.runtime.contract;

import java.util.Map;
import jmlfuzz.runtime.frame.Locations;
import jmlfuzz.runtime.frame.WriteLog;
import jmlfuzz.runtime.values.Wide;

/**
 * The state of one run of a loop with specifications, in slots of the {@link CheckedCall}. The
 * first slot counts the turns, and tells whether a {@code break} ended the loop. The call is null
 * if it is not checked.
 */
public final class Loops {
    private static final int RUNNING = 0;
    private static final int BROKEN_OFF = 1;

    /** A value of a variant, in a JVM that records those of its sub-expressions too. */
    private record Measure(Wide value, Map<Integer, String> shown) {}

    private Loops() {}

    /** The loop's own slots follow the first. */
    public static void start(CheckedCall call, int slot, int slots) {
        if (call != null) {
            call.setWord(slot, 0);
            call.setState(slot, RUNNING);
            for (int i = 1; i < slots; i++) {
                call.setObject(slot + i, null);
            }
        }
    }

    public static void turn(CheckedCall call, int slot) {
        if (call != null) {
            call.setWord(slot, call.word(slot) + 1);
        }
    }

    public static void breakOff(CheckedCall call, int slot) {
        if (call != null) {
            call.setState(slot, BROKEN_OFF);
        }
    }

    public static boolean ranOut(CheckedCall call, int slot) {
        return call != null && call.state(slot) == RUNNING;
    }

    /**
     * Before a turn, and after the last: the value that a variant has left in {@link Computed} must
     * have fallen. A slot keeps it.
     */
    public static void variant(CheckedCall call, int slot, int conjunct, long result) {
        Wide previous = measured(call, slot);
        if (!call.ensure(call.validity(), conjunct, result, false)) {
            call.setObject(slot, null);
            return;
        }
        Wide value = (Wide) Computed.object;
        call.setObject(
                slot, Explanation.ENABLED ? new Measure(value, Explanation.take(false)) : value);
        if (previous != null && value.compare(previous) >= 0) {
            String change =
                    Explanation.ENABLED
                            ? "it went from " + previous + " to " + value
                            : "it did not fall";
            failRarely(call, conjunct, change);
        }
    }

    /** The value that a variant had last. Null if it had none. */
    private static Wide measured(CheckedCall call, int slot) {
        Object kept = call.object(slot);
        return Explanation.ENABLED && kept != null ? ((Measure) kept).value : (Wide) kept;
    }

    private static void failRarely(CheckedCall call, int conjunct, String message) {
        Counts.failedAfterAll(conjunct);
        call.fail(call.validity(), conjunct, message);
    }

    /** Once the loop's test has let a turn begin: the variant before it must not be negative. */
    public static void enter(CheckedCall call, int slot, int conjunct) {
        Wide before = call == null ? null : measured(call, slot);
        if (before != null && before.saturated() < 0) {
            if (Explanation.ENABLED) {
                Explanation.restore(((Measure) call.object(slot)).shown);
            }
            failRarely(call, conjunct, Explanation.ENABLED ? "it is " + before : "it is negative");
        }
    }

    /**
     * Before a loop's frame condition is evaluated, which happens at each test. Locations such as
     * {@code a[i]} move, so whatever one has named in this run of the loop may be written.
     */
    public static void list(CheckedCall call, int slot, int conjunct) {
        if (call.object(slot) == null) {
            Locations locations = new Locations();
            locations.reset(call.validity(), conjunct);
            call.setObject(slot, locations);
        }
        call.listing = (Locations) call.object(slot);
    }

    /** After the frame condition is evaluated: checks the writes since the last test. */
    public static void listed(CheckedCall call, long result) {
        Locations locations = call.listing;
        call.listed(result);
        if (locations.lastTest >= 0) {
            call.judge(locations, locations.lastTest);
        }
        locations.lastTest = WriteLog.mark();
    }
}
