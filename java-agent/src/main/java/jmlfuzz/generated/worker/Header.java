// Generated from src/worker/memory.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.worker;

/** The offsets of the words at the start of the shared memory. Unlike the rest of that memory, both processes use these while a batch runs. */
public final class Header {
    /** The index of the input that the worker has started last. */
    public static final int RUNNING = 0;
    /** How many calls of that input have begun. It follows {@code RUNNING}, so one store resets both. */
    public static final int CALLS_STARTED = 4;
    /** Set by the Rust process to end the batch after the running input. */
    public static final int STOP = 8;
    /** The index of an input that the watchdog wants given up. */
    public static final int ABANDON = 12;
    /** Set while the guard has refused the running input a side effect. */
    public static final int BLOCKED = 16;
    /** Changes with the feedback, of which the agent keeps a copy. */
    public static final int FEEDBACK_VERSION = 20;
    /** Changes whenever the worker has dealt with a class of a dependency. */
    public static final int LOADINGS = 24;
    /** Changes whenever the worker has initialised the class of a callable. */
    public static final int SET_UPS = 28;

    private Header() {}
}
