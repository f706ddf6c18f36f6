//! Passes options to `java` in files. Every user can read a command line, and an option may hold a
//! password.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use tempfile::NamedTempFile;

/// Adds the options in their order. The files must be kept until the JVM has started.
pub(super) fn add(
    command: &mut Command,
    options: &[String],
    folder: &Path,
) -> io::Result<Vec<NamedTempFile>> {
    // `java` does not follow the name of a file of options from inside another.
    let is_file = |option: &String| option.starts_with('@');
    let mut files = Vec::new();
    for group in options.chunk_by(|one, next| is_file(one) == is_file(next)) {
        if is_file(&group[0]) {
            command.args(group);
            continue;
        }
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(group.iter().map(|option| quoted(option)).collect::<String>().as_bytes())?;
        command.arg(format!("@{}", file.path().display()));
        files.push(file);
    }
    Ok(files)
}

fn quoted(option: &str) -> String {
    let escaped = option.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"\n", escaped.replace('\n', "\\n").replace('\r', "\\r"))
}
