//! What the kept inputs of a unit have taught its generator: how to build objects that the program
//! does not refuse, and which languages its strings are held to.

use super::Generator;
use crate::input::language::Language;
use crate::input::model::{Call, CallTable, Form, Input, Orphans, Schema, Value};
use crate::random::Draw;
use std::sync::Arc;

const MOST_LANGUAGES: usize = 64;

/// One new string in this many is from a known language.
const LANGUAGE_ODDS: usize = 3;

/// The most objects in stock from one callable. The first stays, and newer ones replace the others.
const MOST_PER_CALLABLE: usize = 6;

/// An object that takes more calls than this would slow down each input that uses it.
const MOST_CALLS: usize = 12;
const MOST_TURNS: usize = 32;

/// One new object in this many is taken from the stock.
pub const USUAL_STOCK_ODDS: usize = 3;

#[derive(Default)]
pub struct Learnt {
    languages: Vec<Arc<Language>>,
    /// The *stock*: for each callable, objects that it has made.
    stock: Vec<Vec<Stocked>>,
    /// For each pool, its givers that have some stock.
    stocked_givers: Vec<Vec<usize>>,
}

/// The calls that build an object, none of which has thrown.
#[derive(PartialEq)]
struct Stocked {
    calls: Vec<Call>,
    /// The index of the call whose result it is. Later calls bring it into a state.
    result: usize,
}

pub static NOTHING_LEARNT: Learnt =
    Learnt { languages: Vec::new(), stock: Vec::new(), stocked_givers: Vec::new() };

impl Learnt {
    pub fn add_language(&mut self, language: &Arc<Language>) {
        if self.languages.len() < MOST_LANGUAGES && !self.languages.contains(language) {
            self.languages.push(Arc::clone(language));
        }
    }

    /// Stocks the objects of an input. `returned` tells for each call whether it ended normally.
    pub fn add_objects(&mut self, table: &CallTable, input: &Input, returned: &[bool]) {
        if !table.is_chained || table.pairing.is_some() {
            return;
        }
        self.stock.resize_with(table.callables.len(), Vec::new);
        self.stocked_givers.resize_with(table.pools.len(), Vec::new);
        let uses = input.uses();
        for (index, call) in input.calls.iter().enumerate().take(2 * MOST_CALLS) {
            // Any other result may have been null.
            let is_object = uses[index] > 0
                || table.pools.iter().any(|pool| pool.producers.contains(&call.callable));
            if is_object
                && call.times == 1
                && !table.is_holder(call)
                && let Some(object) = Stocked::cut_out(table, input, returned, index)
            {
                self.add_object(table, call.callable, object);
            }
        }
    }

    fn add_object(&mut self, table: &CallTable, callable: usize, object: Stocked) {
        let objects = &mut self.stock[callable];
        if objects.contains(&object) {
            return;
        } else if objects.is_empty() {
            for (pool, givers) in table.pools.iter().zip(&mut self.stocked_givers) {
                givers.extend(pool.givers.binary_search(&callable).is_ok().then_some(callable));
            }
        } else if objects.len() == MOST_PER_CALLABLE {
            objects.remove(1);
        }
        objects.push(object);
    }
}

impl Stocked {
    /// The call that makes an object, the calls on that object before the input's last call, and
    /// all that those need.
    fn cut_out(table: &CallTable, input: &Input, returned: &[bool], made: usize) -> Option<Self> {
        let mut is_needed = vec![false; input.calls.len()];
        for (index, call) in input.calls.iter().enumerate().rev() {
            let is_on_object = table.callables[call.callable].form == Form::Instance
                && call.operands.first() == Some(&Value::Result(made));
            let has_returned = *returned.get(index)?;
            is_needed[index] |=
                index == made || (is_on_object && has_returned && index + 1 < input.calls.len());
            if is_needed[index] {
                has_returned.then(|| call.visit_uses(|earlier| is_needed[earlier] = true))?;
            }
        }
        let part = table.pruner().without(input, |index| !is_needed[index], Orphans::Dropped);
        let result = is_needed[..made].iter().filter(|&&is_needed| is_needed).count();
        let is_whole = part.calls.len() == is_needed.iter().filter(|&&is_needed| is_needed).count();
        (is_whole && part.calls.len() <= MOST_CALLS && part.total_calls() <= MOST_TURNS)
            .then_some(Self { calls: part.calls, result })
    }
}

impl Generator<'_> {
    /// Now and then, a text of some language that the program has held a string to.
    pub(super) fn expected_text(&mut self) -> Option<Vec<i64>> {
        let languages = &self.learnt.languages;
        if languages.is_empty() || !self.rng.one_in(LANGUAGE_ODDS) {
            return None;
        }
        Some(self.rng.pick(languages)?.text(self))
    }

    /// Now and then, appends the calls that build an object from the stock, and gives that object.
    pub(super) fn stocked(&mut self, schema: &Schema, calls: &mut Vec<Call>) -> Option<Value> {
        let givers = self.learnt.stocked_givers.get(schema.pool?)?;
        if givers.is_empty() || !self.rng.one_in(self.stock_odds) {
            return None;
        }
        let giver = self.rng.one_of(givers);
        let (object, start) = (self.rng.pick(&self.learnt.stock[giver])?, calls.len());
        if 2 * (start + object.calls.len()) > self.table.max_calls {
            return None;
        }
        calls.extend_from_slice(&object.calls);
        calls[start..].iter_mut().for_each(|call| call.renumber(|index| index + start));
        Some(Value::Result(start + object.result))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Dictionary;
    use crate::input::samples::{MAX_LEN, table};
    use crate::input::testing::{assert_well_formed, java};

    #[test]
    fn a_new_input_reuses_an_object_that_was_built_and_none_that_was_refused() {
        let forms = [(Form::Constructor, "int"), (Form::Instance, "int"), (Form::Instance, "long")];
        let (table, mut learnt) = (table(&forms, false), Learnt::default());
        let new = |number| Call::new(0, vec![Value::Scalar(number)]);
        let call = |number| Call::new(1, vec![Value::Result(1), Value::Scalar(number)]);
        let kept = Input { calls: vec![new(666_001), new(666_002), call(666_003), call(666_004)] };
        learnt.add_objects(&table, &kept, &[false, true, true, true]);

        let (dictionary, mut rng) = (Dictionary::default(), fastrand::Rng::with_seed(1));
        let mut generator = Generator::new(&table, &dictionary, &mut rng, MAX_LEN);
        generator.learnt = &learnt;
        let inputs = [(); 100].map(|()| generator.input_for(2));
        for input in &inputs {
            assert_well_formed(&table, input);
        }
        let holding = |number| inputs.iter().filter(|it| java(&table, it).contains(number)).count();
        assert!(holding("666002") > 60);
        assert_eq!(holding("666003"), holding("666002"));
        assert_eq!((holding("666001"), holding("666004")), (0, 0));
    }
}
