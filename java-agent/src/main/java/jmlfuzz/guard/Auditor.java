package jmlfuzz.guard;

/** Is told what a test on trial does outside its own objects, such as to files and settings. */
public interface Auditor {
    /** A kind of access outside the scratch folder. Rust's {@code Reach} is read by these names. */
    enum Reach {
        /** The test writes, creates, moves or deletes a file. */
        CHANGE,
        /**
         * The test lists a folder or looks for a missing file. Another day it may find something
         * there, and change it.
         */
        SEARCH,
        PROCESS,
        NETWORK
    }

    boolean allowsNetwork();

    void reached(Reach reach);

    void addedShutdownHook(Thread hook);

    /**
     * Returns what {@code System.getenv} is to return in place of {@code result}. The name is null
     * if all variables are asked for.
     */
    Object readVariable(String name, Object result);

    /** The same for {@code System.getProperty} and {@code System.getProperties}. */
    Object readProperty(String name, Object result);
}
