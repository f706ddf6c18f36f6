//! `jmlfuzz report`

use crate::cli::Exit;
use crate::cli::args::outcome::DEFAULT_OUTPUT;
use crate::progress;
use crate::report::{Details, Format, is_report, print, print_bytes, printable};
use crate::store::{Register, Survey, read_details, read_explanation, write_export};
use anyhow::Result;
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
    let _step = progress::step("Writing the report");
    let survey = Survey::of(output)?;
    let (path, bytes) = read_details(output, &survey)?;
    let mut details = Details::parse(&bytes, &path)?;
    let register = Register::of(&survey)?;
    details.add_other_nodes(&survey, &register);
    details.set_accepted_apart(&register);
    details.add_explanations(|id| read_explanation(output, id));
    let report = format.render(&details)?;
    let dest = dest.clone().unwrap_or_else(|| output.join(format.file_name()));
    if dest == Path::new("-") {
        print_bytes(report.as_bytes())?;
    } else {
        write_export(&dest, &report, is_report)?;
        print(&format!("Wrote {}", printable(&dest.to_string_lossy())));
    }
    Ok(Exit::Clean)
}
