//! Judges and words a difference between the program and its reference.
//!
//! A difference is a finding only if each version does the same every time, whichever goes first.
//! So what depends on the clock, on chance, on identity hashes or on a file that the other version
//! has written is a note.

use super::Ruling;
use super::replayer::Replayer;
use super::witness::Witness;
use crate::finding::{self, FindingCause, FindingKind};
use crate::input::{CallTable, Input, Strings};
use crate::note::TriageNote;
use crate::observe::{Aspect, Difference, Ending, Side};
use crate::project::Project;
use crate::worker::{Batch, Budget, Failure, FailureKind, Mode, Variant, Worker};
use anyhow::Result;
use humantime::format_duration;
use std::time::Duration;

/// Two versions that toss a coin differ in the same way this often once in a million tries.
const REPETITIONS: usize = 10;

/// Confirms a shrunk input on the plain classes of both versions.
pub(super) fn judge(replayer: &Replayer<'_>, shrunk: Witness) -> Result<Ruling> {
    let Replayer { table, workers, timeout, .. } = *replayer;
    let ends_the_jvm = endings(&shrunk.failure).any(|ending| ending == Ending::Exits);
    let fresh = table.printer().has_strings(&shrunk.input).then_some(Strings::Fresh);
    let mut is_seen = false;
    for strings in [Strings::Literals].into_iter().chain(fresh) {
        let worker = &mut workers.start(Variant::PlainReporting(strings), timeout)?;
        let failures = worker.run_alone(replayer.table, &shrunk.input, Mode::Afresh)?.failures;
        if ends_the_jvm && failures.iter().any(|failure| failure.kind == FailureKind::Died) {
            return Ok(Ruling::Finding(FindingKind::Difference, shrunk));
        }
        let is_it = |failure: &Failure| replayer.shows_symptom(&shrunk.input, failure);
        let Some(failure) = failures.into_iter().find(is_it) else { continue };
        let Some(seen) = &failure.difference else { continue };
        is_seen = true;
        if is_steady(worker, (table, &shrunk.input), seen, Mode::Afresh, REPETITIONS)? {
            let failure = Failure { call: shrunk.failure.call, ..failure };
            return Ok(Ruling::Finding(
                FindingKind::Difference,
                Witness { failure, strings, ..shrunk },
            ));
        }
    }
    let cause = cause(replayer.project, &shrunk.failure, timeout).into();
    let note = if is_seen {
        TriageNote::Nondeterministic(cause)
    } else {
        TriageNote::NotInFreshJvm(cause)
    };
    Ok(Ruling::Note(note, shrunk))
}

/// Takes the ruling on an input that ran out of steps or stack in only one version. The plain
/// classes have shown that it is endless, and only the checked ones can tell in which version.
pub(super) fn of_endless(
    replayer: &Replayer<'_>,
    worker: &mut Worker<'_>,
    ruling: Ruling,
) -> Result<Ruling> {
    let Ruling::Finding(_, plain) = ruling else { return Ok(ruling) };
    let failures = worker.run_alone(replayer.table, &plain.input, Mode::Judge)?.failures;
    let one_sided = failures
        .into_iter()
        .find(|it| it.kind != FailureKind::Difference && it.difference.is_some());
    Ok(if let Some(Failure { difference, .. }) = one_sided {
        Ruling::Finding(
            FindingKind::Difference,
            Witness { failure: Failure { difference, ..plain.failure }, ..plain },
        )
    } else {
        let called = super::called_method(replayer.table, &plain.input, &plain.failure);
        Ruling::Note(
            TriageNote::Uncompared { method: replayer.project.program.display_name(called) },
            plain,
        )
    })
}

/// Whether an input shows the same difference in each of some runs.
pub fn is_steady(
    worker: &mut Worker<'_>,
    (table, input): (&CallTable, &Input),
    seen: &Difference,
    mode: Mode,
    mut runs: usize,
) -> Result<bool> {
    while runs > 0 {
        let result =
            worker.run(&Batch::of(table, &vec![input.clone(); runs]), mode, Budget::FULL, None)?;
        let shows_it =
            |failures: &[Failure]| failures.iter().any(|it| it.difference.as_deref() == Some(seen));
        if result.outcomes.is_empty() || !result.outcomes.iter().all(|it| shows_it(&it.failures)) {
            return Ok(false);
        }
        runs -= result.executed;
    }
    Ok(true)
}

/// Tells the differences of one method that count as one from the others. Ids are made from this.
pub fn flavour(difference: &Difference) -> String {
    let ending = |side: &Side| match side.ending {
        Ending::Returns => "returns".to_owned(),
        Ending::Throws => side.whole.clone(),
        Ending::Exits => "exits".to_owned(),
        Ending::OutOfSteps | Ending::StackOverflow | Ending::Unknown => "endless".to_owned(),
    };
    match difference.aspect {
        Aspect::Ending => difference.sides.each_ref().map(ending).join(" "),
        Aspect::Result => "result".to_owned(),
        Aspect::Output => "output".to_owned(),
        Aspect::Operand | Aspect::Static => "state".to_owned(),
    }
}

pub fn cause(project: &Project, failure: &Failure, timeout: Duration) -> FindingCause {
    FindingCause::Difference(describe(project, failure, timeout).into())
}

/// For an endless call, the failure's kind says what became of it on the plain classes.
pub fn describe(project: &Project, failure: &Failure, timeout: Duration) -> finding::Difference {
    let Some(Difference { callable, aspect, operand, path, sides }) = failure.difference.as_deref()
    else {
        return finding::Difference {
            part: None,
            outcomes: ["ends", "does not"].map(str::to_owned),
        };
    };
    let callable = project.targets.callables.get(*callable);
    let subject = match aspect {
        Aspect::Ending | Aspect::Result => Some("result".to_owned()),
        Aspect::Operand => callable.and_then(|it| it.operand_names.get(*operand)).cloned(),
        Aspect::Output => Some("output".to_owned()),
        Aspect::Static => callable.map(|it| crate::java::simple_name(&it.class)),
    };
    let (subject, is_state) =
        (subject.unwrap_or_default(), matches!(aspect, Aspect::Operand | Aspect::Static));
    let outcome = |Side { ending, whole, part, .. }: &Side| match (ending, failure.kind) {
        _ if *aspect == Aspect::Output => format!("prints {whole}"),
        (Ending::Returns | Ending::Throws, _) if is_state && whole.is_empty() => {
            format!("leaves {subject}{path} as {part}")
        }
        (Ending::Returns | Ending::Throws, _) if is_state => format!("leaves {subject} as {whole}"),
        (Ending::Returns, _) if whole.is_empty() && !part.is_empty() => {
            format!("returns one whose {} is {part}", path.trim_start_matches('.'))
        }
        (Ending::Returns, _) => format!("returns {whole}").trim_end().to_owned(),
        (Ending::Throws, _) => format!("throws {whole}"),
        (Ending::Exits, _) => "ends the JVM".to_owned(),
        (_, FailureKind::StackOverflow) => "throws java.lang.StackOverflowError".to_owned(),
        (_, FailureKind::OutOfMemory) => "throws java.lang.OutOfMemoryError".to_owned(),
        _ => format!("does not end within {}", format_duration(timeout)),
    };
    let part = || (format!("`{subject}{path}`"), sides.each_ref().map(|side| side.part.clone()));
    finding::Difference {
        part: (*aspect != Aspect::Ending).then(part),
        outcomes: sides.each_ref().map(outcome),
    }
}

fn endings(failure: &Failure) -> impl Iterator<Item = Ending> {
    failure.difference.iter().flat_map(|it| &it.sides).map(|side| side.ending)
}
