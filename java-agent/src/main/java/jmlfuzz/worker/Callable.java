package jmlfuzz.worker;

import jmlfuzz.generated.worker.CallableSetup;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.Startup;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.input.Invoker;
import jmlfuzz.runtime.stated.Refusals;

/** A method or constructor that inputs can call. */
final class Callable {
    private static final String FAILED_ASSUMPTION = "org.opentest4j.TestAbortedException";

    final int index;
    final int signature;

    final boolean isTarget;
    final boolean mayBreakInvariants;
    final boolean forcesState;

    /** Whether it has laws, or may excuse those of a later call. */
    final boolean bearsOnLaws;

    /** Whether it is a target in test code, whose failures then count. */
    final boolean isTest;

    /** Whether a tear-down follows each call. */
    final boolean endsItsFixture;

    final CallableSetup setup;

    private ClassLoader loader;
    private Invoker invoker;
    private Invoker second;
    private Class<?> owner;

    Callable(int index, CallableSetup setup, ClassLoader loader) {
        this.index = index;
        this.setup = setup;
        this.loader = loader;
        signature = setup.signature();
        isTarget = setup.isTarget();
        mayBreakInvariants = setup.mayBreakInvariants();
        forcesState = setup.forcesState();
        bearsOnLaws = setup.law() != null || setup.isStub() || setup.takesStrategy();
        isTest = isTarget && Startup.testClasses.contains(setup.owner());
        endsItsFixture = setup.fixture() != null && setup.fixture().isPerInput();
    }

    void use(ClassLoader newLoader) {
        loader = newLoader;
        owner = null;
        forgetInvoker();
    }

    ClassLoader loader() {
        return loader;
    }

    /** Makes the next call set its fixture up again. */
    void forgetInvoker() {
        invoker = null;
        second = null;
    }

    /** The class that declares it. */
    Class<?> owner() {
        if (owner == null) {
            owner = ClassNames.initialise(setup.owner(), loader);
        }
        return owner;
    }

    boolean isReady() {
        return invoker != null;
    }

    /** Throws a LinkageError if the class cannot be loaded or initialised. */
    Invoker invoker() {
        if (invoker == null) {
            invoker = newInvoker();
        }
        return invoker;
    }

    /** A second invoker, which holds the operands of the second call of a pair. */
    Invoker second() {
        if (second == null) {
            second = newInvoker();
        }
        return second;
    }

    private Invoker newInvoker() {
        if (setup.fixture() != null) {
            Lifecycle.enter(this);
        }
        ClassNames.initialise(setup.owner(), loader);
        Shared.countSetUp();
        Class<?> type = ClassNames.initialise(setup.invoker(), loader);
        try {
            return (Invoker) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException unusable) {
            throw new ExceptionInInitializerError(unusable);
        }
    }

    /** Whether {@code throws}, Javadoc or the command line allows an exception. */
    boolean announces(Throwable thrown) {
        if (!setup.allowedExceptions().isEmpty()) {
            for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
                if (isNamed(type)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Whether an exception is the method's way to turn its input down. Under a JML contract, only
     * an {@code IllegalArgumentException} from outside the JDK is.
     */
    boolean refusesBy(Throwable thrown, boolean isChecked) {
        if (setup.mayRefuse() && isChecked) {
            return Refusals.note(thrown);
        }
        return !setup.isDriver()
                && thrown instanceof IllegalArgumentException
                && (Refusals.isMadeOutsideJdk(thrown) || !isFromJdk(thrown));
    }

    /** Whether a test has turned its input down by one of JUnit's assumptions. */
    boolean isAbortedBy(Throwable thrown) {
        return setup.fixture() != null && thrown.getClass().getName().equals(FAILED_ASSUMPTION);
    }

    /** Whether a failure lies in this callable's own class, or in one inside it. */
    boolean owns(Failure failure) {
        return failure.className.equals(setup.owner())
                || failure.className.startsWith(setup.owner() + "$");
    }

    private boolean isNamed(Class<?> type) {
        String qualified = "." + type.getName().replace('$', '.');
        for (String name : setup.allowedExceptions()) {
            if (qualified.endsWith("." + name.replace('$', '.'))) {
                return true;
            }
        }
        return false;
    }

    /** Only the JDK is in the boot layer: the program's modules have a layer of their own. */
    private static boolean isFromJdk(Throwable thrown) {
        StackTraceElement[] trace = thrown.getStackTrace();
        String module = trace.length > 0 ? trace[0].getModuleName() : null;
        return module != null && ModuleLayer.boot().findModule(module).isPresent();
    }
}
