//! Measures how many targets of a library get a valid call, and prints Markdown.

#[path = "../common/mod.rs"]
mod common;

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result};
use clap::Parser;
use tempfile::TempDir;

use crate::common::jmlfuzz::{self, Reach};
use crate::common::options::RunOptions;
use crate::common::{pool, print_header};

/// Fuzzes each jar as a whole, and counts the targets that get a valid call.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench reach --")]
#[command(mut_arg("time", |time| time.default_value("20s")))]
#[command(mut_arg("only", |only| only.help("Only the jars whose name matches, such as 'joda*'; may be repeated")))]
struct Arguments {
    /// The libraries. A NAME-sources.jar beside one is read too
    #[arg(value_name = "JAR", required = true)]
    jars: Vec<PathBuf>,

    /// The jars that the libraries need
    #[arg(long, value_name = "CP")]
    classpath: Option<OsString>,

    #[command(flatten)]
    options: RunOptions,
}

fn main() -> Result<()> {
    if !common::is_benchmarking() {
        return Ok(());
    }
    let mut arguments = Arguments::parse();
    arguments.jars.retain(|jar| arguments.options.selects(&name_of(jar)));
    let temporary = TempDir::new()?;
    let root = arguments.options.folder(&temporary)?;
    let results = pool::map(&arguments.jars, arguments.options.jobs, |jar| {
        fuzz(jar, &arguments, &root.join(name_of(jar)))
    });
    print_header(&["Library", "Targets", "With a valid call", "Share", "Skipped", "`run`"]);
    for (jar, result) in arguments.jars.iter().zip(results) {
        let (reach, seconds) = result.with_context(|| name_of(jar))?;
        let [called, all] = reach.share();
        let share = 100.0 * called as f64 / all as f64;
        let (name, skipped) = (name_of(jar), reach.skipped());
        println!("| {name} | {all} | {called} | {share:.1}% | {skipped} | {seconds:.0} s |");
    }
    Ok(())
}

/// Also lists the targets without a valid call, in `uncalled.txt`.
fn fuzz(jar: &Path, arguments: &Arguments, folder: &Path) -> Result<(Reach, f64)> {
    fs::create_dir_all(folder)?;
    let mut run = arguments.options.run_command(&absolute(jar)?)?;
    if let Some(path) = &arguments.classpath {
        let entries = split_paths(path).map(absolute).collect::<Result<Vec<_>, _>>()?;
        run.arg("--classpath").arg(join_paths(entries)?);
    }
    let seconds = jmlfuzz::timed(run.current_dir(folder), &folder.join("run.txt"))?;
    let reach = Reach::of_run(&folder.join("out"))?;
    let lines = reach.uncalled().map(|target| format!("{} ({})\n", target.name, target.status));
    fs::write(folder.join("uncalled.txt"), lines.collect::<Vec<_>>().concat())?;
    Ok((reach, seconds))
}

fn name_of(jar: &Path) -> String {
    jar.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
