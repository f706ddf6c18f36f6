//! The names that this process and the agent both spell.

super::shared_constants! {
    /// The names that the Rust process and the agent both spell.
    pub struct Names {
        /// The start of the name of each class of the agent.
        const AGENT_PACKAGE: &str = "jmlfuzz.";
        /// The start of the name of each member and class that is added to the program.
        const GENERATED: &str = "$jml$";
        /// Follows the name of a class in that of its companion, which checks its annotations.
        const COMPANION: &str = "$jml$Checks";
        /// The start of the text that stands for the value of an expression which has none. Stored
        /// findings hold such texts, so this never changes.
        const UNDEFINED_VALUE: &str = "undefined: ";
        /// The property with the id of the Rust process, which a JVM must not outlive.
        const PARENT_PROPERTY: &str = "jmlfuzz.parent";
        /// The property with the only folder that the guard lets the program write to.
        const SCRATCH_PROPERTY: &str = "jmlfuzz.scratch";
        /// The property that is true in a JVM that runs a driver. A driver's temporary files then last
        /// as long as its static state, and are not cleared after each input.
        const DRIVER_PROPERTY: &str = "jmlfuzz.driver";
        /// The property that makes the guard also watch what a test on trial reads.
        const TRIAL_PROPERTY: &str = "jmlfuzz.trial";
        /// In a JVM's log: the guard could not patch this JDK.
        const UNFIT_JDK: &str = "the guard on side effects does not fit this JDK";
        /// In a JVM's log: the agent itself has failed, so the program is not to blame.
        const AGENT_FAULT: &str = "jmlfuzz agent fault";
    }
}
