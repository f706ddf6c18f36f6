//! What the JVMs that compile and run trials are asked. The agent's `TrialMain` is the other side.

use crate::jvm::{message, shared_enum};
use crate::worker::ModulePath;

pub const MAIN_CLASS: &str = "jmlfuzz.export.TrialMain";

shared_enum! {
    /// The first field of each request. The message of the same name follows it.
    pub enum TrialCommand {
        CompileTests,
        TapClasses,
        ArmGuard,
        LoadProgram,
        RunTest,
    }
}

message! {
    /// Compiles tests, and tells which of them javac refuses or warns of.
    pub struct CompileTests {
        class_path: Vec<String>,
        output_folder: String,
        /// Each test gets the first of these that covers its checked exceptions.
        throws_clauses: Vec<String>,
        tests: Vec<TestSource>,
    }
}

message! {
    /// A class that holds one test.
    pub struct TestSource {
        /// The reply names the test by this.
        number: usize,
        simple_name: String,
        before_throws: String,
        after_throws: String,
    }
}

message! {
    /// Copies a driver's classes, changed so that they record their uses of the program.
    pub struct TapClasses {
        jar: String,
        output_folder: String,
        /// The classes of the driver.
        tapped: Vec<String>,
        /// The classes of the program.
        used: Vec<String>,
    }
}

message! {
    /// Puts the JVM under the guard, before any test runs.
    pub struct ArmGuard {
        /// The file to which the JVM appends what each test has reached for and read.
        journal: String,
        /// Whether the user has allowed side effects.
        allows_side_effects: bool,
    }
}

message! {
    /// Loads the program anew, which resets its static state.
    pub struct LoadProgram {
        class_path: Vec<String>,
        modules: ModulePath,
        /// The environment variables that are to have other values than the real ones.
        variables: Vec<Replacement>,
        /// The same for system properties.
        properties: Vec<Replacement>,
    }
}

message! {
    /// The value that a test gets when it reads a variable or a property.
    pub struct Replacement {
        name: String,
        value: String,
    }
}

message! {
    /// Runs one compiled test.
    pub struct RunTest {
        class_name: String,
        /// If so, the harness is torn down, and the test's threads and shutdown hooks are awaited.
        is_alone: bool,
    }
}
