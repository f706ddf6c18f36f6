//! Makes a failing input as simple as it can be.

use super::call_table::CallTable;
use super::model::{Input, UNBOUND, Value, simplest_scalar};
use super::scalar::from_integer;
use super::schema::{Kind, Recipe, Schema};
use super::simplicity::{Complexity, complexity, simpler_scalars, steps_toward_zero};
use super::walk;
use crate::grammar::Grammar;
use crate::java::Primitive;
use anyhow::Result;
use std::ops::Range;

/// Pairs grow with the square, so only this many scalars are tried two at a time.
const MOST_PAIRED: usize = 10;

/// The most candidates that are made before any is tried.
const AT_ONCE: usize = 64;

/// Finds the first of some candidates that still fails, and gives it without its invalid calls.
pub trait Oracle {
    fn first_failing(&mut self, candidates: &[Input]) -> Result<Option<Input>>;
    fn has_patience(&self) -> bool;
}

pub fn shrink(table: &CallTable, input: Input, oracle: &mut impl Oracle) -> Result<Input> {
    let mut shrinker = Shrinker::new(table, input, oracle);
    loop {
        let before = shrinker.complexity.clone();
        if table.takes_any_bytes() {
            shrinker.remove_elements()?;
            shrinker.simplify_bytes()?;
        } else {
            shrinker.simplify_values()?;
        }
        if shrinker.complexity == before {
            shrinker.narrow_gaps()?;
            return Ok(shrinker.best);
        }
    }
}

pub(super) struct Shrinker<'a, O> {
    pub table: &'a CallTable,
    pub best: Input,
    complexity: Complexity,
    pub oracle: &'a mut O,
}

impl<'a, O: Oracle> Shrinker<'a, O> {
    pub fn new(table: &'a CallTable, input: Input, oracle: &'a mut O) -> Self {
        Self { table, complexity: complexity(table, &input), best: input, oracle }
    }

    /// Takes the first candidate that is simpler and still fails. Tells whether there was one.
    pub fn try_all(&mut self, mut candidates: impl Iterator<Item = Input>) -> Result<bool> {
        while self.oracle.has_patience() {
            let simpler = candidates
                .by_ref()
                .map(|mut candidate| {
                    self.table.unpair_if_broken(&mut candidate);
                    candidate
                })
                .filter(|candidate| complexity(self.table, candidate) < self.complexity);
            let group: Vec<_> = simpler.take(AT_ONCE).collect();
            if group.is_empty() {
                break;
            } else if let Some(found) = self.oracle.first_failing(&group)? {
                self.adopt(found);
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn adopt(&mut self, found: Input) {
        self.complexity = complexity(self.table, &found);
        self.best = found;
    }

    fn simplify_values(&mut self) -> Result<()> {
        let before = self.complexity.clone();
        self.shorten_both_sides()?;
        self.simplify_both_sides()?;
        self.simplify_calls()?;
        self.shrink_sentences(Grammar::cuts)?;
        self.shrink_sentences(Grammar::reductions)?;
        self.replace_values()?;
        self.remove_elements()?;
        self.simplify_together()?;
        self.simplify_scalars()?;
        if self.complexity == before {
            self.simplify_pairs()?;
        }
        Ok(())
    }

    /// Lowers each byte: with all that equal it, alone, and as a digit of a larger number.
    fn simplify_bytes(&mut self) -> Result<()> {
        let mut place = 0;
        while self.oracle.has_patience() {
            let bytes: Vec<_> = self.best.bytes().collect();
            let Some(&current) = bytes.get(place) else { break };
            let lowered = |(step, filled, filler): (i64, usize, u8)| {
                let mut bytes = bytes.clone();
                bytes[place] = current - step as u8;
                bytes.iter_mut().skip(place + 1).take(filled).for_each(|byte| *byte = filler);
                Input::of_bytes(&bytes)
            };
            let fills = [(7, 0), (3, 0), (0, 0), (1, 0xff), (2, 0xff), (3, 0xff), (7, 0xff)];
            let steps = steps_toward_zero(current.into())
                .chain(Some(i64::from(current) - 1).filter(|&step| step > 0));
            let changes =
                steps.flat_map(|step| fills.map(|(filled, filler)| (step, filled, filler)));
            let together = steps_toward_zero(current.into()).map(|step| {
                let lower = |&byte: &u8| if byte == current { current - step as u8 } else { byte };
                Input::of_bytes(&bytes.iter().map(lower).collect::<Vec<_>>())
            });
            place += usize::from(!self.try_all(together.chain(changes.map(lowered)))?);
        }
        Ok(())
    }

    /// The length and depth of each value, in the order of a walk.
    fn outline(&mut self) -> Vec<(Option<usize>, usize)> {
        let mut outline = Vec::new();
        walk::values(self.table, &mut self.best, |_, value, depth| {
            outline.push((value.length(), depth));
        });
        outline
    }

    /// Tries the simplest value in each place, and each earlier constant or recipe.
    fn replace_values(&mut self) -> Result<()> {
        let mut place = 0;
        while place < self.outline().len() && self.oracle.has_patience() {
            let (mut choices, mut index) = (Vec::new(), 0);
            walk::values(self.table, &mut self.best, |schema, value, _| {
                match (&schema.kind, &*value) {
                    _ if index != place => {}
                    (Kind::Enum(_), Value::Scalar(constant)) => {
                        choices.extend((0..*constant).map(Value::Scalar));
                    }
                    (Kind::Object(recipes), Value::Made(recipe, parts)) => {
                        choices.push(Value::simplest(schema));
                        let current = &recipes[usize::from(*recipe)];
                        let alike = (0..*recipe)
                            .filter(|&other| recipes[usize::from(other)].has_parts_of(current));
                        choices.extend(alike.map(|other| Value::Made(other, parts.clone())));
                        choices.extend(remade(recipes, *recipe, parts));
                    }
                    _ => choices.push(Value::simplest(schema)),
                }
                index += 1;
            });
            choices.retain(|choice| !choice.any(&mut |value| *value == Value::Result(UNBOUND)));
            let (table, best) = (self.table, self.best.clone());
            self.try_all(choices.into_iter().map(|choice| {
                edit_values(table, &best, |index, value, _| {
                    if index == place {
                        value.clone_from(&choice);
                    }
                })
            }))?;
            place += 1;
        }
        Ok(())
    }

    pub(super) fn remove_elements(&mut self) -> Result<()> {
        let mut place = 0;
        while let Some(&(length, depth)) =
            self.outline().get(place).filter(|_| self.oracle.has_patience())
        {
            let length = length.unwrap_or(0);
            // Bytes often hold fields of four or two, which halving may step over.
            let smaller = |&size: &usize| match size {
                0 | 1 => None,
                2 => Some(1),
                3 | 4 => Some(2),
                _ => Some((size / 2).max(4)),
            };
            let sizes = std::iter::successors(Some(length), smaller);
            let runs = sizes
                .filter(|&size| size > 0)
                .flat_map(|size| (0..length / size).rev().map(move |n| n * size..(n + 1) * size));
            let (table, best) = (self.table, self.best.clone());
            let sequence = Sequence { place, length, depth };
            let candidates = runs.flat_map(|run| sequence.without(table, &best, &run));
            place += usize::from(!self.try_all(candidates)?);
        }
        Ok(())
    }

    fn scalars(&mut self) -> Vec<(Primitive, i64)> {
        let mut scalars = Vec::new();
        walk::scalars(self.table, &mut self.best, |primitive, scalar| {
            scalars.push((primitive, *scalar));
        });
        scalars
    }

    /// Changes all scalars at once, in ways that keep their order and their equalities.
    fn simplify_together(&mut self) -> Result<()> {
        loop {
            let is_number =
                |primitive: Primitive| primitive.range().is_some() && primitive != Primitive::Char;
            let numbers = self.scalars().into_iter().filter(|&(primitive, _)| is_number(primitive));
            let mut sorted: Vec<_> = numbers.map(|(_, scalar)| scalar).collect();
            sorted.sort_unstable();
            sorted.dedup();
            let (table, best) = (self.table, self.best.clone());
            let mapped =
                |map: &dyn Fn(i64) -> i64| {
                    edit_scalars(table, &best, |_, primitive, scalar| {
                        if is_number(primitive) { map(scalar) } else { scalar }
                    })
                };
            let position = |scalar: i64| sorted.partition_point(|&other| other < scalar) as i64;
            let candidates = [
                edit_scalars(table, &best, |_, primitive, _| simplest_scalar(primitive)),
                mapped(&position),
                mapped(&|scalar| position(scalar) - position(0)),
                mapped(&|scalar| position(scalar) + 1),
                mapped(&|scalar| scalar / 2),
            ];
            if !self.try_all(candidates.into_iter())? {
                return Ok(());
            }
        }
    }

    /// Tries simpler values for each scalar: alone, and with all that equal it.
    fn simplify_scalars(&mut self) -> Result<()> {
        let mut place = 0;
        while let Some(&(primitive, current)) =
            self.scalars().get(place).filter(|_| self.oracle.has_patience())
        {
            let (table, best) = (self.table, self.best.clone());
            let has_twin =
                self.scalars().iter().filter(|&&other| other == (primitive, current)).count() > 1;
            let candidates = simpler_scalars(current, primitive).into_iter().flat_map(|simpler| {
                let together = has_twin.then(|| {
                    edit_scalars(table, &best, |_, ty, scalar| {
                        if (ty, scalar) == (primitive, current) { simpler } else { scalar }
                    })
                });
                together.into_iter().chain([edit_scalars(table, &best, |index, _, scalar| {
                    if index == place { simpler } else { scalar }
                })])
            });
            place += usize::from(!self.try_all(candidates)?);
        }
        Ok(())
    }

    /// Moves two integers at once, keeping their difference or their sum.
    fn simplify_pairs(&mut self) -> Result<bool> {
        let scalars = self.scalars().into_iter().enumerate();
        let integers: Vec<_> = scalars
            .filter(|(_, (primitive, scalar))| primitive.range().is_some() && *scalar != 0)
            .take(MOST_PAIRED)
            .collect();
        let (table, best) = (self.table, &self.best.clone());
        let moves = integers.iter().flat_map(|&(first, (_, value))| {
            let others =
                integers.iter().map(|&(second, _)| second).filter(move |&second| second != first);
            others.flat_map(move |second| {
                steps_toward_zero(value)
                    .flat_map(move |step| [-1, 1].map(|sign| (first, second, step, sign)))
            })
        });
        self.try_all(moves.map(|(first, second, step, sign)| {
            edit_scalars(table, best, |index, _, scalar| match index {
                _ if index == first => scalar - step,
                _ if index == second => scalar.wrapping_add(step.wrapping_mul(sign)),
                _ => scalar,
            })
        }))
    }
}

/// Earlier recipes, filled with some of the numbers in this one's parts. That gives a small
/// `BigDecimal` that was made as a huge one its short form.
fn remade(recipes: &[Recipe], recipe: u8, parts: &[Value]) -> Vec<Value> {
    let mut numbers = Vec::new();
    collect_numbers(&recipes[usize::from(recipe)], parts, &mut numbers);
    let filled = |other: u8| {
        let fillings = fillings(&recipes[usize::from(other)].parts, &numbers);
        fillings.into_iter().map(move |parts| Value::Made(other, parts))
    };
    (0..recipe).flat_map(filled).collect()
}

fn collect_numbers(recipe: &Recipe, parts: &[Value], numbers: &mut Vec<(Primitive, i64)>) {
    for (schema, part) in recipe.parts.iter().zip(parts) {
        match (&schema.kind, part) {
            (Kind::Boxed(primitive), Value::Scalar(number)) => numbers.push((*primitive, *number)),
            (Kind::Object(recipes), Value::Made(recipe, parts)) => {
                collect_numbers(&recipes[usize::from(*recipe)], parts, numbers);
            }
            _ => {}
        }
    }
}

/// Each way to give every part one of the numbers, in their order.
fn fillings(parts: &[Schema], numbers: &[(Primitive, i64)]) -> Vec<Vec<Value>> {
    let Some((first, others)) = parts.split_first() else { return vec![Vec::new()] };
    let mut all = Vec::new();
    for (index, &(primitive, number)) in numbers.iter().enumerate() {
        if matches!(first.kind, Kind::Boxed(wanted) if wanted == primitive) {
            for mut filling in fillings(others, &numbers[index + 1..]) {
                filling.insert(0, Value::Scalar(first.clamp(number)));
                all.push(filling);
            }
        }
    }
    all
}

/// A string or an array in an input.
#[derive(Clone, Copy)]
struct Sequence {
    place: usize,
    length: usize,
    depth: usize,
}

impl Sequence {
    /// The input without some elements of this sequence alone, of those beside it that are as long,
    /// and of all that are as long; each also with the lengths and indices among its operands fitted.
    fn without(self, table: &CallTable, input: &Input, run: &Range<usize>) -> Vec<Input> {
        let mut candidates = Vec::new();
        for scope in 0..3 {
            let shortened = edit_values(table, input, |index, value, depth| {
                let is_alike = value.length() == Some(self.length)
                    && (scope == 2 || (scope == 1 && depth == self.depth));
                // Removing items renumbers the places after them, but those are only told by likeness.
                match value {
                    _ if index != self.place && !is_alike => {}
                    Value::Scalars(scalars) if run.end <= scalars.len() => {
                        drop(scalars.drain(run.clone()));
                    }
                    Value::Items(items) if run.end <= items.len() => drop(items.drain(run.clone())),
                    _ => {}
                }
            });
            let mut fitted = shortened.clone();
            walk::values(table, &mut fitted, |schema, value, depth| {
                if let (Some(_), Value::Scalar(scalar), 0) =
                    (schema.primitive().and_then(Primitive::range), value, depth)
                    && (run.end as i64..=self.length as i64).contains(scalar)
                {
                    *scalar -= run.len() as i64;
                }
            });
            for candidate in [shortened, fitted] {
                if !candidates.contains(&candidate) {
                    candidates.push(candidate);
                }
            }
        }
        candidates
    }
}

pub(super) fn edit_values(
    table: &CallTable,
    input: &Input,
    mut edit: impl FnMut(usize, &mut Value, usize),
) -> Input {
    let (mut edited, mut index) = (input.clone(), 0);
    walk::values(table, &mut edited, |_, value, depth| {
        edit(index, value, depth);
        index += 1;
    });
    edited
}

pub(super) fn edit_scalars(
    table: &CallTable,
    input: &Input,
    edit: impl Fn(usize, Primitive, i64) -> i64,
) -> Input {
    let (mut edited, mut index) = (input.clone(), 0);
    walk::scalars(table, &mut edited, |primitive, scalar| {
        let new = edit(index, primitive, *scalar);
        *scalar = if primitive.is_floating() { new } else { from_integer(new, primitive) };
        index += 1;
    });
    edited
}
