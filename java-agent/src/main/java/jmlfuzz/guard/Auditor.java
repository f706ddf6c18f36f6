package jmlfuzz.guard;

/** Hears what a test on trial does beyond its own objects. */
public interface Auditor {
    /** A way out of the temporary folder. {@code src/junit/stage.rs} has the same names. */
    enum Reach {
        /** It writes, creates, moves or deletes a file. */
        CHANGE,
        /** It lists a folder, or looks for a missing file, and may act on what it finds one day. */
        SEARCH,
        PROCESS,
        NETWORK
    }

    boolean allowsNetwork();

    void reached(Reach reach);

    void addedShutdownHook(Thread hook);

    /** Gives what {@code System.getenv} returns. The name is null if it returns all variables. */
    Object readVariable(String name, Object result);

    /** The same for {@code System.getProperty} and {@code System.getProperties}. */
    Object readProperty(String name, Object result);
}
