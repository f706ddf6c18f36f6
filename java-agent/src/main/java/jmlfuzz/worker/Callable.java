package jmlfuzz.worker;

import java.util.List;
import jmlfuzz.link.Request;
import jmlfuzz.runtime.Failure;
import jmlfuzz.runtime.Shared;
import jmlfuzz.runtime.input.ClassNames;
import jmlfuzz.runtime.input.Invoker;

/** A method or constructor that inputs can call. */
final class Callable {
    final int index;
    final int signature;

    /** False for a constructor that only serves to build receivers. */
    final boolean isTarget;

    /** Only the command line can say so: a {@code throws} clause excuses no failed assertion. */
    final boolean allowsFailedAssertions;

    /** A driver may let no exception out. */
    private final boolean isDriver;

    private final String owner;
    private final String invokerClass;

    /** From {@code throws}, Javadoc and the command line; simple or qualified. */
    private final List<String> allowedExceptions;

    private ClassLoader loader;
    private Invoker invoker;
    private Invoker second;

    Callable(int index, Request setup, ClassLoader loader) {
        this.index = index;
        this.loader = loader;
        signature = setup.integer();
        isTarget = setup.flag();
        isDriver = setup.flag();
        allowsFailedAssertions = setup.flag();
        owner = setup.text();
        invokerClass = setup.text();
        allowedExceptions = setup.texts();
    }

    void use(ClassLoader newLoader) {
        loader = newLoader;
        invoker = null;
        second = null;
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

    /** One more, which holds the operands of the second call of a pair. */
    Invoker second() {
        if (second == null) {
            second = newInvoker();
        }
        return second;
    }

    private Invoker newInvoker() {
        Class<?> ownerType = ClassNames.initialise(owner, loader);
        if (isDriver) {
            Lifecycle.start(ownerType);
        }
        Shared.countSetUp();
        Class<?> type = ClassNames.initialise(invokerClass, loader);
        try {
            return (Invoker) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException unusable) {
            throw new ExceptionInInitializerError(unusable);
        }
    }

    /** The rule for an exception about which no spec case says anything. */
    boolean allows(Throwable thrown) {
        if (!allowedExceptions.isEmpty()) {
            for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
                if (isNamed(type)) {
                    return true;
                }
            }
        }
        return !isDriver && thrown instanceof IllegalArgumentException && !isFromJdk(thrown);
    }

    /** Whether a failure lies in this callable's own class, or in one inside it. */
    boolean owns(Failure failure) {
        return failure.className.equals(owner) || failure.className.startsWith(owner + "$");
    }

    private boolean isNamed(Class<?> type) {
        String qualified = "." + type.getName().replace('$', '.');
        for (String name : allowedExceptions) {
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
