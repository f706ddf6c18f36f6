//! The example programs that are measured, and their Java harnesses.

use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use crate::common::in_project;
use crate::jdk::Jdk;
use crate::process;

/// One method of a correct example.
pub struct Subject {
    /// The name of its folder under `examples/`.
    pub example: &'static str,
    pub class: &'static str,
    pub method: &'static str,
    /// The bytes that its harness needs for the largest input that jmlfuzz would make.
    pub max_input_bytes: usize,
    /// An input that meets the precondition, in the harness's encoding.
    pub valid_input: &'static [u8],
}

/// The default of jmlfuzz's `--max-len`.
const MAX_ELEMENTS: usize = 1024;
const INT_BYTES: usize = size_of::<i32>();

pub const SUBJECTS: [Subject; 3] = [
    Subject {
        example: "leap-year",
        class: "LeapYear",
        method: "isLeap",
        max_input_bytes: INT_BYTES,
        valid_input: &2000_i32.to_be_bytes(),
    },
    Subject {
        example: "binary-search",
        class: "BinarySearch",
        method: "indexOf",
        max_input_bytes: (1 + MAX_ELEMENTS) * INT_BYTES,
        // The key 5, then the array {3, 5}.
        valid_input: &[0, 0, 0, 5, 0, 0, 0, 3, 0, 0, 0, 5],
    },
    Subject {
        example: "word-count",
        class: "WordCount",
        method: "count",
        max_input_bytes: MAX_ELEMENTS,
        valid_input: b"three short words",
    },
];

impl Subject {
    pub fn folder(&self) -> PathBuf {
        in_project("examples").join(self.example).join("correct")
    }

    pub fn harness_class(&self) -> String {
        format!("{}Harness", self.class)
    }
}

/// Compiles every subject and its harness into a new folder.
pub fn compile_with_harnesses(jdk: &Jdk) -> Result<TempDir> {
    let classes = TempDir::new()?;
    let harnesses = in_project("bench/java");
    let mut javac = jdk.javac();
    javac.args(["-Xlint:all", "-Werror", "-d"]).arg(classes.path());
    javac.arg(harnesses.join("Tally.java"));
    for subject in &SUBJECTS {
        javac.arg(subject.folder().join(format!("{}.java", subject.class)));
        javac.arg(harnesses.join(format!("{}.java", subject.harness_class())));
    }
    process::stdout_of(&mut javac)?;
    Ok(classes)
}
