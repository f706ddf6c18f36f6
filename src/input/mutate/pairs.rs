//! Makes pairs for a two-run clause. Independent inputs hardly ever meet a `\given`, so one side is
//! *derived* from the other.

use super::hints::Hints;
use super::values::mutate_value;
use super::{mutate, mutate_operand, mutate_operand_of};
use crate::input::generate::{Generator, bind};
use crate::input::model::{Form, Input, Pairing, Sides, Value, object_count, unshare};
use crate::input::precondition::Repairer;
use crate::random::{Draw, Weighted};

/// How many mutations a whole side gets, and how many of its free values change.
const SIDE_CHANGES: [usize; 4] = [1, 1, 2, 3];
const FREE_CHANGES: [usize; 4] = [1, 1, 1, 2];

/// One new difference in this many is any change of the second side, free or not.
const ANY_DIFFERENCE_ODDS: usize = 8;

/// One change in this many ignores the object, or the kind of operand, that it would focus on.
const UNFOCUSED_ODDS: usize = 4;

/// Sides that come out equal always get a new difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Derivation {
    /// Gives one changed side and no pair. Single calls find the paths that later pairs start from.
    SingleCall,
    /// Changes one side, and makes the other a copy of it.
    Restart,
    /// Changes both sides alike, which mostly keeps their difference.
    ChangeBoth,
    ChangeBothAndDifference,
    /// Changes values of the second side that may differ.
    ChangeDifference,
}

const DERIVATIONS: Weighted<Derivation> = Weighted::new(&[
    (Derivation::SingleCall, 1),
    (Derivation::Restart, 2),
    (Derivation::ChangeBoth, 9),
    (Derivation::ChangeBothAndDifference, 2),
    (Derivation::ChangeDifference, 2),
]);

/// The middle two are for a static method of objects, to which only the calls that build its
/// arguments matter. Each falls back on the next that applies.
#[derive(Clone, Copy)]
enum SideMutation {
    /// Puts in elements of the mate's argument.
    Splice,
    /// Changes an operand of the last call.
    ChangeArgument,
    /// Changes an operand of a call that builds an argument.
    ChangeObject,
    Any,
}

const SIDE_MUTATIONS: Weighted<SideMutation> = {
    use SideMutation::{Any, ChangeArgument, ChangeObject, Splice};
    Weighted::new(&[(Splice, 3), (ChangeArgument, 1), (ChangeObject, 3), (Any, 1)])
};

/// A callable, and one of its operands.
type OperandKind = (usize, usize);

pub struct PairMutator<'m, 'g> {
    pub generator: &'m mut Generator<'g>,
    /// None if the pair is to be left unrepaired.
    pub repairer: Option<&'m mut Repairer>,
    pub pairing: &'m Pairing,
    pub hints: &'m Hints,
}

impl PairMutator<'_, '_> {
    /// A pair that is made from `sides`, or now and then a single call. `mate` is another pair, to
    /// take pieces from.
    pub fn derive(&mut self, mut sides: Sides, mate: &Sides) -> Input {
        if self.generator.rng.bool() {
            sides.reverse();
        }
        let kinds = differing_kinds(&sides).or_else(|| differing_kinds(mate)).unwrap_or_default();
        let [first, second] = &mut sides;
        let derivation = self.generator.plan.weighted(&DERIVATIONS);
        match derivation {
            Derivation::SingleCall => {
                self.change_side(first, &mate[0]);
                return std::mem::take(first);
            }
            Derivation::Restart => {
                self.change_side(first, &mate[0]);
                second.clone_from(first);
            }
            Derivation::ChangeBoth | Derivation::ChangeBothAndDifference => {
                // The same random choices mostly make the same change.
                let choices = (self.generator.rng.clone(), self.generator.plan.clone());
                self.change_side(first, &mate[0]);
                (*self.generator.rng, self.generator.plan) = choices;
                self.change_side(second, &mate[1]);
            }
            Derivation::ChangeDifference => {}
        }
        if matches!(derivation, Derivation::ChangeBothAndDifference | Derivation::ChangeDifference)
            || first == second
        {
            let generator = &mut *self.generator;
            let object =
                choose_object(generator, second).filter(|_| !generator.plan.one_in(UNFOCUSED_ODDS));
            let focus = object.and_then(|nth| {
                unshare(generator.table, first, nth);
                unshare(generator.table, second, nth)
            });
            self.change_free_values(second, focus, &kinds);
        }
        self.repair_given(&mut sides);
        self.pairing.join(sides)
    }

    /// Changes any part of a side, which still ends with the subject afterwards.
    pub fn change_side(&mut self, side: &mut Input, mate: &Input) {
        let (generator, hints) = (&mut *self.generator, self.hints);
        let table = generator.table;
        let takes_objects = table.callables[0].form == Form::Static && table.is_chained;
        for _ in 0..generator.plan.one_of(&SIDE_CHANGES) {
            match generator.plan.weighted(&SIDE_MUTATIONS) {
                SideMutation::Splice if splice_sequence(generator, side, mate) => {}
                SideMutation::Splice | SideMutation::ChangeArgument if takes_objects => {
                    mutate_operand_of(generator, side, side.calls.len() - 1, hints);
                }
                SideMutation::ChangeObject if takes_objects => {
                    match choose_object(generator, side).and_then(|nth| unshare(table, side, nth)) {
                        Some(producer) if !generator.plan.one_in(UNFOCUSED_ODDS) => {
                            mutate_operand_of(generator, side, producer, hints);
                        }
                        _ => mutate_operand(generator, side, hints),
                    }
                }
                SideMutation::Splice
                | SideMutation::ChangeArgument
                | SideMutation::ChangeObject
                | SideMutation::Any => {
                    mutate(generator, side, hints);
                }
            }
            if generator.needs_binding {
                bind(generator, side);
            }
            make_side(generator, side);
        }
        self.repair(side);
    }

    /// Changes a value or two among those that may differ. It prefers the call at `focus`, and the
    /// kinds of operand in which sides are known to differ.
    fn change_free_values(
        &mut self,
        side: &mut Input,
        focus: Option<usize>,
        kinds: &[OperandKind],
    ) {
        let (generator, pairing, hints) = (&mut *self.generator, self.pairing, self.hints);
        if generator.plan.one_in(ANY_DIFFERENCE_ODDS)
            || side.calls.last().is_none_or(|last| last.callable != 0)
        {
            return self.change_side(side, &Input::default());
        }
        let (is_fixed, last) =
            (side.linked_to(|index| !pairing.is_free[index]), side.calls.len() - 1);
        let mut spots = Vec::new();
        for (index, call) in side.calls.iter().enumerate().filter(|&(index, _)| !is_fixed[index]) {
            let is_open = |&operand: &usize| {
                (index < last || pairing.is_free[operand])
                    && !matches!(call.operands[operand], Value::Result(_))
            };
            spots.extend((0..call.operands.len()).filter(is_open).map(|operand| (index, operand)));
        }
        if spots.iter().any(|&(index, _)| Some(index) == focus) {
            spots.retain(|&(index, _)| Some(index) == focus);
        }
        let is_known = |&(index, operand): &(usize, usize)| {
            kinds.contains(&(side.calls[index].callable, operand))
        };
        if !generator.plan.one_in(UNFOCUSED_ODDS) && spots.iter().any(is_known) {
            spots.retain(is_known);
        }
        for _ in 0..generator.plan.one_of(&FREE_CHANGES) {
            let Some(&(index, operand)) = generator.rng.pick(&spots) else { break };
            let call = &mut side.calls[index];
            let schema = &generator.table.callables[call.callable].operands[operand];
            mutate_value(generator, schema, &mut call.operands[operand], hints);
        }
        if generator.needs_binding {
            bind(generator, side);
        }
        self.repair(side);
    }

    fn repair(&mut self, side: &mut Input) {
        if let Some(repairer) = &mut self.repairer {
            repairer.repair(self.generator, side);
        }
    }

    /// Repairs the arguments of both last calls together, toward the clause's `\given`.
    fn repair_given(&mut self, sides: &mut Sides) {
        let (Some(repairer), Some((rules, schemas))) = (&mut self.repairer, &self.pairing.given)
        else {
            return;
        };
        let generator = &mut *self.generator;
        let [Some(first), Some(second)] =
            sides.each_mut().map(|side| side.calls.last_mut().filter(|last| last.callable == 0))
        else {
            return;
        };
        let (count, receivers) = (schemas.len() / 2, first.operands.len() - schemas.len() / 2);
        let mut both: Vec<_> =
            first.operands.drain(receivers..).chain(second.operands.drain(receivers..)).collect();
        repairer.repair_arguments(generator, rules, schemas, &mut both);
        second.operands.extend(both.drain(count..));
        first.operands.extend(both);
        if generator.needs_binding {
            for side in sides {
                bind(generator, side);
            }
        }
    }
}

/// The operands in which the sides differ. None if they differ in no call that both make.
fn differing_kinds([first, second]: &Sides) -> Option<Vec<OperandKind>> {
    let twins =
        first.calls.iter().zip(&second.calls).filter(|(one, other)| one.callable == other.callable);
    let kinds = twins.flat_map(|(one, other)| {
        let operands = (0..one.operands.len()).filter(|&at| one.operands[at] != other.operands[at]);
        operands.map(|operand| (one.callable, operand))
    });
    Some(kinds.collect::<Vec<_>>()).filter(|kinds| !kinds.is_empty())
}

/// Chooses among the objects that the last call takes, if any count.
fn choose_object(generator: &mut Generator<'_>, side: &Input) -> Option<usize> {
    let count = object_count(generator.table, side);
    (count > 0).then(|| generator.rng.below(count))
}

/// Inserts a run of the elements of one of the mate's arguments, with the calls that build them,
/// into the same argument of a side. Tells whether there were any.
fn splice_sequence(generator: &mut Generator<'_>, side: &mut Input, mate: &Input) -> bool {
    let [Some(own), Some(other)] =
        [&*side, mate].map(|input| input.calls.last().filter(|last| last.callable == 0))
    else {
        return false;
    };
    let operand = generator.rng.below(own.operands.len());
    let lengths = [own, other].map(|call| call.operands.get(operand).and_then(Value::length));
    let [Some(length), Some(offered @ 1..)] = lengths else { return false };
    let start = if generator.rng.bool() { 0 } else { generator.rng.below(offered) };
    let end = if generator.rng.bool() {
        offered
    } else {
        start + 1 + generator.rng.below(offered - start)
    };
    let at = [0, length, generator.rng.below(length + 1)][generator.rng.below(3)];
    if length + end - start > generator.table.max_len
        || side.total_calls() + mate.total_calls() > generator.table.max_calls
    {
        return false;
    }
    let own = side.calls.pop();
    side.append(mate);
    let Some((mut own, mut other)) = own.zip(side.calls.pop()) else { return false };
    match (&mut own.operands[operand], &mut other.operands[operand]) {
        (Value::Items(own), Value::Items(other)) => {
            drop(own.splice(at..at, other.drain(start..end)));
        }
        (Value::Scalars(own), Value::Scalars(other)) => {
            drop(own.splice(at..at, other.drain(start..end)));
        }
        _ => {}
    }
    side.calls.push(own);
    true
}

/// Makes an input end with a single call of the subject, and drops the calls which that does not
/// need.
pub fn make_side(generator: &mut Generator<'_>, input: &mut Input) {
    if let Some(last) = input.calls.iter().rposition(|call| call.callable == 0) {
        input.calls.truncate(last + 1);
    } else {
        input.calls.push(generator.call(0));
        bind(generator, input);
    }
    let Some(last) = input.calls.last_mut().filter(|last| last.callable == 0) else { return };
    last.set_times(1);
    if input.calls.len() > 1 {
        // An earlier call of a static subject is linked by any object that it shares, but mostly
        // has no effect.
        let is_static = generator.table.callables[0].form == Form::Static;
        let (uses, mut is_kept) = (input.uses(), vec![true; input.calls.len()]);
        for (index, call) in input.calls.iter().enumerate() {
            is_kept[index] = !is_static || call.callable != 0 || uses[index] > 0;
        }
        input.keep_linked(&is_kept);
        input.keep_linked(&input.linked_to(|_| true));
    }
}
