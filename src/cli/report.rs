//! `jmlfuzz report`

use super::Exit;
use super::outcome::DEFAULT_OUTPUT;
use crate::error::setup_error;
use crate::report::{Details, Format, is_report, print, printable};
use crate::store::{read_details, write_export};
use anyhow::Result;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The output folder of the run
    #[arg(short = 'o', value_name = "DIR", default_value = DEFAULT_OUTPUT)]
    output: PathBuf,

    /// What to write
    #[arg(long, value_name = "NAME", default_value = "html")]
    format: Format,

    /// Where to write it, or - for the standard output; only an earlier report is replaced
    /// [default: report.html, report.sarif, junit.xml or jacoco.xml in the output folder]
    #[arg(long, value_name = "FILE")]
    dest: Option<PathBuf>,
}

pub fn run(Arguments { output, format, dest }: &Arguments) -> Result<Exit> {
    let (path, bytes) = read_details(output)?;
    let report = format.render(&Details::parse(&bytes, &path)?)?;
    let dest = dest.clone().unwrap_or_else(|| output.join(format.file_name()));
    if dest == Path::new("-") {
        write_to_standard_output(&report)?;
    } else {
        write_export(&dest, &report, is_report)?;
        print(&format!("Wrote {}", printable(&dest.to_string_lossy())));
    }
    Ok(Exit::Clean)
}

/// A reader may stop early, but a full disk must not pass for a whole report.
fn write_to_standard_output(report: &str) -> Result<()> {
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(setup_error(
            format!("cannot write to the standard output: {error}"),
            "check where it leads, or name a file with --dest",
        )),
        _ => Ok(()),
    }
}
