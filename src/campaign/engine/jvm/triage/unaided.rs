//! A failure is a finding only if it also happens when jmlfuzz stays out of the way. A `requires`
//! can consume a stream or reorder a map, and reflection can see the checkers.

use super::replayer::Replayer;
use super::{Symptom, Witness};
use crate::contract;
use crate::worker::{Failure, FailureKind, Mode, Outcome, Variant};
use anyhow::Result;

/// Whether a failure that a fresh JVM has shown with all checks also shows without the other checks:
/// an exception on the plain classes, and a false clause with the other clauses muted.
pub fn fails_too(replayer: &Replayer<'_>, seen: &Witness) -> Result<bool> {
    let (project, failure) = (replayer.project, &seen.failure);
    let run = |variant, needed_conjuncts| -> Result<Outcome> {
        let mut worker = replayer.workers.prepare(variant, replayer.timeout, None)?;
        worker.needed_conjuncts = needed_conjuncts;
        worker.run_alone(replayer.table, &seen.input, Mode::Judge)
    };
    // `unconfirmed` is not compared, since without the checks nothing reports a false `assume`.
    let is_it = |other: &Failure| {
        let Symptom { class, location, detail, .. } =
            Symptom::of(project, replayer.table, &seen.input, other);
        let wanted = replayer.symptom;
        (class, &location, &detail) == (wanted.class, &wanted.location, &wanted.detail)
    };
    if failure.kind == FailureKind::Exception {
        let plain = run(Variant::PlainReporting(seen.strings), Vec::new())?;
        // The checked classes have no lines in an enum's `valueOf` or in a bridge, so that the caller
        // is blamed. The plain classes name another line for the same exception.
        let is_alike = |other: &Failure| {
            (other.call, &other.exception, &other.message)
                == (failure.call, &failure.exception, &failure.message)
                && !failure.message.is_empty()
        };
        if plain.failures.iter().any(|other| is_it(other) || is_alike(other)) {
            return Ok(true);
        } else if !may_be_caught_inside(seen, &plain) {
            return Ok(false);
        }
    }
    if !contract::may_interfere(&project.contracts) {
        return Ok(true);
    }
    let needed = match failure.kind {
        FailureKind::ClauseFalse | FailureKind::ClauseUndefined | FailureKind::Precondition => {
            contract::needed_by(&project.contracts, &project.program, failure.conjunct)
        }
        _ => Vec::new(),
    };
    Ok(run(Variant::Muted(seen.strings), needed)?.failures.iter().any(is_it))
}

/// A contract also forbids exceptions that the program catches or wraps later, which the plain
/// classes cannot show. All that they can confirm then is that the call ends as it did with the checks.
fn may_be_caught_inside(seen: &Witness, plain: &Outcome) -> bool {
    let ending = plain.made.last().filter(|last| last.call == seen.failure.call);
    let ends_alike = (ending.zip(seen.input.calls.last()))
        .is_some_and(|(plain, checked)| plain.thrown == checked.thrown);
    let mut of_call = plain.failures.iter().filter(|other| other.call == seen.failure.call);
    seen.failure.conjunct == Failure::OF_INNER_CALL
        && ends_alike
        && of_call.all(|other| other.exception != seen.failure.exception)
}
