//! Scores jmlfuzz on SV-COMP's Java tasks, and prints Markdown. See `bench/README.md`.

#[path = "../common/mod.rs"]
mod common;
mod task;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde::Deserialize;
use tempfile::TempDir;

use crate::common::jdk::Jdk;
use crate::common::options::RunOptions;
use crate::common::{files_under, jmlfuzz, pool, print_header};
use crate::task::Task;

/// In plain Java, a hang must last this many seconds, after which `timeout` gives its status.
const HANG_SECONDS: &str = "10";
const TIMED_OUT: i32 = 124;

const ASSERTION: &str = "assertion";

/// Fuzzes each task for a failing assertion, and runs each finding again in plain Java.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench svcomp --")]
struct Arguments {
    /// The folder with the Java tasks, in which `common` and `properties` are
    tasks: Option<PathBuf>,

    /// Give jmlfuzz --no-solver
    #[arg(long)]
    no_solver: bool,

    /// Only the tasks that are marked safe, or only those that are not
    #[arg(long, value_name = "BOOL")]
    safe: Option<bool>,

    #[command(flatten)]
    run: RunOptions,
}

#[derive(Deserialize)]
struct Summary {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    kind: String,
    java: Vec<String>,
}

/// The kind of each finding of a task, and whether plain Java confirms it.
type Verdicts = Vec<(String, bool)>;

fn main() -> Result<()> {
    if !common::is_benchmarking() {
        return Ok(());
    }
    let arguments = Arguments::parse();
    let Some(root) = &arguments.tasks else {
        eprintln!("no task is scored without a path: see `cargo bench --bench svcomp -- -h`");
        return Ok(());
    };
    let mut tasks = task::all_in(root)?;
    tasks.retain(|task| {
        arguments.run.selects(&task.name) && arguments.safe.is_none_or(|safe| safe == task.is_safe)
    });
    let (temporary, jdk) = (TempDir::new()?, Jdk::find()?);
    let folder = arguments.run.folder(&temporary)?;
    let results = pool::map(&tasks, arguments.run.jobs, |task| {
        let verdicts = fuzz(task, &folder.join(&task.name), &arguments, &jdk);
        eprintln!("{} (safe: {}): {verdicts:?}", task.name, task.is_safe);
        verdicts
    });
    print(&tasks.iter().zip(results).collect::<Vec<_>>());
    Ok(())
}

fn fuzz(task: &Task, folder: &Path, arguments: &Arguments, jdk: &Jdk) -> Result<Verdicts> {
    task.write_sources(&folder.join("sources"))?;
    let run = |stops_early: bool| -> Result<Vec<Finding>> {
        let mut command = arguments.run.run_command(Path::new("sources"))?;
        // A second call would meet the static state of the first, which no task allows for.
        command.args(["--target", "SvCompTask#run", "--max-calls", "1"]).current_dir(folder);
        command.args(arguments.no_solver.then_some("--no-solver"));
        jmlfuzz::timed(command.args(stops_early.then_some("--fail-fast")), &folder.join("log"))?;
        let summary: Summary = serde_json::from_str(&jmlfuzz::read_summary(&folder.join("out"))?)?;
        Ok(summary.findings)
    };
    let mut findings = run(true)?;
    // A finding of another kind has ended the run before its time.
    if findings.first().is_some_and(|finding| finding.kind != ASSERTION) && !task.is_safe {
        fs::remove_dir_all(folder.join("out"))?;
        findings = run(false)?;
    }
    findings.into_iter().map(|it| Ok((it.kind.clone(), confirms(&it, folder, jdk)?))).collect()
}

/// Compiles the finding's Java with the task, and runs it without jmlfuzz.
fn confirms(finding: &Finding, folder: &Path, jdk: &Jdk) -> Result<bool> {
    let (classes, replay) = (folder.join("classes"), folder.join("Replay.java"));
    let body = finding.java.join("\n");
    let class = format!(
        "import java.util.*;\nclass Replay {{ public static void main(String[] a) {{\n{body}\n}} }}\n"
    );
    fs::write(&replay, class)?;
    let mut javac = jdk.javac();
    javac.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-d"]).args([&classes, &replay]);
    let compiled = javac.args(files_under(&folder.join("sources"))).output()?;
    ensure!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
    let mut java = Command::new("timeout");
    java.arg(HANG_SECONDS).arg(jdk.java().get_program());
    java.args(["-ea", "-cp"]).arg(classes).arg("Replay").stdin(Stdio::null()).stdout(Stdio::null());
    let ran = java.output().context("cannot run `timeout`")?;
    Ok(match finding.kind.as_str() {
        "hang" => ran.status.code() == Some(TIMED_OUT),
        _ => String::from_utf8_lossy(&ran.stderr).contains("\"main\" java.lang.AssertionError"),
    })
}

fn print(results: &[(&Task, Result<Verdicts>)]) {
    let has = |verdicts: &Result<Verdicts>, wanted: &dyn Fn(&str, bool) -> bool| {
        verdicts.iter().flatten().any(|(kind, is_confirmed)| wanted(kind, *is_confirmed))
    };
    let is_found =
        |verdicts: &_| has(verdicts, &|kind, is_confirmed| kind == ASSERTION && is_confirmed);
    let is_unconfirmed = |verdicts: &_| has(verdicts, &|_, is_confirmed| !is_confirmed);
    print_header(&["Tasks", "Can fail", "Found", "Marked safe", "With a finding", "Not confirmed"]);
    let groups = results.chunk_by(|a, b| a.0.group() == b.0.group());
    for (name, rows) in groups.map(|rows| (rows[0].0.group(), rows)).chain([("All", results)]) {
        let count = |is_safe, wanted: &dyn Fn(&Result<Verdicts>) -> bool| {
            rows.iter()
                .filter(|(task, verdicts)| task.is_safe == is_safe && wanted(verdicts))
                .count()
        };
        let (failing, found, safe) =
            (count(false, &|_| true), count(false, &is_found), count(true, &|_| true));
        let flagged = count(true, &|verdicts| has(verdicts, &|_, _| true));
        let unconfirmed = count(true, &is_unconfirmed) + count(false, &is_unconfirmed);
        println!("| {name} | {failing} | {found} | {safe} | {flagged} | {unconfirmed} |");
    }
    println!();
    for (task, verdicts) in results {
        match verdicts {
            Err(error) => println!("- {} could not be run: {error:#}", task.name),
            Ok(all) if (task.is_safe && !all.is_empty()) || is_unconfirmed(verdicts) => {
                println!("- {} has these findings, confirmed or not: {all:?}", task.name);
            }
            _ if !task.is_safe && !is_found(verdicts) => println!("- {} is missed", task.name),
            Ok(_) => {}
        }
    }
}
