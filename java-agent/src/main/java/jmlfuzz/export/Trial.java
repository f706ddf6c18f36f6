package jmlfuzz.export;

import java.util.ArrayList;
import java.util.List;
import jmlfuzz.link.Json;

/**
 * What a test on trial calls to report its values. Rust's {@code junit} module writes the calls.
 */
public final class Trial {
    private static Values values;
    private static List<Json> seen;
    private static boolean applies;

    /** Null until a harness has been set up in the classes that are loaded now. */
    private static Action tearDown;

    private Trial() {}

    /** A call without a result. */
    public interface Action {
        void run() throws Throwable;
    }

    /** An expression. */
    public interface Reading {
        Object read() throws Throwable;
    }

    static void start(String testPackage) {
        values = new Values(testPackage);
        seen = new ArrayList<>();
        applies = true;
    }

    static Json report() {
        return new Json().put("seen", seen).put("applies", applies);
    }

    /** Sets a Jazzer-style harness up before the first of its tests, as the exported class will. */
    public static void harness(Action setUp, Action itsTearDown) throws Throwable {
        if (tearDown == null) {
            applies = false;
            setUp.run();
            applies = true;
            tearDown = itsTearDown;
        }
    }

    /** Tears the harness down, if there is one. Returns false if that throws. */
    static boolean tearDown() {
        try {
            if (tearDown != null) {
                tearDown.run();
            }
            return true;
        } catch (Throwable thrown) {
            return false;
        }
    }

    static void forgetHarness() {
        tearDown = null;
    }

    /** Reports the value of an expression, or what it throws. */
    public static void see(Reading reading) {
        Object value;
        try {
            value = reading.read();
        } catch (Throwable thrown) {
            seen.add(values.ofThrown(thrown));
            return;
        }
        seen.add(values.of(value));
    }

    public static void watch(Action action) {
        see(
                () -> {
                    action.run();
                    return null;
                });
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
