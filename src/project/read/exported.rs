//! Recognises the tests that `jmlfuzz junit` wrote. They may lie among the program's sources, and
//! are no part of the program.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How the first line of an exported test starts.
pub const EXPORT_MARK: &str =
    "// Written by jmlfuzz, which replaces this file until it is edited. Checksum: ";

/// Whether a file is an exported test, edited or not.
pub fn is_exported(path: &Path) -> bool {
    let mut start = [0; EXPORT_MARK.len()];
    let is_read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && start == EXPORT_MARK.as_bytes()
}
