//! Confirms a false clause or an exception in a fresh JVM.

use super::history::{self, History};
use super::replayer::Replayer;
use super::{Ruling, Witness, cause, symptom, unaided};
use crate::finding::FindingKind;
use crate::note::TriageNote;
use crate::worker::Worker;
use anyhow::Result;

/// Shrinking ran in a used JVM, and may have come to rely on that JVM's state. So if the shrunk input
/// does not fail afresh, the first input is tried, and then the first input after its history.
pub fn judge(
    replayer: &Replayer<'_>,
    worker: &mut Worker<'_>,
    kind: FindingKind,
    first: &Witness,
    shrunk: Witness,
    history: Option<History<'_>>,
) -> Result<Ruling> {
    let cause =
        |seen: &Witness| cause::of(replayer.project, kind, &seen.failure, replayer.timeout).into();
    let rule_on = |seen: Witness| -> Result<Ruling> {
        Ok(if unaided::fails_too(replayer, &seen)? {
            Ruling::Finding(kind, seen)
        } else {
            Ruling::Note(TriageNote::CausedByChecks(cause(&seen)), seen)
        })
    };
    let unshrunk = (first.input != shrunk.input).then_some(&first.input);
    let mut caused_by_checks = None;
    for input in std::iter::once(&shrunk.input).chain(unshrunk) {
        match replayer.confirm(input)?.map(rule_on).transpose()? {
            Some(finding @ Ruling::Finding(..)) => return Ok(finding),
            note => caused_by_checks = caused_by_checks.or(note),
        }
    }
    if let Some(note) = caused_by_checks {
        return Ok(note);
    } else if symptom::is_of_pair(replayer.project, &first.failure) {
        // A clause about two calls says nothing of calls that depend on more than their inputs.
        return Ok(Ruling::Note(TriageNote::Nondeterministic(cause(&shrunk)), shrunk));
    }
    match history
        .map(|it| history::confirm(replayer, worker, &first.input, it))
        .transpose()?
        .flatten()
    {
        Some(seen) => rule_on(seen),
        None => Ok(Ruling::Note(TriageNote::NotInFreshJvm(cause(&shrunk)), shrunk)),
    }
}
