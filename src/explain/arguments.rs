//! Changes one call or one argument of a failing input at a time.

use super::{ArgumentRole, CallRole, Judge, SampleOutcome, Tally};
use crate::input::{CallTable, Form, Generator, Input, Schema, Value, compare, literal};
use crate::project::Unit;
use anyhow::Result;
use fastrand::Rng;

/// Later rounds start from the values that have failed so far, and so find the ends of a range.
const ROUNDS: usize = 10;

/// The generator's bound on the lengths that it adds in one change.
const REACH: usize = 32;

const MOST_ELEMENTS: usize = 256;
const SAMPLES_PER_ELEMENT: usize = 24;

struct Sampler<'a, J> {
    table: &'a CallTable,
    generator: Generator<'a>,
    judge: &'a mut J,
    /// The input, or the two sides of a pair.
    sides: Vec<Input>,
}

/// An operand of a call. In a pair, an operand that both sides share is changed on both.
struct Spot<'a> {
    sides: &'a [usize],
    call: usize,
    operand: usize,
}

pub fn roles(
    Unit { table, dictionary, .. }: &Unit,
    input: &Input,
    judge: &mut impl Judge,
    rng: &mut Rng,
) -> Result<Vec<CallRole>> {
    let sides = input.sides().map_or_else(|| vec![input.clone()], Vec::from);
    let generator = Generator::new(table, dictionary, rng, REACH);
    let mut sampler = Sampler { table, generator, judge, sides };
    let mut roles = Vec::new();
    for side in 0..sampler.sides.len() {
        for call in 0..sampler.sides[side].calls.len() {
            roles.extend(sampler.role_of_call(side, call)?);
        }
    }
    Ok(roles)
}

impl<J: Judge> Sampler<'_, J> {
    /// None for the failing call if it has no argument to vary.
    fn role_of_call(&mut self, side: usize, at: usize) -> Result<Option<CallRole>> {
        let (table, call) = (self.table, self.sides[side].calls[at].clone());
        let (callable, is_pair) = (&table.callables[call.callable], self.sides.len() == 2);
        let twin = self.sides.get(1 - side).and_then(|other| other.calls.get(at));
        let twin = twin.filter(|twin| twin.callable == call.callable).cloned();
        let mut arguments = Vec::new();
        for (operand, value) in call.operands.iter().enumerate() {
            let is_shared = twin.as_ref().is_some_and(|twin| twin.operands[operand] == *value);
            let is_plain =
                !value.any(&mut |it| matches!(it, Value::Result(_) | Value::Sentence(_)));
            if is_plain && !(is_shared && side == 1) {
                let spot =
                    Spot { sides: if is_shared { &[0, 1] } else { &[side] }, call: at, operand };
                let both = if is_shared { ", on both sides" } else { "" };
                let name = format!("{}{both}", callable.operand_names[operand]);
                arguments.push(self.role_of(name, &spot, &callable.operands[operand], value)?);
            }
        }
        let is_last = at + 1 == self.sides[side].calls.len();
        let is_needed = if is_last || callable.form == Form::Holder {
            None
        } else {
            let mut sides = self.sides.clone();
            sides[side] = table.pruner().without_call(&sides[side], at);
            Some(self.outcomes(vec![sides])? != [SampleOutcome::Same])
        };
        let name = match callable.form {
            Form::Holder => "a shared value".to_owned(),
            Form::Constructor | Form::InnerConstructor | Form::Stub => {
                format!("new {}", callable.class)
            }
            _ => callable.name.clone(),
        };
        let name = if is_pair { format!("{name}, side {}", side + 1) } else { name };
        let is_telling = is_needed.is_some() || !arguments.is_empty();
        Ok(is_telling.then_some(CallRole { name, is_needed, arguments }))
    }

    fn role_of(
        &mut self,
        name: String,
        spot: &Spot<'_>,
        schema: &Schema,
        own: &Value,
    ) -> Result<ArgumentRole> {
        let (mut others, mut tried, mut failing) =
            (Tally::default(), vec![own.clone()], vec![own.clone()]);
        for _ in 0..ROUNDS {
            let known = tried.len();
            for _ in 0..self.judge.samples() / ROUNDS {
                let start = &failing[self.generator.rng.usize(..failing.len())];
                let other = crate::input::mutate::nearby_value(&mut self.generator, schema, start);
                tried.extend(other.filter(|other| !tried.contains(other)));
            }
            let outcomes = self.outcomes_at(spot, &tried[known..])?;
            others.add(&outcomes);
            let judged = tried[known..].iter().zip(outcomes);
            failing.extend(judged.filter(|it| it.1 == SampleOutcome::Same).map(|it| it.0.clone()));
        }
        let mut numbers: Vec<_> = failing.iter().filter_map(Value::scalar).collect();
        let range = schema.primitive().and_then(|primitive| {
            numbers.sort_by(|&one, &other| compare(one, other, primitive));
            Some([*numbers.first()?, *numbers.last()?].map(|number| literal(number, primitive)))
        });
        let lengths = || failing.iter().filter_map(Value::length);
        let lengths = lengths().min().zip(lengths().max()).map(Into::into);
        let is_free = others.same == others.valid();
        let free_elements =
            if is_free { Vec::new() } else { self.free_elements(spot, schema, own)? };
        Ok(ArgumentRole { name, others, range, lengths, free_elements })
    }

    fn free_elements(
        &mut self,
        spot: &Spot<'_>,
        schema: &Schema,
        own: &Value,
    ) -> Result<Vec<bool>> {
        let (Some(primitive), Value::Scalars(scalars)) = (schema.primitive(), own) else {
            return Ok(Vec::new());
        };
        let mut are_free = Vec::new();
        for at in 0..scalars.len().min(MOST_ELEMENTS) {
            let changed = (0..SAMPLES_PER_ELEMENT).map(|_| {
                let mut changed = scalars.clone();
                changed[at] = self.generator.scalar(primitive);
                Value::Scalars(changed)
            });
            let changed: Vec<_> = changed.filter(|changed| changed != own).collect();
            let mut tally = Tally::default();
            tally.add(&self.outcomes_at(spot, &changed)?);
            are_free.push(tally.same > 0 && tally.same == tally.valid());
        }
        Ok(are_free)
    }

    fn outcomes_at(&mut self, spot: &Spot<'_>, values: &[Value]) -> Result<Vec<SampleOutcome>> {
        let with = |value: &Value| {
            let mut sides = self.sides.clone();
            for &side in spot.sides {
                sides[side].calls[spot.call].operands[spot.operand].clone_from(value);
            }
            sides
        };
        self.outcomes(values.iter().map(with).collect())
    }

    /// Each candidate is one input, or the two sides of a pair. One that is malformed is not run.
    fn outcomes(&mut self, candidates: Vec<Vec<Input>>) -> Result<Vec<SampleOutcome>> {
        let has_patience = self.judge.has_patience();
        let joined = |sides: Vec<Input>| match <[Input; 2]>::try_from(sides) {
            _ if !has_patience => None,
            Ok(pair) if pair.iter().any(|side| side.calls.is_empty()) => None,
            Ok(pair) => Some(Input::of_sides(pair)).filter(|pair| self.table.is_whole_pair(pair)),
            Err(mut single) => single.pop().filter(|input| !input.calls.is_empty()),
        };
        let inputs: Vec<_> = candidates.into_iter().map(joined).collect();
        let whole: Vec<_> = inputs.iter().flatten().cloned().collect();
        let mut outcomes = self.judge.judge(&whole)?.into_iter();
        let outcome = |input: Option<Input>| input.and_then(|_| outcomes.next());
        Ok(inputs.into_iter().map(outcome).map(|it| it.unwrap_or(SampleOutcome::Unknown)).collect())
    }
}
