//! Makes a sequence shorter: fewer calls, fewer repetitions, and simpler ways to the same objects.

use super::call_table::CallTable;
use super::model::{Call, Input, UNBOUND, Value};
use super::prune::Orphans;
use super::scalar::from_integer;
use super::shrink::{Oracle, Shrinker};
use super::simplicity::steps_toward_zero;
use super::walk;
use crate::grammar::Grammar;
use crate::java::Primitive;
use anyhow::Result;

/// Only leaves out calls, or for a lone call the elements of its arrays and strings; and subtrees. A
/// pair of sequences is also flattened.
pub fn trim(table: &CallTable, input: Input, oracle: &mut impl Oracle) -> Result<Input> {
    let mut shrinker = Shrinker::new(table, input, oracle);
    shrinker.shorten_both_sides()?;
    if table.is_chained {
        shrinker.drop_calls()?;
        shrinker.repeat_less()?;
        shrinker.flatten_both_sides()?;
    } else {
        shrinker.remove_elements()?;
    }
    shrinker.shrink_sentences(Grammar::cuts)?;
    Ok(shrinker.best)
}

impl<O: Oracle> Shrinker<'_, O> {
    pub(super) fn simplify_calls(&mut self) -> Result<()> {
        self.drop_calls()?;
        self.at_each_call(folded_into_others)?;
        self.repeat_less()?;
        self.at_each_call(written_out)?;
        self.at_each_call(made_otherwise)?;
        self.at_each_call(bound_earlier)
    }

    /// Long runs of calls first, and each size from the end.
    fn drop_calls(&mut self) -> Result<()> {
        let mut size = self.best.calls.len() / 2;
        while size > 0 {
            let (table, best) = (self.table, &self.best.clone());
            let starts = (0..best.calls.len()).step_by(size).rev();
            let candidates = starts.flat_map(|start| {
                let [dropped, adopted] = [Orphans::Dropped, Orphans::Adopted].map(|orphans| {
                    table.without(best, |index| (start..start + size).contains(&index), orphans)
                });
                let other = (adopted != dropped).then_some(adopted);
                [Some(dropped), other].into_iter().flatten()
            });
            let has_shrunk = self.try_all(candidates.filter(|input| !input.calls.is_empty()))?;
            size = if has_shrunk { size.min(self.best.calls.len() - 1) } else { size / 2 };
        }
        Ok(())
    }

    fn repeat_less(&mut self) -> Result<()> {
        self.at_each_call(|_, input, at| {
            let times = input.calls[at].times;
            let steps = steps_toward_zero(times as i64 - 1);
            let fewer =
                steps.map(|step| edited(input, at, |call| call.set_times(times - step as usize)));
            let uncounted =
                input.calls[at].counter.map(|_| edited(input, at, |call| call.counter = None));
            let counter = input.calls[at].counter;
            let later = counter.into_iter().flat_map(|counter| {
                let steps = steps_toward_zero(times as i64 - 1);
                steps.map(move |step| edited(input, at, |call| skip_turns(call, counter, step)))
            });
            fewer.chain(later).chain(uncounted).collect()
        })
    }

    fn at_each_call(
        &mut self,
        change: impl Fn(&CallTable, &Input, usize) -> Vec<Input>,
    ) -> Result<()> {
        let mut at = 0;
        while at < self.best.calls.len() && self.oracle.has_patience() {
            at += usize::from(!self.try_all(change(self.table, &self.best, at).into_iter())?);
        }
        Ok(())
    }
}

fn edited(input: &Input, at: usize, edit: impl FnOnce(&mut Call)) -> Input {
    let mut input = input.clone();
    edit(&mut input.calls[at]);
    input
}

/// Leaves out the first turns of a loop that counts.
pub(super) fn skip_turns(call: &mut Call, counter: usize, turns: i64) {
    if let Value::Scalar(first) = &mut call.operands[counter] {
        *first = from_integer(*first + turns, Primitive::Int);
    }
    call.set_times(call.times - turns as usize);
}

/// A call goes, and the nearest other call of its method is repeated in its stead.
fn folded_into_others(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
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
        table.without(&longer, |index| index == at, Orphans::Dropped)
    };
    let others = neighbours.into_iter().flatten().filter(|_| uses[at] == 0);
    others.flat_map(|other| counters.iter().map(move |&counter| folded(other, counter))).collect()
}

/// Each place that shares a value gets its own.
fn written_out(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
    if !table.is_holder(&input.calls[at]) {
        return Vec::new();
    }
    let mut copied = input.clone();
    walk::values(table, &mut copied, |_, value, _| {
        if *value == Value::Result(at) {
            value.clone_from(&input.calls[at].operands[0]);
        }
    });
    vec![table.without(&copied, |_| false, Orphans::Dropped)]
}

/// An object comes from the simplest call of another constructor or factory.
fn made_otherwise(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
    let current = input.calls[at].callable;
    let places = table.places.iter().filter(|place| place.givers.contains(&current));
    let mut makers: Vec<_> = places.flat_map(|place| &place.makers).copied().collect();
    makers.sort_unstable();
    makers.dedup();
    let replaced = |maker| {
        let mut input = edited(input, at, |call| *call = table.simplest_call(maker));
        let new = input.calls[at].clone();
        walk::values(table, &mut input, |schema, value, _| {
            if *value == Value::Result(at) && !table.fits(schema, &new) {
                *value = Value::Result(UNBOUND);
            }
        });
        table.without(&input, |_| false, Orphans::Adopted)
    };
    let candidates = makers.into_iter().map(replaced);
    candidates.filter(|candidate| candidate.calls.len() == input.calls.len()).collect()
}

/// All that uses a result uses an earlier one, and its call goes.
fn bound_earlier(table: &CallTable, input: &Input, at: usize) -> Vec<Input> {
    let rebound = |earlier: usize| {
        let (mut rebound, mut any) = (input.clone(), false);
        walk::values(table, &mut rebound, |schema, value, _| {
            if *value == Value::Result(at) && table.fits(schema, &input.calls[earlier]) {
                (*value, any) = (Value::Result(earlier), true);
            }
        });
        any.then(|| table.without(&rebound, |index| index == at, Orphans::Dropped))
    };
    if input.uses()[at] == 0 { Vec::new() } else { (0..at).filter_map(rebound).collect() }
}
