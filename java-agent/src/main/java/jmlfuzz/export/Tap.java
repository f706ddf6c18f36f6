package jmlfuzz.export;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.link.Json;

/**
 * Records a driver's <em>uses</em> of the program, its calls and field accesses, so that a test can
 * repeat them without the driver. {@link TapInserter} adds the calls of this class.
 */
public final class Tap {
    /** Nobody would read a longer test, so a run with more uses yields none. */
    private static final int MOST_USES = 100;

    private static Values values = new Values(null);
    private static List<Json> uses = new ArrayList<>();

    /** The use that has begun and not yet returned, or null. */
    private static Json currentUse;

    private static boolean isComplete = true;

    private Tap() {}

    /** Before a call, or the reading or writing of a field. A receiver is the first operand. */
    public static synchronized void begin(
            Object[] operands, String form, String owner, String name, String descriptor) {
        isComplete &= uses.size() < MOST_USES;
        if (!isComplete) {
            return;
        }
        List<Json> described = new ArrayList<>();
        for (Object operand : operands) {
            described.add(values.of(operand));
        }
        currentUse = new Json().put("form", form).put("owner", owner).put("name", name);
        uses.add(currentUse.put("descriptor", descriptor).put("operands", described));
    }

    /** After a use. One that has thrown never gets here, and so has no result. */
    public static synchronized void end(Object result) {
        isComplete &= currentUse != null;
        if (isComplete) {
            currentUse.put("result", values.name(result));
        }
        currentUse = null;
    }

    /** Returns the uses so far, or none if the record is incomplete, and starts a new record. */
    public static synchronized Json take() {
        Json taken = new Json().put("uses", isComplete ? uses : List.of());
        values = new Values(null);
        uses = new ArrayList<>();
        currentUse = null;
        isComplete = true;
        return taken;
    }
}
