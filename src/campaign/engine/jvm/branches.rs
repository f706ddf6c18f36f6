//! Measures the coverage that is reported, by replaying the corpus on the plain classes under JaCoCo.

use crate::input::{CallTable, Input};
use crate::jvm::MOST_STARTS;
use crate::progress;
use crate::worker::{Batch, Budget, ClassCoverage, Mode, Variant, Worker, Workers};
use anyhow::Result;
use std::time::Duration;

/// Each input has ended within its budget before, so this limit matters only for an input whose
/// behaviour depends on static state.
const PATIENCE: Duration = Duration::from_secs(5);

/// Starts a worker for [`count`], and has it count once. It then knows the classes that never run.
pub fn prepare(workers: Workers<'_>) -> Result<Worker<'_>> {
    let mut worker = workers.start(Variant::CountingBranches, PATIENCE)?;
    worker.count_branches().map(|_| worker)
}

/// The coverage of each class, in the order of their names. The inputs must hold only valid calls.
pub fn count<'a>(
    workers: Workers<'a>,
    mut prepared: Option<Worker<'a>>,
    mut corpora: Vec<(&CallTable, Vec<Input>)>,
) -> Result<Vec<ClassCoverage>> {
    let (_step, mut kills) = (progress::step("Counting branches"), 0);
    loop {
        let start = || workers.start(Variant::CountingBranches, PATIENCE);
        let mut worker = prepared.take().map_or_else(start, Ok)?;
        // A lost JVM takes its counts along, so the replay starts again without the culprit.
        if replay(&mut worker, &mut corpora, &mut kills)?
            && let Some(mut classes) = worker.count_branches()?
        {
            classes.sort_by(|a, b| a.name.cmp(&b.name));
            return Ok(classes);
        }
    }
}

/// Tells whether the worker survived. If not, the input that ended it is removed, unless the JVM was
/// killed from outside and deserves another try.
fn replay(
    worker: &mut Worker<'_>,
    corpora: &mut [(&CallTable, Vec<Input>)],
    kills: &mut u32,
) -> Result<bool> {
    for (table, inputs) in corpora {
        let mut done = 0;
        while done < inputs.len() {
            let result =
                worker.run(&Batch::of(table, &inputs[done..]), Mode::Judge, Budget::FULL, None)?;
            done += result.executed.max(1);
            if result.is_lost {
                *kills += u32::from(result.was_killed());
                if !result.was_killed() || *kills >= MOST_STARTS {
                    inputs.remove(done - 1);
                }
                return Ok(false);
            }
        }
    }
    Ok(true)
}
