//! Takes calls out of an input, and mends the calls that relied on them.

use super::{Call, CallTable, Consumed, Input, Kind, Schema, UNBOUND, Value};
use std::sync::Arc;

/// A call of an input that a run really made, since its precondition held.
#[derive(Clone, Debug)]
pub struct Made {
    pub call: usize,
    pub times: usize,
    /// A class that catches what its last turn threw.
    pub thrown: Option<Box<str>>,
    /// What it took from its `FuzzedDataProvider`, if all of that was recorded.
    pub consumed: Option<Arc<[Consumed]>>,
}

impl Made {
    pub fn new(call: usize, times: usize) -> Self {
        Self { call, times, thrown: None, consumed: None }
    }
}

/// What becomes of an operand whose result is gone, unless it can be null or be left out of its
/// array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orphans {
    /// Its call goes too.
    Dropped,
    /// It gets the last earlier result that fits, if there is one.
    Adopted,
}

/// Makes shorter copies of the inputs of one unit. Each copy is well-formed.
#[derive(Clone, Copy)]
pub struct Pruner<'t> {
    pub table: &'t CallTable,
}

impl Pruner<'_> {
    /// Whether a run did more than hold values for its calls.
    pub fn made_a_call(self, input: &Input, made: &[Made]) -> bool {
        made.iter().any(|made| self.table.is_call(&input.calls[made.call]))
    }

    /// The input with only the calls that a run made.
    pub fn keeping(self, input: &Input, made: &[Made]) -> Input {
        let mut input = input.clone();
        let mut is_kept = vec![false; input.calls.len()];
        for made in made {
            if let Some(call) = input.calls.get_mut(made.call) {
                call.set_times(made.times.min(call.times));
                call.thrown.clone_from(&made.thrown);
                call.consumed.clone_from(&made.consumed);
                is_kept[made.call] = true;
            }
        }
        self.without(&input, |index| !is_kept[index], Orphans::Dropped)
    }

    /// The input without the calls that have an unbound operand which no earlier result fits.
    pub fn mended(self, input: &Input) -> Input {
        self.without(input, |_| false, Orphans::Adopted)
    }

    /// The input without one call, and without the calls that need its result.
    pub fn without_call(self, input: &Input, dropped: usize) -> Input {
        self.without(input, |index| index == dropped, Orphans::Dropped)
    }

    /// One call of an input, with only the calls that give its operands.
    pub fn only_for(self, input: &Input, call: usize) -> Input {
        let mut is_needed = vec![false; input.calls.len()];
        is_needed[call] = true;
        for index in (0..=call).rev() {
            if is_needed[index] {
                input.calls[index].visit_uses(|earlier| is_needed[earlier] = true);
            }
        }
        self.without(input, |index| !is_needed[index], Orphans::Dropped)
    }

    /// The input cut off after each call, and after each turn of a loop. A pair counts as two
    /// inputs.
    pub fn prefixes(self, input: &Input) -> Vec<Input> {
        if let Some(sides) = input.sides() {
            return sides.iter().flat_map(|side| self.prefixes(side)).collect();
        }
        let ends = input.calls.iter().enumerate().filter(|(_, call)| self.table.is_call(call));
        let cuts = ends.flat_map(|(index, call)| (1..=call.times).map(move |times| (index, times)));
        let cut = |(index, times): (usize, usize)| {
            let mut calls = input.calls[..=index].to_vec();
            calls[index].set_times(times);
            Input { calls }
        };
        cuts.map(cut).collect()
    }

    /// The input without some calls. A holder or a stub that nobody uses any more goes too.
    pub fn without(
        self,
        input: &Input,
        is_dropped: impl Fn(usize) -> bool,
        orphans: Orphans,
    ) -> Input {
        let (mut calls, mut moved) = (Vec::<Call>::new(), Vec::new());
        for (index, call) in input.calls.iter().enumerate() {
            let mut kept = (!is_dropped(index)).then(|| call.clone());
            kept.take_if(|call| {
                call.renumber(|earlier| moved[earlier]);
                let mut operands =
                    self.table.callables[call.callable].operands.iter().zip(&mut call.operands);
                !operands.all(|(schema, value)| self.mend(schema, value, &calls, orphans))
            });
            moved.push(if kept.is_some() { calls.len() } else { UNBOUND });
            calls.extend(kept);
        }
        let mut pruned = Input { calls };
        while let Some(idle) = self.idle_step(&pruned) {
            pruned.remove(idle);
        }
        self.table.unpair_if_broken(&mut pruned);
        pruned
    }

    fn idle_step(self, input: &Input) -> Option<usize> {
        let uses = input.uses();
        (0..uses.len())
            .find(|&index| uses[index] == 0 && self.table.only_gives(&input.calls[index]))
    }

    /// Replaces the unbound results in a value. Tells whether none is left.
    fn mend(self, schema: &Schema, value: &mut Value, calls: &[Call], orphans: Orphans) -> bool {
        match (&schema.kind, &mut *value) {
            (_, Value::Result(UNBOUND)) => {
                let adopted = calls.iter().rposition(|call| self.table.fits(schema, call));
                let adopted = adopted.filter(|_| orphans == Orphans::Adopted);
                *value = adopted.map_or_else(|| Value::simplest(schema), Value::Result);
                !value.has_unbound()
            }
            (Kind::Array(element), Value::Items(items)) => {
                items.retain_mut(|item| self.mend(element, item, calls, orphans));
                true
            }
            (Kind::Object(recipes), Value::Made(recipe, parts)) => {
                let mut parts = recipes[usize::from(*recipe)].parts.iter().zip(parts);
                parts.all(|(schema, part)| self.mend(schema, part, calls, orphans))
            }
            _ => true,
        }
    }
}
