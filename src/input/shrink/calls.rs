//! Passes that make a call sequence shorter: fewer calls, fewer turns of a loop, and simpler ways
//! to the same objects.

use super::Shrinker;
use super::simplicity::steps_toward_zero;
use crate::input::model::{Call, CallTable, Input, Orphans, UNBOUND, Value, walk};
use anyhow::Result;

pub fn simplify_calls(shrinker: &mut Shrinker<'_>) -> Result<()> {
    drop_calls(shrinker)?;
    at_each_call(shrinker, folded_into_others)?;
    repeat_less(shrinker)?;
    at_each_call(shrinker, written_out)?;
    at_each_call(shrinker, made_otherwise)?;
    at_each_call(shrinker, bound_earlier)
}

/// Drops runs of calls: long runs first, and those of one size from the end.
pub fn drop_calls(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let mut size = shrinker.best.calls.len() / 2;
    while size > 0 {
        let (table, best) = (shrinker.table, &shrinker.best.clone());
        let starts = (0..best.calls.len()).step_by(size).rev();
        let candidates = starts.flat_map(|start| {
            let [dropped, adopted] = [Orphans::Dropped, Orphans::Adopted].map(|orphans| {
                table.pruner().without(
                    best,
                    |index| (start..start + size).contains(&index),
                    orphans,
                )
            });
            let other = (adopted != dropped).then_some(adopted);
            [Some(dropped), other].into_iter().flatten()
        });
        let has_shrunk = shrinker.try_all(candidates.filter(|input| !input.calls.is_empty()))?;
        size = if has_shrunk { size.min(shrinker.best.calls.len() - 1) } else { size / 2 };
    }
    Ok(())
}

/// Gives each loop fewer turns, a later start, or no counter.
pub fn repeat_less(shrinker: &mut Shrinker<'_>) -> Result<()> {
    at_each_call(shrinker, |_, input, at| {
        let times = input.calls[at].times;
        let steps = steps_toward_zero(times as i64 - 1);
        let fewer =
            steps.map(|step| edited(input, at, |call| call.set_times(times - step as usize)));
        let uncounted =
            input.calls[at].counter.map(|_| edited(input, at, |call| call.counter = None));
        let counter = input.calls[at].counter;
        let later = counter.into_iter().flat_map(|counter| {
            let steps = steps_toward_zero(times as i64 - 1);
            steps.map(move |step| edited(input, at, |call| call.skip_turns(counter, step)))
        });
        fewer.chain(later).chain(uncounted).collect()
    })
}

/// Tries the candidates that `change` gives for each call.
pub fn at_each_call(
    shrinker: &mut Shrinker<'_>,
    change: impl Fn(&CallTable, &Input, usize) -> Vec<Input>,
) -> Result<()> {
    let mut at = 0;
    while at < shrinker.best.calls.len() && shrinker.oracle.has_patience() {
        at +=
            usize::from(!shrinker.try_all(change(shrinker.table, &shrinker.best, at).into_iter())?);
    }
    Ok(())
}

fn edited(input: &Input, at: usize, edit: impl FnOnce(&mut Call)) -> Input {
    let mut input = input.clone();
    edit(&mut input.calls[at]);
    input
}

/// Drops a call, and repeats the nearest other call of its method once more.
pub fn folded_into_others(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
    let (call, uses) = (&input.calls[at], input.uses());
    let is_alike =
        |&other: &usize| input.calls[other].callable == call.callable && uses[other] == 0;
    let neighbours = [(0..at).rfind(is_alike), (at + 1..input.calls.len()).find(is_alike)];
    let schemas = &table.callables[call.callable].operands;
    let counters = (0..schemas.len()).filter(|&operand| schemas[operand].can_count()).map(Some);
    let counters: Vec<_> = std::iter::once(None).chain(counters).collect();
    let folded = |other: usize, counter| {
        let longer = edited(input, other, |other| {
            other.times += call.times;
            other.counter = counter;
        });
        table.pruner().without(&longer, |index| index == at, Orphans::Dropped)
    };
    let others = neighbours.into_iter().flatten().filter(|_| uses[at] == 0);
    others.flat_map(|other| counters.iter().map(move |&counter| folded(other, counter))).collect()
}

/// Drops a holder, and gives each operand that shared its value a copy.
pub fn written_out(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
    if !table.is_holder(&input.calls[at]) {
        return Vec::new();
    }
    let mut copied = input.clone();
    walk::values(table, &mut copied, |_, value, _| {
        if *value == Value::Result(at) {
            value.clone_from(&input.calls[at].operands[0]);
        }
    });
    vec![table.pruner().without(&copied, |_| false, Orphans::Dropped)]
}

/// Replaces the call that makes an object by the simplest call of another constructor or factory.
pub fn made_otherwise(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
    let current = input.calls[at].callable;
    let pools = table.pools.iter().filter(|pool| pool.givers.contains(&current));
    let mut producers: Vec<_> = pools.flat_map(|pool| &pool.producers).copied().collect();
    producers.sort_unstable();
    producers.dedup();
    let replaced = |producer| {
        let mut input = edited(input, at, |call| *call = table.simplest_call(producer));
        let new = input.calls[at].clone();
        walk::values(table, &mut input, |schema, value, _| {
            if *value == Value::Result(at) && !table.fits(schema, &new) {
                *value = Value::Result(UNBOUND);
            }
        });
        table.pruner().without(&input, |_| false, Orphans::Adopted)
    };
    let candidates = producers.into_iter().map(replaced);
    candidates.filter(|candidate| candidate.calls.len() == input.calls.len()).collect()
}

/// Drops a call, and passes an earlier result wherever its result was used.
pub fn bound_earlier(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
    let rebound = |earlier: usize| {
        let (mut rebound, mut any) = (input.clone(), false);
        walk::values(table, &mut rebound, |schema, value, _| {
            if *value == Value::Result(at) && table.fits(schema, &input.calls[earlier]) {
                (*value, any) = (Value::Result(earlier), true);
            }
        });
        any.then(|| table.pruner().without(&rebound, |index| index == at, Orphans::Dropped))
    };
    if input.uses()[at] == 0 { Vec::new() } else { (0..at).filter_map(rebound).collect() }
}
