//! `jmlfuzz runrac`

use crate::openjml;
use anyhow::Result;
use std::ffi::OsString;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// A class in the current folder, and its arguments
    #[arg(
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true,
        value_name = "WORD"
    )]
    words: Vec<OsString>,
}

/// The status is that of the class, which is how a driver learns the verdict.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    Ok(ExitCode::from(u8::try_from(openjml::runrac(&arguments.words)?).unwrap_or(u8::MAX)))
}
