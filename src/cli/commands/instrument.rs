//! `jmlfuzz instrument`

use crate::cli::Exit;
use crate::kelinci::instrument;
use crate::progress;
use crate::report::{print, print_warning};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A class file, a folder of classes, or a jar
    #[arg(short, long, value_name = "PATH")]
    input: PathBuf,
    /// The folder to write to, or a jar if the name ends in .jar
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let _step = progress::step("Instrumenting");
    let instrumented = instrument(&arguments.input, &arguments.output)?;
    for warning in &instrumented.warnings {
        print_warning(warning);
    }
    let noun = if instrumented.classes == 1 { "class" } else { "classes" };
    let output = arguments.output.display();
    print(&format!("Instrumented {} {noun} into {output}", instrumented.classes));
    Ok(Exit::Clean)
}
