//! `--pattern`: narrows a grammar to the inputs that satisfy an expression.

use crate::cli::ERROR_LABEL;
use crate::error::setup_error;
use crate::grammar::{Expression, Grammar};
use crate::store::{read_explanation, saved_finding};
use anyhow::{Context, Result};
use std::path::Path;
use std::process::{Command, Stdio};

/// The ids in the expression name findings in the folder `output`.
pub fn specialize(grammar: &Grammar, expression: &str, output: &Path) -> Result<Grammar> {
    let resolved =
        Expression::parse(expression)?.resolve(grammar, &mut |id| pattern_of(id, output))?;
    grammar.specialize(&resolved)?.ok_or_else(|| {
        let cause = format!("no input of the grammar satisfies `{expression}`");
        setup_error(cause, "one of its patterns may be part of another, or of every input")
    })
}

fn pattern_of(id: &str, output: &Path) -> Result<String> {
    if read_explanation(output, id).is_none() {
        explain_quietly(id, output)?;
    }
    let explanation = read_explanation(output, id);
    explanation.as_ref().and_then(|it| it.pattern()).map(str::to_owned).ok_or_else(|| {
        let help = "it must come from a run with --grammar; `jmlfuzz explain` shows more";
        setup_error(format!("the finding {id} has no pattern"), help)
    })
}

/// Runs `jmlfuzz explain` as a child, which takes the options of the latest run and not of this one.
fn explain_quietly(id: &str, output: &Path) -> Result<()> {
    if saved_finding(output, id).is_none() {
        let cause = format!("{id} is not the id of a finding in {}", output.display());
        return Err(setup_error(
            cause,
            "-o names another folder; quote it with '' if it is a pattern",
        ));
    }
    let mut explain = Command::new(std::env::current_exe().context("cannot find jmlfuzz itself")?);
    explain.args(["explain", id, "-o"]).arg(output);
    // The first line of its standard error must be its error, and no line of a debug log.
    explain.env_remove(crate::debug_log::VARIABLE);
    explain.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let ended = crate::child::spawn(explain)?.wait_with_output()?;
    if ended.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&ended.stderr);
    let cause =
        said.lines().next().unwrap_or_default().trim_start_matches(ERROR_LABEL).trim_start();
    let help = "explain a finding before its fault is mended, or write its pattern out";
    Err(setup_error(format!("the pattern of {id} is not known: {cause}"), help))
}
