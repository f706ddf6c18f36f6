package jmlfuzz.worker;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmlfuzz.generated.worker.FixtureSetup;
import jmlfuzz.generated.worker.HookSetup;
import jmlfuzz.runtime.contract.Checks;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.input.Decoder;
import jmlfuzz.worker.state.StaticState;

/**
 * Sets fuzz tests up, and tears them down. What a class needs is done once in a JVM. What a test
 * needs is done whenever the worker turns to it, so no two tests are set up at once.
 *
 * <p>All of it runs as a static initialiser does: without budget, coverage or checks. {@code
 * src/input/model/fixture.rs} writes the same calls into findings and tests.
 */
final class Lifecycle {
    /** By the name of each class that has been set up: null, or why that has failed. */
    private static final Map<String, LinkageError> CLASSES = new HashMap<>();

    /** One test of each class that is still to be torn down. */
    private static final List<Callable> OF_CLASSES = new ArrayList<>();

    /** The test that inputs can call now. */
    private static Callable current;

    private static boolean isSetUp;
    private static Object instance;

    /** What the first tear-down that failed has thrown, in words. */
    private static String complaint = "";

    /** A set-up or tear-down method has thrown the cause. */
    private static final class HookFailure extends Exception {
        private static final long serialVersionUID = 1;

        HookFailure(String method, Throwable thrown) {
            super(method + " threw " + thrown, thrown);
        }
    }

    private Lifecycle() {}

    /** Throws a LinkageError if the set-up fails or has failed, since no input can run then. */
    static void enter(Callable test) {
        if (current != test) {
            leave();
            current = test;
            link(test.setup.fixture().folder());
        }
        setUpClass(test);
        StaticState.isSuspended = true;
        Decoder.testInstance = Lifecycle::instance;
        if (!test.setup.fixture().isPerInput()) {
            instance();
        }
    }

    /** Ends the current test, unless it is the callable with this index. */
    static void leaveUnless(int callable) {
        if (current != null && current.index != callable) {
            leave();
        }
    }

    /** After each input of a test that wants a new instance for each. */
    static void endInput() throws Throwable {
        try {
            tearDownTest();
        } catch (HookFailure failure) {
            throw failure.getCause();
        }
    }

    /** Tears everything down. Gives what went wrong in any tear-down so far, or an empty text. */
    static String finish() {
        leave();
        for (Callable test : OF_CLASSES) {
            try {
                callAll(test, test.setup.fixture().afterAll());
            } catch (HookFailure failure) {
                complain(failure);
            }
        }
        OF_CLASSES.clear();
        CLASSES.clear();
        return complaint;
    }

    private static void leave() {
        if (current == null) {
            return;
        }
        // The last input may have used up its steps.
        Checks.startRun(Integer.MAX_VALUE, false);
        try {
            tearDownTest();
        } catch (HookFailure failure) {
            complain(failure);
        }
        link(null);
        current.forgetInvoker();
        current = null;
        StaticState.isSuspended = false;
        Sieve.unobserved(StaticState::restoreAll);
    }

    private static void setUpClass(Callable test) {
        FixtureSetup fixture = test.setup.fixture();
        String name = test.setup.owner();
        if (!CLASSES.containsKey(name) && !fixture.beforeAll().isEmpty()) {
            try {
                callAll(test, fixture.beforeAll());
                StaticState.keep();
            } catch (HookFailure failure) {
                CLASSES.put(name, new ExceptionInInitializerError(failure.getMessage()));
            }
        }
        if (!CLASSES.containsKey(name)) {
            CLASSES.put(name, null);
            OF_CLASSES.add(test);
        } else if (CLASSES.get(name) != null) {
            throw CLASSES.get(name);
        }
    }

    /** Null for a static test. */
    private static Object instance() {
        FixtureSetup fixture = current.setup.fixture();
        // A call that has thrown, or was invalid, has not been followed by its tear-down.
        if (isSetUp && fixture.isPerInput()) {
            try {
                tearDownTest();
            } catch (HookFailure ofTheInputBefore) {
                // That input has been judged.
            }
        }
        if (!isSetUp && fixture.constructor() != null) {
            try {
                instance = call(current, fixture.constructor());
                callAll(current, fixture.beforeEach());
            } catch (HookFailure failure) {
                throw new ExceptionInInitializerError(failure.getMessage());
            }
            isSetUp = true;
        }
        return instance;
    }

    private static void tearDownTest() throws HookFailure {
        if (isSetUp) {
            isSetUp = false;
            callAll(current, current.setup.fixture().afterEach());
        }
    }

    private static void complain(HookFailure failure) {
        complaint = complaint.isEmpty() ? failure.getMessage() : complaint;
    }

    private static void link(String folder) {
        try {
            ProjectLinks.pointAt(folder);
        } catch (IOException unwritable) {
            throw new ExceptionInInitializerError(unwritable);
        }
    }

    private static void callAll(Callable test, List<HookSetup> hooks) throws HookFailure {
        for (HookSetup hook : hooks) {
            call(test, hook);
        }
    }

    private static Object call(Callable test, HookSetup hook) throws HookFailure {
        Checks.enterInitialiser();
        try {
            return find(test.loader(), hook).invoke();
        } catch (Throwable thrown) {
            throw new HookFailure(
                    hook.name().equals("<init>") ? "its constructor" : hook.name(), thrown);
        } finally {
            Checks.leaveInitialiser();
        }
    }

    /**
     * The method with all its operands bound. Reflection would load the types in the signatures of
     * all methods, and some of those may be missing.
     */
    private static MethodHandle find(ClassLoader loader, HookSetup hook)
            throws ReflectiveOperationException {
        Class<?> owner = ClassNames.initialise(hook.owner(), loader);
        MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
        MethodType type = MethodType.fromMethodDescriptorString(hook.descriptor(), loader);
        if (hook.name().equals("<init>")) {
            return lookup.findConstructor(owner, type);
        } else if (!hook.isStatic()) {
            return lookup.findVirtual(owner, hook.name(), type).bindTo(instance);
        }
        MethodHandle method = lookup.findStatic(owner, hook.name(), type).asFixedArity();
        return type.parameterCount() == 0 ? method : method.bindTo(new String[0]);
    }
}
