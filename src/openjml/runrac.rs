//! The `runrac` command, which the drivers of JMLKelinci projects start.

use super::installation::Installation;
use crate::error::setup_error;
use crate::jvm::Jdk;
use anyhow::Result;
use std::env;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

/// Runs a class that OpenJML has compiled into the current folder, and returns its exit status.
/// `arguments` holds the name of the class, and then the arguments of its `main`.
pub fn runrac(arguments: &[OsString]) -> Result<i32> {
    if arguments.is_empty() {
        return Err(setup_error("runrac needs a class to run", "try `runrac JMLDriver ARGUMENTS`"));
    }
    run_in(Path::new("."), &Installation::find(None)?, arguments)
}

/// A driver runs this for each input, so it skips the test of OpenJML that `OpenJml::find` makes.
pub(super) fn run_in(
    folder: &Path,
    installation: &Installation,
    arguments: &[OsString],
) -> Result<i32> {
    let java = match installation.own_java() {
        Some(java) => java,
        None => Jdk::find()?.java(),
    };
    let status = crate::jvm::avoid_ascii_locale(&mut Command::new(&java))
        .arg("-classpath")
        .arg(env::join_paths([Path::new("."), &installation.runtime_jar])?)
        .args(arguments)
        .current_dir(folder)
        .status()
        .map_err(|error| {
            setup_error(format!("cannot start {}: {error}", java.display()), "run `jmlfuzz doctor`")
        })?;
    // Death by a signal is reported as a shell would: 128 plus the signal's number.
    Ok(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)))
}
