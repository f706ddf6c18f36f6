//! Verified code is often proved for unbounded integers and real numbers. So a finding in it says
//! whether its run has overflowed or held a NaN, and which option assumes that away.

use super::replayer::Replayer;
use super::symptom::{called_method, location_in_code};
use super::witness::Witness;
use crate::finding::Remark;
use crate::input::non_finite_argument;
use crate::worker::{FailureKind, Mode, Worker};
use anyhow::Result;

/// The worker has confirmed the failure, and is not needed again.
pub fn remarks(
    replayer: &Replayer<'_>,
    worker: &mut Worker<'_>,
    Witness { input, failure, .. }: &Witness,
) -> Result<Vec<Remark>> {
    let Replayer { project, table, .. } = *replayer;
    let (program, contracts) = (&project.program, &project.contracts);
    let called = called_method(table, input, failure);
    let has_jml =
        contracts.has_cases(program, called) || contracts.speaks_of_new_objects(called.class);
    if !has_jml || matches!(failure.kind, FailureKind::Overflow | FailureKind::Law) {
        return Ok(Vec::new());
    }
    let seen = worker.run_alone(replayer.table, input, Mode::Arithmetic)?.failures;
    let first = |kind| {
        let found = seen.iter().find(|it| it.kind == kind)?;
        Some((found.message.clone(), location_in_code(project, found)?))
    };
    let overflow =
        first(FailureKind::Overflow).map(|(operation, at)| Remark::Overflow { operation, at });
    let not_finite =
        non_finite_argument(table, input).then_some(Remark::ArgumentNotFinite).or_else(|| {
            first(FailureKind::NotFinite).map(|(value, at)| Remark::NotFinite { value, at })
        });
    Ok(overflow.into_iter().chain(not_finite).collect())
}
