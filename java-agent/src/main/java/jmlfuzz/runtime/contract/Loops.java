package jmlfuzz.runtime.contract;

import java.util.Map;
import jmlfuzz.runtime.frame.Locations;
import jmlfuzz.runtime.frame.WriteLog;

/**
 * The state of one run of a loop with specifications, in slots of the frame. The first counts the
 * turns and tells whether a {@code break} ended it. The frame is null if the call is not checked.
 */
public final class Loops {
    private static final int RUNNING = 0;
    private static final int BROKEN_OFF = 1;

    /** A value of a variant, with those of its sub-expressions where they are recorded. */
    private record Measure(Wide value, Map<Integer, String> shown) {}

    private Loops() {}

    /** The loop's own slots follow the first. */
    public static void start(CheckedCall frame, int slot, int slots) {
        if (frame != null) {
            frame.setWord(slot, 0);
            frame.setState(slot, RUNNING);
            for (int i = 1; i < slots; i++) {
                frame.setObject(slot + i, null);
            }
        }
    }

    public static void turn(CheckedCall frame, int slot) {
        if (frame != null) {
            frame.setWord(slot, frame.word(slot) + 1);
        }
    }

    public static void breakOff(CheckedCall frame, int slot) {
        if (frame != null) {
            frame.setState(slot, BROKEN_OFF);
        }
    }

    public static boolean ranOut(CheckedCall frame, int slot) {
        return frame != null && frame.state(slot) == RUNNING;
    }

    /**
     * Before a turn, and after the last: the value that a variant has left in {@link Computed} must
     * have fallen. A slot keeps it.
     */
    public static void variant(CheckedCall frame, int slot, int site, long result) {
        Measure previous = (Measure) frame.object(slot);
        boolean isDefined = frame.ensure(frame.validity(), site, result, false);
        Wide value = isDefined ? (Wide) Computed.object : null;
        Map<Integer, String> shown = Explanation.ENABLED ? Explanation.take(false) : null;
        frame.setObject(slot, isDefined ? new Measure(value, shown) : null);
        if (isDefined && previous != null && value.compare(previous.value) >= 0) {
            String change =
                    Explanation.ENABLED
                            ? "it went from " + previous.value + " to " + value
                            : "it did not fall";
            Counts.failedAfterAll(site);
            frame.fail(frame.validity(), site, change);
        }
    }

    /** Once the loop's test has let a turn begin: the variant before it must not be negative. */
    public static void enter(CheckedCall frame, int slot, int site) {
        Measure before = frame == null ? null : (Measure) frame.object(slot);
        if (before != null && before.value.saturated() < 0) {
            Counts.failedAfterAll(site);
            Explanation.restore(before.shown);
            String value = Explanation.ENABLED ? before.value.toString() : "negative";
            frame.fail(frame.validity(), site, "it is ".concat(value));
        }
    }

    /**
     * Before a loop's frame is evaluated, which happens at each test. Locations such as {@code
     * a[i]} move, so whatever one has named in this run of the loop may be written.
     */
    public static void list(CheckedCall frame, int slot, int site) {
        if (frame.object(slot) == null) {
            Locations locations = new Locations();
            locations.reset(frame.validity(), site);
            frame.setObject(slot, locations);
        }
        frame.listing = (Locations) frame.object(slot);
    }

    /** After that: checks the writes since the last test. */
    public static void listed(CheckedCall frame, long result) {
        Locations locations = frame.listing;
        frame.listed(result);
        if (locations.lastTest >= 0) {
            frame.judge(locations, locations.lastTest);
        }
        locations.lastTest = WriteLog.mark();
    }
}
