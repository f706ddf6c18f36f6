package jmlfuzz.export;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import jmlfuzz.link.Json;

/**
 * What a test on trial calls to report its values. Rust's {@code junit} module writes the calls.
 */
public final class Trial {
    private static final long PAUSE_NANOS = 1_100_000;
    private static final int MOST_PAUSES = 4;

    private static Values values;
    private static Sightings sightings;
    private static int pausesLeft;
    private static List<Json> seen;
    private static boolean applies;

    /** By its name, how to tear down each harness that is set up in the classes loaded now. */
    private static final Map<String, Action> TEAR_DOWNS = new LinkedHashMap<>();

    private Trial() {}

    /** A call without a result. */
    public interface Action {
        void run() throws Throwable;
    }

    static void start(String testPackage, boolean isAlone) {
        values = new Values(testPackage);
        sightings = new Sightings(values);
        pausesLeft = isAlone ? MOST_PAUSES : 0;
        seen = new ArrayList<>();
        applies = true;
    }

    static Json report() {
        return new Json().put("seen", seen).put("applies", applies);
    }

    /** Sets a Jazzer-style harness up before the first of its tests, as the exported class will. */
    public static void harness(String name, Action setUp, Action tearDown) throws Throwable {
        if (!TEAR_DOWNS.containsKey(name)) {
            applies = false;
            setUp.run();
            applies = true;
            TEAR_DOWNS.put(name, tearDown);
        }
    }

    /** Tears the harnesses down. Returns false if that throws. */
    static boolean tearDown() {
        try {
            for (Action tearDown : TEAR_DOWNS.values()) {
                tearDown.run();
            }
            return true;
        } catch (Throwable thrown) {
            return false;
        }
    }

    static void forgetHarness() {
        TEAR_DOWNS.clear();
    }

    /** Reports a value, without running any code of the program. */
    public static void saw(Object value) {
        seen.add(sightings.surface(value));
    }

    /** Reports what a getter gave: an object that has a number, or else its content. */
    public static void sawPart(Object value) {
        seen.add(
                values.isNamed(value) ? sightings.surface(value) : sightings.content(value, false));
    }

    /** Like {@link #sawPart}, for a value that may be used up, as an iterator is. */
    public static void sawResult(Object value) {
        seen.add(values.isNamed(value) ? sightings.surface(value) : sightings.content(value, true));
    }

    /** Reports the content of an object, even if it has a number. */
    public static void sawState(Object value) {
        seen.add(sightings.content(value, false));
    }

    /** Reports what an expression threw, in place of its value. */
    public static void threw(Throwable thrown) {
        seen.add(new Json().put("value", values.ofThrown(thrown)));
    }

    /**
     * Lets time pass between two calls of a test that runs alone. A duration in milliseconds would
     * else be zero in every trial, and another on a busy machine.
     */
    public static void pause() {
        if (pausesLeft-- > 0) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /** Gives an object the next number. From here on, it is reported by that number. */
    public static void name(Object object) {
        values.name(object);
    }

    /**
     * Sets whether a failure from here on counts. One in a harness's set-up, for example, does not.
     */
    public static void applies(boolean now) {
        applies = now;
    }
}
