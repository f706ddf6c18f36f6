//! Passes that change both sides of a pair in step. A change to one side alone mostly breaks the
//! `\given`.

use super::simplicity::{simpler_scalars, steps_toward_zero};
use super::{Shrinker, edit_values};
use crate::input::model::scalar::from_integer;
use crate::input::model::{CallTable, Input, Orphans, Sides, Value, object_count, unshare, walk};
use crate::java::Primitive;
use anyhow::Result;
use std::ops::Range;

/// A pair with more objects is not flattened: that takes a batch for each number, and makes a long
/// pair longer.
const MOST_FLATTENED_OBJECTS: usize = 16;

/// A number, a boolean or a character with its type, or else the index of an enum constant.
type Scalar = (Option<Primitive>, i64);

pub fn make_same_calls([first, second]: &Sides) -> bool {
    first.calls.iter().map(|call| call.callable).eq(second.calls.iter().map(|call| call.callable))
}

fn visit_scalars(
    table: &CallTable,
    side: &mut Input,
    mut visit: impl FnMut(Option<Primitive>, &mut i64),
) {
    walk::values(table, side, |schema, value, _| match value {
        Value::Scalar(scalar) => visit(schema.primitive(), scalar),
        Value::Scalars(all) => all.iter_mut().for_each(|scalar| visit(schema.primitive(), scalar)),
        _ => {}
    });
}

pub fn scalars_of(table: &CallTable, side: &Input) -> Vec<Scalar> {
    let mut scalars = Vec::new();
    visit_scalars(table, &mut side.clone(), |ty, scalar| scalars.push((ty, *scalar)));
    scalars
}

/// The pair with new values for one scalar of each side.
fn with_scalars(table: &CallTable, sides: &Sides, position: usize, new: [i64; 2]) -> Input {
    let mut sides = sides.clone();
    for (side, new) in sides.iter_mut().zip(new) {
        let mut index = 0;
        visit_scalars(table, side, |_, scalar| {
            *scalar = if index == position { new } else { *scalar };
            index += 1;
        });
    }
    Input::of_sides(sides)
}

/// The runs to remove: long ones first, and those of one size from the end. Short ones may start
/// anywhere.
fn runs_within(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length), |&size| {
        Some(if size > 4 { (size / 2).max(4) } else { size.checked_sub(1)? })
    });
    sizes.take_while(|&size| size > 0).flat_map(move |size| {
        let starts = (0..length + 1 - size).step_by(if size > 4 { size } else { 1 });
        starts.rev().map(move |start| start..start + size)
    })
}

/// Simpler values for one scalar of each side: equal ones, or both moved by the same amount.
fn simpler_together(ty: Option<Primitive>, [one, other]: [i64; 2]) -> Vec<[i64; 2]> {
    let simpler =
        |scalar| ty.map_or_else(|| (0..scalar).collect(), |ty| simpler_scalars(scalar, ty));
    if one == other {
        return simpler(one).into_iter().map(|new| [new, new]).collect();
    }
    let shifted = ty.filter(|ty| ty.range().is_some()).into_iter().flat_map(|ty| {
        let steps = steps_toward_zero(one).chain(steps_toward_zero(other));
        steps.map(move |step| [one, other].map(|old| from_integer(old.wrapping_sub(step), ty)))
    });
    [[one, one], [other, other]].into_iter().chain(shifted).collect()
}

/// The sides of the best input, while it is a pair and the oracle has patience.
fn sides_of(shrinker: &Shrinker<'_>) -> Option<Sides> {
    shrinker.best.sides().filter(|_| shrinker.oracle.has_patience())
}

/// Drops the same elements from both sides, and then the same calls.
pub fn shorten_both_sides(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let (table, mut position) = (shrinker.table, 0);
    while let Some(sides) = sides_of(shrinker) {
        let mut lengths = Vec::new();
        walk::values(table, &mut sides[0].clone(), |_, value, _| lengths.push(value.length()));
        let Some(length) = lengths.get(position) else { break };
        let candidates = runs_within(length.unwrap_or(0)).map(|run| {
            Input::of_sides(
                sides.each_ref().map(|side| without_elements(table, side, position, &run)),
            )
        });
        // The calls that built the elements came before them, so the positions start again.
        let calls = shrinker.best.calls.len();
        let has_shrunk = shrinker.try_all(candidates)?;
        position =
            if shrinker.best.calls.len() < calls { 0 } else { position + usize::from(!has_shrunk) };
    }
    while let Some(sides) = sides_of(shrinker) {
        let shorter = |run: Range<usize>| {
            let without =
                |side| table.pruner().without(side, |index| run.contains(&index), Orphans::Dropped);
            let sides = sides.each_ref().map(without);
            sides.iter().all(|side| !side.calls.is_empty()).then(|| Input::of_sides(sides))
        };
        let setup = sides[0].calls.len().min(sides[1].calls.len()) - 1;
        if !shrinker.try_all(runs_within(setup).filter_map(shorter))? {
            break;
        }
    }
    Ok(())
}

/// Simplifies each scalar on both sides at once.
pub fn simplify_both_sides(shrinker: &mut Shrinker<'_>) -> Result<()> {
    change_both_sides(shrinker, simpler_together)
}

/// Unshares all objects, and makes each number 0 or 1 where the oracle allows it. What
/// then stands out in a pair matters, and its pieces fit those of other pairs.
pub fn flatten_both_sides(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let Some(mut sides) = sides_of(shrinker) else { return Ok(()) };
    if object_count(shrinker.table, &sides[0]) > MOST_FLATTENED_OBJECTS {
        return Ok(());
    }
    for side in &mut sides {
        for nth in 0..object_count(shrinker.table, side) {
            unshare(shrinker.table, side, nth);
        }
    }
    let apart = Input::of_sides(sides);
    if apart.calls.len() > shrinker.best.calls.len()
        && shrinker.table.is_whole_pair(&apart)
        && let Some(found) = shrinker.oracle.first_accepted(&[apart])?
    {
        shrinker.adopt(found);
    }
    change_both_sides(shrinker, |ty, _| {
        let is_whole_number = |ty: Primitive| !ty.is_floating() && ty != Primitive::Char;
        if ty.is_some_and(is_whole_number) { vec![[0, 0], [1, 1], [0, 1]] } else { Vec::new() }
    })
}

fn change_both_sides(
    shrinker: &mut Shrinker<'_>,
    choices: impl Fn(Option<Primitive>, [i64; 2]) -> Vec<[i64; 2]>,
) -> Result<()> {
    let (table, mut position) = (shrinker.table, 0);
    while let Some((sides, both)) = scalars_at(shrinker, position) {
        let values = both.map(|(ty, old)| choices(ty, old)).unwrap_or_default();
        let candidates = values.into_iter().map(|new| with_scalars(table, &sides, position, new));
        position += usize::from(!shrinker.try_all(candidates)?);
    }
    Ok(())
}

/// Moves two integers that differ between the sides toward each other. They end on both sides of a
/// boundary, such as 99 and 100, which tells more than 0 and 1000 do.
pub fn narrow_gaps(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let (table, mut position) = (shrinker.table, 0);
    while let Some((sides, both)) = scalars_at(shrinker, position) {
        let is_number = |ty: Primitive| ty.range().is_some() && ty != Primitive::Char;
        let [one, other] = both.filter(|(ty, _)| ty.is_some_and(is_number)).unwrap_or_default().1;
        let half = ((i128::from(other) - i128::from(one)) / 2) as i64;
        let steps = (other.checked_sub(one).map(|gap| gap - gap.signum()).into_iter())
            .chain(steps_toward_zero(half))
            .filter(|&step| step != 0);
        let mut candidates: Vec<_> = steps
            .flat_map(|step| [[one, other - step], [one + step, other]])
            .map(|new| with_scalars(table, &sides, position, new))
            .collect();
        for candidate in &mut candidates {
            table.unpair_if_broken(candidate);
        }
        match shrinker.oracle.first_accepted(&candidates)? {
            Some(nearer) => shrinker.best = nearer,
            None => position += 1,
        }
    }
    Ok(())
}

/// The sides, and their scalars at one position if those have the same type. None past the end of a
/// side.
#[expect(clippy::type_complexity, reason = "both callers take it apart at once")]
fn scalars_at(
    shrinker: &Shrinker<'_>,
    position: usize,
) -> Option<(Sides, Option<(Option<Primitive>, [i64; 2])>)> {
    let sides = sides_of(shrinker)?;
    let [first, second] = sides.each_ref().map(|side| scalars_of(shrinker.table, side));
    let (&(ty, one), &(other_ty, other)) = first.get(position).zip(second.get(position))?;
    let is_aligned = ty == other_ty && (ty.is_some() || is_enum_aligned(shrinker.table, &sides));
    Some((sides, is_aligned.then_some((ty, [one, other]))))
}

/// Whether the sides have the same shape. Only then does the index of an enum constant on one side
/// fit the other.
fn is_enum_aligned(table: &CallTable, sides: &Sides) -> bool {
    let [first, second] = sides.each_ref().map(|side| {
        let mut outline = Vec::new();
        walk::values(table, &mut side.clone(), |schema, value, _| {
            outline.push((std::ptr::from_ref(schema), value.length()));
        });
        outline
    });
    first == second
}

/// A side without a run of elements, and without the calls that only built those.
fn without_elements(table: &CallTable, side: &Input, position: usize, run: &Range<usize>) -> Input {
    let mut shorter = edit_values(table, side, |index, value, _| match value {
        _ if index != position || value.length().is_none_or(|length| length < run.end) => {}
        Value::Scalars(scalars) => drop(scalars.drain(run.clone())),
        Value::Items(items) => drop(items.drain(run.clone())),
        _ => {}
    });
    shorter.keep_linked(&shorter.linked_to(|_| true));
    shorter
}
