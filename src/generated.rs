//! Keeps the agent's package `jmlfuzz.generated` equal to the Rust definitions that it is made from.
//!
//! The files are committed, so that Maven and an IDE can build the agent alone. A test beside each
//! definition writes its file anew when the two differ, and then fails, so a stale file cannot land.

use std::fs;
use std::path::Path;

const FOLDER: &str = "java-agent/src/main/java/jmlfuzz/generated";

/// `java` is what follows the package line of a class that the Rust file `definition` gives rise to.
#[track_caller]
pub fn expect_current(class: &str, definition: &str, java: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(FOLDER).join(format!("{class}.java"));
    let wanted = format!(
        "// Generated from {definition}. Edit that file, and run `./test --quick`.\n\
         package jmlfuzz.generated;\n\n{java}"
    );
    if fs::read_to_string(&path).ok().as_ref() != Some(&wanted) {
        fs::write(&path, wanted).unwrap();
        panic!("{} was out of date and has been written anew: commit it", path.display());
    }
}
