//! Scores the tests that jmlfuzz writes for the classes from Guava in the SBST 2021 tool contest,
//! and prints Markdown.

#[path = "../common/mod.rs"]
mod common;
mod generate;
mod library;
mod list;
mod score;
mod table;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use tempfile::TempDir;

use crate::common::options::RunOptions;
use crate::common::pool;
use crate::common::tools::Tools;
use crate::generate::{Generation, Generator};
use crate::library::Library;
use crate::score::Scorer;
use crate::table::Row;

/// Fuzzes classes of Guava one by one, exports their tests, and has JaCoCo and PIT score those.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench contest --")]
#[command(mut_arg("time", |time| time.default_value("20s")))]
#[command(mut_arg("only", |only| only.help("Only the classes whose name matches, such as Range or 'Hash*'; may be repeated")))]
struct Arguments {
    /// A checkout of JUnitContest/JUGE, or its file benchmarks.list for 2021
    #[arg(required_unless_present = "class")]
    list: Option<PathBuf>,

    /// The full name of a further class of Guava; may be repeated
    #[arg(long, value_name = "NAME")]
    class: Vec<String>,

    /// Leave out PIT, which takes longer than the fuzzing
    #[arg(long)]
    no_pit: bool,

    /// Score the tests in a folder that --keep has left, without fuzzing again
    #[arg(long, value_name = "FOLDER", conflicts_with = "keep")]
    rescore: Option<PathBuf>,

    #[command(flatten)]
    options: RunOptions,
}

impl Arguments {
    fn classes(&self) -> Result<Vec<String>> {
        let listed = self.list.as_deref().map(list::classes_of_guava).transpose()?;
        let mut classes = [listed.unwrap_or_default(), self.class.clone()].concat();
        classes.retain(|class| self.options.selects(simple_name(class)));
        ensure!(!classes.is_empty(), "--only matches no class");
        Ok(classes)
    }
}

fn main() -> Result<()> {
    if !common::is_benchmarking() {
        return Ok(());
    }
    let arguments = Arguments::parse();
    let Arguments { options, rescore, no_pit, .. } = &arguments;
    let (classes, temporary, cache) = (arguments.classes()?, TempDir::new()?, TempDir::new()?);
    let root = match rescore {
        Some(kept) => kept.canonicalize()?,
        None => options.folder(&temporary)?,
    };
    let (tools, library) = (&Tools::fetch()?, &Library::fetch(&root.join("jars"))?);

    // All fuzzing comes before all scoring, so that PIT takes no time from a run.
    if rescore.is_none() {
        let generator = Generator { options, library, cache: cache.path() };
        generator.warm_cache(&classes[0], &root)?;
        pool::map(&classes, options.jobs, |class| {
            logged(class, "generated", generator.generate(class, &root.join(class)))
        });
    }
    let judge = Scorer { tools, library, asks_pit: !no_pit };
    let scores = pool::map(&classes, options.jobs, |class| {
        logged(class, "scored", judge.score(class, &root.join(class)))
    });
    let rows = classes.iter().zip(scores).map(|(class, score)| Row {
        class,
        generation: Generation::kept_in(&root.join(class)).ok(),
        score,
    });
    let rows: Vec<_> = rows.collect();
    table::print(&rows, !no_pit);
    let failed = rows.iter().filter(|row| row.generation.is_none() || row.score.is_none()).count();
    ensure!(failed == 0, "{failed} of {} classes have failed, as said above", rows.len());
    Ok(())
}

/// Tells how a step went. A failure must not lose the figures of the other classes.
fn logged<T>(class: &str, done: &str, result: Result<T>) -> Option<T> {
    match &result {
        Ok(_) => eprintln!("{}: {done}", simple_name(class)),
        Err(error) => eprintln!("{}: not {done}: {error:#}", simple_name(class)),
    }
    result.ok()
}

fn simple_name(class: &str) -> &str {
    class.rsplit_once('.').map_or(class, |(_, name)| name)
}
