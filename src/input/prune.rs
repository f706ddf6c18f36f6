//! Takes calls out of an input, and mends what relied on them.

use super::call_table::CallTable;
use super::model::{Call, Input, UNBOUND, Value};
use super::schema::{Kind, Schema};

/// A call that a run made, since it was valid.
#[derive(Clone, Debug)]
pub struct Made {
    pub call: usize,
    pub times: usize,
    /// A class that catches what its last repetition threw.
    pub thrown: Option<Box<str>>,
}

/// What becomes of a place whose result is gone, unless it can be null or leave its array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orphans {
    /// Its call goes too.
    Dropped,
    /// It gets the last earlier result that fits, if there is one.
    Adopted,
}

impl CallTable {
    /// Whether a run did more than hold values for its calls.
    pub fn made_a_call(&self, input: &Input, made: &[Made]) -> bool {
        made.iter().any(|made| !self.is_holder(&input.calls[made.call]))
    }

    /// Only the calls that were made.
    pub fn keeping(&self, input: &Input, made: &[Made]) -> Input {
        let mut input = input.clone();
        let mut is_kept = vec![false; input.calls.len()];
        for made in made {
            if let Some(call) = input.calls.get_mut(made.call) {
                call.set_times(made.times.min(call.times));
                call.thrown.clone_from(&made.thrown);
                is_kept[made.call] = true;
            }
        }
        self.without(&input, |index| !is_kept[index], Orphans::Dropped)
    }

    /// Without the calls that lack an object, unless an earlier result will do.
    pub fn mended(&self, input: &Input) -> Input {
        self.without(input, |_| false, Orphans::Adopted)
    }

    /// The calls that need its result go too.
    pub fn without_call(&self, input: &Input, dropped: usize) -> Input {
        self.without(input, |index| index == dropped, Orphans::Dropped)
    }

    /// Values that are held for nobody go too.
    pub fn without(
        &self,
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
                    self.callables[call.callable].operands.iter().zip(&mut call.operands);
                !operands.all(|(schema, value)| self.mend(schema, value, &calls, orphans))
            });
            moved.push(if kept.is_some() { calls.len() } else { UNBOUND });
            calls.extend(kept);
        }
        let mut pruned = Input { calls };
        while let Some(idle) = self.idle_holder(&pruned) {
            pruned.remove(idle);
        }
        self.unpair_if_broken(&mut pruned);
        pruned
    }

    fn idle_holder(&self, input: &Input) -> Option<usize> {
        let uses = input.uses();
        (0..uses.len()).find(|&index| uses[index] == 0 && self.is_holder(&input.calls[index]))
    }

    /// Tells whether the value is whole again.
    fn mend(&self, schema: &Schema, value: &mut Value, calls: &[Call], orphans: Orphans) -> bool {
        match (&schema.kind, &mut *value) {
            (_, Value::Result(UNBOUND)) => {
                let adopted = calls.iter().rposition(|call| self.fits(schema, call));
                let adopted = adopted.filter(|_| orphans == Orphans::Adopted);
                *value = adopted.map_or_else(|| Value::simplest(schema), Value::Result);
                !value.any(&mut |inner| *inner == Value::Result(UNBOUND))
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
