//! Shrinks both sides of a pair in step. A change to one alone mostly breaks its `\given`.

use super::call_table::CallTable;
use super::model::{Input, Value};
use super::pairing::Sides;
use super::prune::Orphans;
use super::scalar::from_integer;
use super::shrink::{Oracle, Shrinker, edit_values};
use super::simplicity::{simpler_scalars, steps_toward_zero};
use super::walk;
use crate::java::Primitive;
use anyhow::Result;
use std::ops::Range;

/// Flattening takes a batch for each number, and makes a long pair longer.
const MOST_FLATTENED_OBJECTS: usize = 16;

/// A number, a boolean or a character; with no type, the index of an enum constant.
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
fn with_scalars(table: &CallTable, sides: &Sides, place: usize, new: [i64; 2]) -> Input {
    let mut sides = sides.clone();
    for (side, new) in sides.iter_mut().zip(new) {
        let mut index = 0;
        visit_scalars(table, side, |_, scalar| {
            *scalar = if index == place { new } else { *scalar };
            index += 1;
        });
    }
    Input::of_sides(sides)
}

/// Long runs first, and each size from the end. Short ones may start anywhere.
fn runs_within(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length), |&size| {
        Some(if size > 4 { (size / 2).max(4) } else { size.checked_sub(1)? })
    });
    sizes.take_while(|&size| size > 0).flat_map(move |size| {
        let starts = (0..length + 1 - size).step_by(if size > 4 { size } else { 1 });
        starts.rev().map(move |start| start..start + size)
    })
}

/// Values for two scalars that are the same, or simpler by the same amount.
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

impl<O: Oracle> Shrinker<'_, O> {
    fn sides(&self) -> Option<Sides> {
        self.best.sides().filter(|_| self.oracle.has_patience())
    }

    /// Drops the same elements, and the same calls.
    pub(super) fn shorten_both_sides(&mut self) -> Result<()> {
        let (table, mut place) = (self.table, 0);
        while let Some(sides) = self.sides() {
            let mut lengths = Vec::new();
            walk::values(table, &mut sides[0].clone(), |_, value, _| lengths.push(value.length()));
            let Some(length) = lengths.get(place) else { break };
            let candidates = runs_within(length.unwrap_or(0)).map(|run| {
                Input::of_sides(
                    sides.each_ref().map(|side| without_elements(table, side, place, &run)),
                )
            });
            // What goes with the elements came before them, so the places are counted anew.
            let calls = self.best.calls.len();
            let has_shrunk = self.try_all(candidates)?;
            place =
                if self.best.calls.len() < calls { 0 } else { place + usize::from(!has_shrunk) };
        }
        while let Some(sides) = self.sides() {
            let shorter = |run: Range<usize>| {
                let without =
                    |side| table.without(side, |index| run.contains(&index), Orphans::Dropped);
                let sides = sides.each_ref().map(without);
                sides.iter().all(|side| !side.calls.is_empty()).then(|| Input::of_sides(sides))
            };
            let setup = sides[0].calls.len().min(sides[1].calls.len()) - 1;
            if !self.try_all(runs_within(setup).filter_map(shorter))? {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn simplify_both_sides(&mut self) -> Result<()> {
        self.change_both_sides(simpler_together)
    }

    /// Gives each place an object of its own, and makes each number 0 or 1 where that will do. What
    /// then stands out in a pair matters, and its pieces fit those of other pairs.
    pub(super) fn flatten_both_sides(&mut self) -> Result<()> {
        let Some(mut sides) = self.sides() else { return Ok(()) };
        if self.table.object_places(&sides[0]) > MOST_FLATTENED_OBJECTS {
            return Ok(());
        }
        for side in &mut sides {
            for place in 0..self.table.object_places(side) {
                self.table.unshare(side, place);
            }
        }
        let apart = Input::of_sides(sides);
        if apart.calls.len() > self.best.calls.len()
            && self.table.is_whole_pair(&apart)
            && let Some(found) = self.oracle.first_failing(&[apart])?
        {
            self.adopt(found);
        }
        self.change_both_sides(|ty, _| {
            let is_whole_number = |ty: Primitive| !ty.is_floating() && ty != Primitive::Char;
            if ty.is_some_and(is_whole_number) { vec![[0, 0], [1, 1], [0, 1]] } else { Vec::new() }
        })
    }

    fn change_both_sides(
        &mut self,
        choices: impl Fn(Option<Primitive>, [i64; 2]) -> Vec<[i64; 2]>,
    ) -> Result<()> {
        let (table, mut place) = (self.table, 0);
        while let Some((sides, both)) = self.scalars_at(place) {
            let values = both.map(|(ty, old)| choices(ty, old)).unwrap_or_default();
            let candidates = values.into_iter().map(|new| with_scalars(table, &sides, place, new));
            place += usize::from(!self.try_all(candidates)?);
        }
        Ok(())
    }

    /// Moves two integers that differ toward each other. That ends on both sides of a boundary,
    /// which tells more than two plain numbers do.
    pub(super) fn narrow_gaps(&mut self) -> Result<()> {
        let (table, mut place) = (self.table, 0);
        while let Some((sides, both)) = self.scalars_at(place) {
            let is_number = |ty: Primitive| ty.range().is_some() && ty != Primitive::Char;
            let [one, other] =
                both.filter(|(ty, _)| ty.is_some_and(is_number)).unwrap_or_default().1;
            let half = ((i128::from(other) - i128::from(one)) / 2) as i64;
            let steps = (other.checked_sub(one).map(|gap| gap - gap.signum()).into_iter())
                .chain(steps_toward_zero(half))
                .filter(|&step| step != 0);
            let mut candidates: Vec<_> = steps
                .flat_map(|step| [[one, other - step], [one + step, other]])
                .map(|new| with_scalars(table, &sides, place, new))
                .collect();
            for candidate in &mut candidates {
                table.unpair_if_broken(candidate);
            }
            match self.oracle.first_failing(&candidates)? {
                Some(nearer) => self.best = nearer,
                None => place += 1,
            }
        }
        Ok(())
    }

    /// None past the end of a side. The two are only given if they have one type.
    #[expect(clippy::type_complexity, reason = "both callers take it apart at once")]
    fn scalars_at(&self, place: usize) -> Option<(Sides, Option<(Option<Primitive>, [i64; 2])>)> {
        let sides = self.sides()?;
        let [first, second] = sides.each_ref().map(|side| scalars_of(self.table, side));
        let (&(ty, one), &(other_ty, other)) = first.get(place).zip(second.get(place))?;
        let is_aligned = ty == other_ty && (ty.is_some() || is_enum_aligned(self.table, &sides));
        Some((sides, is_aligned.then_some((ty, [one, other]))))
    }
}

/// The index of a constant only fits the other side if that has the same enum in the same place.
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

/// The calls that only served those elements go too.
fn without_elements(table: &CallTable, side: &Input, place: usize, run: &Range<usize>) -> Input {
    let mut shorter = edit_values(table, side, |index, value, _| match value {
        _ if index != place || value.length().is_none_or(|length| length < run.end) => {}
        Value::Scalars(scalars) => drop(scalars.drain(run.clone())),
        Value::Items(items) => drop(items.drain(run.clone())),
        _ => {}
    });
    shorter.keep_linked(&shorter.linked_to(|_| true));
    shorter
}
