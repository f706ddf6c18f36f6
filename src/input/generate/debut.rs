//! Fresh inputs for a subject that has not been called yet, or has never returned.

use super::learnt::USUAL_STOCK_ODDS;
use super::{Generator, bind};
use crate::input::model::{Input, Value};
use crate::random::Draw;

/// The most methods that are called on an object to prepare it. One in `SKIPPING_ODDS` is left out,
/// since some may exclude each other.
const MOST_PREPARING_CALLS: usize = 12;
const SKIPPING_ODDS: usize = 4;

impl Generator<'_> {
    /// A new input that ends with a call of one subject. It mostly takes all its objects from the
    /// stock, since a single refused one would keep the subject from being called.
    pub fn input_for(&mut self, subject: usize) -> Input {
        let mut input = Input { calls: vec![self.call(subject)] };
        self.stock_odds = self.rng.one_of(&[1, 1, USUAL_STOCK_ODDS]);
        bind(self, &mut input);
        if self.rng.bool() {
            self.prepare_builder(&mut input);
            bind(self, &mut input);
        }
        self.stock_odds = USUAL_STOCK_ODDS;
        input
    }

    /// Finds an object that makes another, and first calls most of its methods. A builder refuses to
    /// build until several of its setters have been called, and no branch need show the way there.
    fn prepare_builder(&mut self, input: &mut Input) {
        let table = self.table;
        let receiver = |at: usize| match input.calls[at].operands.first() {
            Some(&Value::Result(object)) => table.callables[input.calls[at].callable]
                .form
                .has_receiver()
                .then_some((at, object)),
            _ => None,
        };
        let uses: Vec<_> = (0..input.calls.len().saturating_sub(1)).filter_map(receiver).collect();
        let Some(&(mut at, mut object)) = self.rng.pick(&uses) else { return };
        let building = input.calls[at].callable;
        let mut methods = table.methods_on[input.calls[object].callable].clone();
        methods.retain(|&method| method != building && !self.rng.one_in(SKIPPING_ODDS));
        self.rng.shuffle(&mut methods);
        // The setters of an immutable builder return a new one.
        let is_fluent = self.rng.bool();
        for &method in methods.iter().take(MOST_PREPARING_CALLS) {
            let mut call = self.call(method);
            call.operands[0] = Value::Result(object);
            let goes_on = is_fluent && table.fits(&table.callables[building].operands[0], &call);
            input.insert(at, call);
            object = if goes_on { at } else { object };
            at += 1;
        }
        input.calls[at].operands[0] = Value::Result(object);
    }
}
