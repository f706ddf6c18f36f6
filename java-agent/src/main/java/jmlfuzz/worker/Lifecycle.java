package jmlfuzz.worker;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import jmlfuzz.generated.input.Harness;
import jmlfuzz.runtime.contract.Checks;

/**
 * Calls a harness's {@code fuzzerInitialize} before its first input, and its {@code fuzzerTearDown}
 * after its last. Both run as a static initialiser does: without budget, coverage or checks. {@code
 * src/input/driver.rs} writes the same calls into findings and tests.
 */
final class Lifecycle {
    /** The harness that has been set up, or that has failed to be. */
    private static Class<?> started;

    private static LinkageError failure;

    private Lifecycle() {}

    /**
     * Sets a harness up, unless that is done or the class is no harness. Throws a LinkageError if
     * the set-up fails or has failed, since no input can run then.
     */
    static void start(Class<?> harness) {
        if (started != harness && find(harness, Harness.TEST_ONE_INPUT, byte[].class) != null) {
            started = harness;
            failure = null;
            MethodHandle withArguments = find(harness, Harness.INITIALIZE, String[].class);
            Throwable thrown =
                    withArguments == null
                            ? call(find(harness, Harness.INITIALIZE))
                            : call(withArguments.asFixedArity().bindTo(new String[0]));
            if (thrown != null) {
                failure = new ExceptionInInitializerError(Harness.INITIALIZE + " threw " + thrown);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Gives what {@code fuzzerTearDown} threw, or null. */
    static Throwable finish() {
        Class<?> harness = failure == null ? started : null;
        started = null;
        if (harness == null) {
            return null;
        }
        // The last input may have used up its steps.
        Checks.startRun(Integer.MAX_VALUE, false);
        return call(find(harness, Harness.TEAR_DOWN));
    }

    private static Throwable call(MethodHandle method) {
        Checks.enterInitialiser();
        try {
            if (method != null) {
                method.invoke();
            }
            return null;
        } catch (Throwable thrown) {
            return thrown;
        } finally {
            Checks.leaveInitialiser();
        }
    }

    /**
     * A static method, declared or inherited; null if there is none or it is private. Reflection
     * would load the types in the signatures of all methods, and some of those may be missing.
     */
    private static MethodHandle find(Class<?> harness, String name, Class<?>... parameters) {
        try {
            MethodHandles.Lookup lookup =
                    MethodHandles.privateLookupIn(harness, MethodHandles.lookup());
            MethodType type = MethodType.methodType(void.class, parameters);
            MethodHandle method = lookup.findStatic(harness, name, type);
            return Modifier.isPrivate(lookup.revealDirect(method).getModifiers()) ? null : method;
        } catch (NoSuchMethodException | IllegalAccessException absent) {
            return null;
        }
    }
}
