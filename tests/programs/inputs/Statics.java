import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

public class Statics {
    static class Tickets {
        private static int issued;

        static int issue() {
            return 100 / (7 - ++issued); // finds exception
        }
    }

    static class Roster {
        private static final List<String> NAMES = new ArrayList<>(List.of("root"));

        static void dismiss() {
            NAMES.clear();
        }
    }

    static class Office {
        static String head() {
            return Roster.NAMES.get(0); // finds exception
        }
    }

    /** No worker can put a BitSet back, so this takes the inputs that came before. */
    static class Lamps {
        private static final BitSet LIT = new BitSet();

        static int light() {
            LIT.set(LIT.cardinality());
            return 100 / (LIT.cardinality() - 3); // finds exception
        }
    }
}

class Clock {
    private static final String KEY = "statics.ticks";

    /** Not even a new class loader resets this. It fails once in a JVM, after too many calls. */
    static int tick() {
        int ticks = Integer.getInteger(KEY, 0) + 1;
        System.setProperty(KEY, Integer.toString(ticks));
        return 100 / (ticks - 1000); // notes flaky
    }
}

class Alarm {
    private static final String KEY = "statics.armed";

    static void trip() {
        if (System.setProperty(KEY, "yes") != null) {
            throw new Error(); // finds exception
        }
    }
}
