//! Runs the statements of a finding with javac and java alone.

use crate::common::jdk::{Jdk, QUICK_START};
use crate::common::process::stdout_of;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

const TEMPLATE: &str = include_str!("PlainRun.java.in");

/// What the statements do to the sources in a folder: how they end, and then all fields of the
/// result, the variables, the arguments of the last call and the class that it names.
pub fn run(sources: &Path, package: &str, java: &[&str]) -> Result<String> {
    let (jdk, folder) = (Jdk::find()?, tempfile::tempdir()?);
    let (last, earlier) = java.split_last().context("a finding has no statements")?;
    let declared = |line: &&str| {
        Some(line.split_once(" = ")?.0.rsplit(' ').next()?.to_owned())
            .filter(|it| !it.contains('.') && !line.starts_with([' ', 'f']))
    };
    let mut keeps: Vec<_> =
        earlier.iter().filter_map(declared).map(|name| format!("keep({name});")).collect();
    let callee = last.split('(').next().filter(|it| !it.contains(' ')).unwrap_or_default();
    let class = callee.rsplit('.').nth(1).filter(|it| it.starts_with(char::is_uppercase));
    keeps.extend(class.map(|class| format!("keep({class}.class);")));
    let call =
        keeping_arguments(last.split_once(" = ").map_or(*last, |it| it.1).trim_end_matches(';'));
    let file = folder.path().join("PlainRun.java");
    let compile = |ending: String| -> Result<String> {
        let statements = [earlier.join("\n"), keeps.join("\n"), ending].join("\n");
        let header = if package.is_empty() { String::new() } else { format!("package {package};") };
        fs::write(&file, header + &TEMPLATE.replace("STATEMENTS", &statements))?;
        let files = fs::read_dir(sources)?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
        stdout_of(
            jdk.javac()
                .arg(format!("-J{QUICK_START}"))
                .arg("-d")
                .arg(folder.path())
                .arg(&file)
                .args(files),
        )
    };
    // Only javac knows whether the call has a result.
    compile(format!("keep({call});"))
        .or_else(|_| compile(format!("{call};")))
        .or_else(|_| compile((*last).to_owned()))?;
    let main = format!("{package}.PlainRun");
    stdout_of(
        jdk.java()
            .args(["-ea", "-Xmx1g", "-cp"])
            .arg(folder.path())
            .arg(main.trim_start_matches('.')),
    )
}

/// Passes each object that is made as an argument of the call through `keep`.
fn keeping_arguments(call: &str) -> String {
    let (mut kept, mut depth, mut is_open) = (String::new(), 0, false);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, next) in call.char_indices() {
        match (quote, next) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(opening), _) => quote = (next != opening).then_some(opening),
            (None, '"' | '\'') => quote = Some(next),
            (None, _) => {
                if depth == 1 && !is_open && call[at..].starts_with("new ") {
                    kept.push_str("keep(");
                    is_open = true;
                } else if depth == 1 && is_open && matches!(next, ',' | ')') {
                    kept.push(')');
                    is_open = false;
                }
                depth += i32::from("({<".contains(next)) - i32::from(")}>".contains(next));
            }
        }
        kept.push(next);
    }
    kept
}
