//! Passes that simplify the values of an input, and leave its calls as they are.

use super::simplicity::{simpler_scalars, steps_toward_zero};
use super::{Shrinker, edit_scalars, edit_values};
use crate::input::model::{CallTable, Input, Kind, Recipe, Schema, Value, simplest_scalar, walk};
use crate::java::Primitive;
use anyhow::Result;
use std::ops::Range;

/// Only this many integers are tried two at a time, since the work grows with the square.
const MOST_PAIRED: usize = 10;

/// The length and depth of each value, in the order of a walk.
fn outline(shrinker: &mut Shrinker<'_>) -> Vec<(Option<usize>, usize)> {
    let mut outline = Vec::new();
    walk::values(shrinker.table, &mut shrinker.best, |_, value, depth| {
        outline.push((value.length(), depth));
    });
    outline
}

/// Tries the simplest value at each position, and each earlier enum constant or recipe.
pub fn replace_values(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let mut position = 0;
    while position < outline(shrinker).len() && shrinker.oracle.has_patience() {
        let (mut choices, mut index) = (Vec::new(), 0);
        walk::values(shrinker.table, &mut shrinker.best, |schema, value, _| {
            match (&schema.kind, &*value) {
                _ if index != position => {}
                (Kind::Enum(_), Value::Scalar(constant)) => {
                    choices.extend((0..*constant).map(Value::Scalar));
                }
                (Kind::Object(recipes), Value::Made(recipe, parts)) => {
                    choices.push(Value::simplest(schema));
                    let current = &recipes[usize::from(*recipe)];
                    let alike = (0..*recipe)
                        .filter(|&other| recipes[usize::from(other)].takes(current, parts));
                    choices.extend(alike.map(|other| Value::Made(other, parts.clone())));
                    choices.extend(remade(recipes, *recipe, parts));
                }
                _ => choices.push(Value::simplest(schema)),
            }
            index += 1;
        });
        choices.retain(|choice| !choice.has_unbound());
        let (table, best) = (shrinker.table, shrinker.best.clone());
        shrinker.try_all(choices.into_iter().map(|choice| {
            edit_values(table, &best, |index, value, _| {
                if index == position {
                    value.clone_from(&choice);
                }
            })
        }))?;
        position += 1;
    }
    Ok(())
}

/// Removes runs of elements from each string and array, long runs first.
pub fn remove_elements(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let mut position = 0;
    while let Some(&(length, depth)) =
        outline(shrinker).get(position).filter(|_| shrinker.oracle.has_patience())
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
        let (table, best) = (shrinker.table, shrinker.best.clone());
        let sequence = Sequence { position, length, depth };
        let candidates = runs.flat_map(|run| sequence.without(table, &best, &run));
        position += usize::from(!shrinker.try_all(candidates)?);
    }
    Ok(())
}

fn scalars(shrinker: &mut Shrinker<'_>) -> Vec<(Primitive, i64)> {
    let mut scalars = Vec::new();
    walk::scalars(shrinker.table, &mut shrinker.best, |primitive, scalar| {
        scalars.push((primitive, *scalar));
    });
    scalars
}

/// Changes all numbers at once, in ways that keep their order and their equalities.
pub fn simplify_together(shrinker: &mut Shrinker<'_>) -> Result<()> {
    loop {
        let is_number =
            |primitive: Primitive| primitive.range().is_some() && primitive != Primitive::Char;
        let numbers = scalars(shrinker).into_iter().filter(|&(primitive, _)| is_number(primitive));
        let mut sorted: Vec<_> = numbers.map(|(_, scalar)| scalar).collect();
        sorted.sort_unstable();
        sorted.dedup();
        let (table, best) = (shrinker.table, shrinker.best.clone());
        let mapped = |map: &dyn Fn(i64) -> i64| {
            edit_scalars(
                table,
                &best,
                |_, primitive, scalar| {
                    if is_number(primitive) { map(scalar) } else { scalar }
                },
            )
        };
        let rank = |scalar: i64| sorted.partition_point(|&other| other < scalar) as i64;
        let candidates = [
            edit_scalars(table, &best, |_, primitive, _| simplest_scalar(primitive)),
            mapped(&rank),
            mapped(&|scalar| rank(scalar) - rank(0)),
            mapped(&|scalar| rank(scalar) + 1),
            mapped(&|scalar| scalar / 2),
        ];
        if !shrinker.try_all(candidates.into_iter())? {
            return Ok(());
        }
    }
}

/// Tries simpler values for each scalar: together with all that equal it, and alone.
pub fn simplify_scalars(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let mut position = 0;
    while let Some(&(primitive, current)) =
        scalars(shrinker).get(position).filter(|_| shrinker.oracle.has_patience())
    {
        let (table, best) = (shrinker.table, shrinker.best.clone());
        let has_twin =
            scalars(shrinker).iter().filter(|&&other| other == (primitive, current)).count() > 1;
        let candidates = simpler_scalars(current, primitive).into_iter().flat_map(|simpler| {
            let together = has_twin.then(|| {
                edit_scalars(table, &best, |_, ty, scalar| {
                    if (ty, scalar) == (primitive, current) { simpler } else { scalar }
                })
            });
            together.into_iter().chain([edit_scalars(table, &best, |index, _, scalar| {
                if index == position { simpler } else { scalar }
            })])
        });
        position += usize::from(!shrinker.try_all(candidates)?);
    }
    Ok(())
}

/// Moves two integers at once, keeping their difference or their sum.
pub fn simplify_two_at_once(shrinker: &mut Shrinker<'_>) -> Result<bool> {
    let scalars = scalars(shrinker).into_iter().enumerate();
    let integers: Vec<_> = scalars
        .filter(|(_, (primitive, scalar))| primitive.range().is_some() && *scalar != 0)
        .take(MOST_PAIRED)
        .collect();
    let (table, best) = (shrinker.table, &shrinker.best.clone());
    let moves = integers.iter().flat_map(|&(first, (_, value))| {
        let others =
            integers.iter().map(|&(second, _)| second).filter(move |&second| second != first);
        others.flat_map(move |second| {
            steps_toward_zero(value)
                .flat_map(move |step| [-1, 1].map(|sign| (first, second, step, sign)))
        })
    });
    shrinker.try_all(moves.map(|(first, second, step, sign)| {
        edit_scalars(table, best, |index, _, scalar| match index {
            _ if index == first => scalar - step,
            _ if index == second => scalar.wrapping_add(step.wrapping_mul(sign)),
            _ => scalar,
        })
    }))
}

/// The earlier recipes, filled with some of the numbers in the current one's parts. So a small
/// `BigDecimal` that was made as a huge one gets its short form.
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
    position: usize,
    length: usize,
    depth: usize,
}

impl Sequence {
    /// The input without a run of elements. They go from this sequence alone; from the sequences of
    /// the same length and depth; and from all of the same length. Each candidate also comes with
    /// the integers lowered that may be lengths or indices.
    fn without(self, table: &CallTable, input: &Input, run: &Range<usize>) -> Vec<Input> {
        let mut candidates = Vec::new();
        for scope in 0..3 {
            let shortened = edit_values(table, input, |index, value, depth| {
                let is_alike = value.length() == Some(self.length)
                    && (scope == 2 || (scope == 1 && depth == self.depth));
                // Removing items shifts the later positions, but those are matched by length only.
                match value {
                    _ if index != self.position && !is_alike => {}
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
