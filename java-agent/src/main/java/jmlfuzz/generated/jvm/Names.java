// Generated from src/jvm/names.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.jvm;

/** The names that the Rust process and the agent both spell. */
public final class Names {
    /** The start of the name of each class of the agent. */
    public static final String AGENT_PACKAGE = "jmlfuzz.";
    /** The start of the name of each member and class that is added to the program. */
    public static final String GENERATED = "$jml$";
    /** Follows the name of a class in that of its companion, which checks its annotations. */
    public static final String COMPANION = "$jml$Checks";
    /** The start of the text that stands for the value of an expression which has none. Stored findings hold such texts, so this never changes. */
    public static final String UNDEFINED_VALUE = "undefined: ";
    /** The property with the id of the Rust process, which a JVM must not outlive. */
    public static final String PARENT_PROPERTY = "jmlfuzz.parent";
    /** The property with the only folder that the guard lets the program write to. */
    public static final String SCRATCH_PROPERTY = "jmlfuzz.scratch";
    /** The property that is true in a JVM that runs a driver. A driver's temporary files then last as long as its static state, and are not cleared after each input. */
    public static final String DRIVER_PROPERTY = "jmlfuzz.driver";
    /** The property that makes the guard also watch what a test on trial reads. */
    public static final String TRIAL_PROPERTY = "jmlfuzz.trial";
    /** In a JVM's log: the guard could not patch this JDK. */
    public static final String UNFIT_JDK = "the guard on side effects does not fit this JDK";
    /** In a JVM's log: the agent itself has failed, so the program is not to blame. */
    public static final String AGENT_FAULT = "jmlfuzz agent fault";

    private Names() {}
}
