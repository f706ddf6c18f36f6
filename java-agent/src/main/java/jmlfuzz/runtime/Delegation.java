package jmlfuzz.runtime;

import jmlfuzz.generated.jvm.Names;

/** Answers a class loader of the program when instrumented code asks it for the agent. */
public final class Delegation {
    private static volatile boolean hasServedDependency;

    private Delegation() {}

    /** Whether a dependency's loader has defined instrumented classes, and so may need this. */
    public static boolean hasServedDependency() {
        return hasServedDependency;
    }

    /**
     * Called at the start of each {@code loadClass} method. Null unless the class is the agent's.
     */
    public static Class<?> agentClass(Object loader, String name) {
        if (!(loader instanceof ClassLoader)
                || name == null
                || !name.startsWith(Names.AGENT_PACKAGE)) {
            return null;
        }
        if (!hasServedDependency
                && Startup.registry != null
                && !Startup.sourceClasses.contains(loader.getClass().getName())) {
            hasServedDependency = true;
            Shared.countLoading();
        }
        try {
            return Class.forName(name, false, Delegation.class.getClassLoader());
        } catch (ClassNotFoundException ofTheProgram) {
            return null;
        }
    }
}
