//! `jmlfuzz runrac`

use crate::cli::Exit;
use crate::openjml;
use anyhow::Result;
use std::ffi::OsString;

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

/// The status is that of the class, which is how a driver learns whether its input is valid.
pub fn run(arguments: &Arguments) -> Result<Exit> {
    Ok(Exit::OfChild(u8::try_from(openjml::runrac(&arguments.words)?).unwrap_or(u8::MAX)))
}
