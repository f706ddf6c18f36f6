package jmlfuzz.export;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.link.Json;

/** Records how a driver uses the program. {@link TapInserter} adds the calls of this class. */
public final class Tap {
    /** A test with more would not be read. */
    private static final int MOST_USES = 100;

    private static Values values = new Values(null);
    private static List<Json> uses = new ArrayList<>();

    /** The use that has begun and not returned. */
    private static Json open;

    private static boolean isWhole = true;

    private Tap() {}

    /** Before a call, or the reading or writing of a field. A receiver is the first operand. */
    public static synchronized void begin(
            Object[] operands, String form, String owner, String name, String descriptor) {
        isWhole &= uses.size() < MOST_USES;
        if (!isWhole) {
            return;
        }
        List<Json> described = new ArrayList<>();
        for (Object operand : operands) {
            described.add(values.of(operand));
        }
        open = new Json().put("form", form).put("owner", owner).put("name", name);
        uses.add(open.put("descriptor", descriptor).put("operands", described));
    }

    /** A use that never gets here has thrown. */
    public static synchronized void end(Object result) {
        isWhole &= open != null;
        if (isWhole) {
            open.put("result", values.name(result));
        }
        open = null;
    }

    /** Gives the uses so far, and starts anew. */
    public static synchronized Json take() {
        Json taken = new Json().put("uses", isWhole ? uses : List.of());
        values = new Values(null);
        uses = new ArrayList<>();
        open = null;
        isWhole = true;
        return taken;
    }
}
