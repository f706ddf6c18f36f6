//! Turns what OpenJML and the JVM say about the copies into notes and errors on the user's files.

use super::caller::is_generated;
use super::process::Refusal;
use super::workspace::SourceCopy;
use crate::error::setup_error;
use crate::java::Location;
use crate::note::{BuildNote, Note};

const MOST_LINES_SHOWN: usize = 30;
const QUANTIFIER: &str = "quantified expression";

/// One `file:line: message` of the compiler.
struct Diagnostic<'a> {
    copy: &'a SourceCopy,
    line: usize,
    message: &'a str,
}

impl<'a> Diagnostic<'a> {
    /// None for other output, and for the specifications of libraries.
    fn parse(text: &'a str, copies: &'a [SourceCopy]) -> Option<Self> {
        copies.iter().find_map(|copy| {
            let (_, rest) = text.split_once(&format!("{}:", copy.path.display()))?;
            let (line, message) = rest.split_once(':')?;
            Some(Self { copy, line: line.parse().ok()?, message: message.trim() })
        })
    }

    fn unrunnable_clause(&self) -> Option<Note> {
        let lowered = self.message.to_lowercase();
        let is_skipped =
            ["not implemented", "not executable"].iter().any(|words| lowered.contains(words));
        let clause = self.copy.text.lines().nth(self.line.checked_sub(1)?).unwrap_or_default();
        // A caller only repeats what is said of the method that it calls.
        if !is_skipped || is_generated(clause) {
            return None;
        }
        let clause = clause
            .trim()
            .trim_start_matches(['/', '*', '@'])
            .trim_end_matches(['/', '*', '@'])
            .trim()
            .to_owned();
        let note = if lowered.contains(QUANTIFIER) {
            BuildNote::OpenJmlQuantifier { clause }
        } else {
            let reason = self.message.rsplit(": ").next().unwrap_or_default().to_owned();
            BuildNote::OpenJmlClause { reason, clause }
        };
        Some(Note::new(note, Some(locate(self.copy, self.line))))
    }
}

fn locate(copy: &SourceCopy, line: usize) -> Location {
    Location { file: copy.origin.clone(), line: (line > 0).then_some(line) }
}

pub fn unrunnable_clauses(output: &str, copies: &[SourceCopy]) -> Vec<Note> {
    output.lines().filter_map(|text| Diagnostic::parse(text, copies)?.unrunnable_clause()).collect()
}

/// A caller holds a copy of its method's contract, so it is named only if nothing else in its file is.
pub fn refusal_notes(refusals: &[Refusal], copies: &[SourceCopy]) -> Vec<Note> {
    let is_echo = |refusal: &Refusal| {
        is_generated(&refusal.class)
            && refusals
                .iter()
                .any(|other| other.source == refusal.source && !is_generated(&other.class))
    };
    let note = |refusal: &Refusal| {
        let copy = copies.iter().filter(|copy| copy.path.ends_with(&refusal.source));
        let copy = copy.min_by_key(|copy| copy.path.components().count());
        Note::new(BuildNote::OpenJmlUnverifiable, copy.map(|copy| locate(copy, refusal.line)))
    };
    refusals.iter().filter(|refusal| !is_echo(refusal)).map(note).collect()
}

pub fn compile_failure(output: &str, copies: &[SourceCopy]) -> anyhow::Error {
    // Notes and warnings may fill the screen before the first error.
    let has_error = output.contains(": error:");
    let lines = output.lines().skip_while(|text| has_error && !text.contains(": error:"));
    let translate = |text| {
        Diagnostic::parse(text, copies).map_or_else(
            || text.to_owned(),
            |found| format!("{}: {}", locate(found.copy, found.line), found.message),
        )
    };
    let shown = first_lines(&lines.map(translate).collect::<Vec<_>>().join("\n"));
    let help = if !has_error && output.contains("\tat ") {
        "OpenJML itself has crashed: try another release, narrow --target, or leave out --checker openjml"
    } else {
        "correct them, or leave out --checker openjml; OpenJML 0.8 reads nothing newer than Java 8"
    };
    setup_error(format!("OpenJML cannot compile the sources\n{shown}"), help)
}

pub fn first_lines(output: &str) -> String {
    output.lines().take(MOST_LINES_SHOWN).collect::<Vec<_>>().join("\n")
}
