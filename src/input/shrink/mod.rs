//! Makes an input as simple as it can be while it still does the same, such as fail.
//!
//! A *pass* is a function that offers candidates to a [`Shrinker`], which asks an [`Oracle`] about
//! them. The oracle also decides validity, so no pass needs to know the precondition.
//!
//! Invariant: the shrinker only takes a candidate that the oracle accepts and whose [`Complexity`]
//! is lower. So shrinking ends, whatever a pass offers.

pub mod bytes;
mod calls;
pub mod fill;
mod pairs;
mod sentences;
pub mod simplicity;
#[cfg(test)]
mod tests;
mod values;
pub mod vary;

use super::model::scalar::from_integer;
use super::model::{CallTable, Input, Value, walk};
use crate::grammar::shrink::{cuts, reductions};
use crate::java::Primitive;
use anyhow::Result;
use simplicity::{Complexity, complexity};

/// The most candidates that are made before any is tried.
const AT_ONCE: usize = 64;

/// Knows which inputs still do what matters: fail in the same way, or cover the same.
pub trait Oracle {
    /// The first candidate that still fails alike or covers the same, without its invalid calls.
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>>;

    /// Those of the last candidates that were refused for an argument such as a checksum, each with
    /// the value that it needed.
    fn take_granted(&mut self) -> Vec<Input> {
        Vec::new()
    }

    /// False once the time or the work for shrinking is used up.
    fn has_patience(&self) -> bool;
}

/// Runs all passes in rounds, until a round changes nothing.
pub fn shrink(table: &CallTable, input: Input, oracle: &mut impl Oracle) -> Result<Input> {
    let shrinker = &mut Shrinker::new(table, input, oracle);
    loop {
        let before = shrinker.complexity.clone();
        if table.takes_any_bytes() {
            values::remove_elements(shrinker)?;
            bytes::simplify_bytes(shrinker)?;
        } else {
            // The passes that remove most come first, so that the others have less to do.
            pairs::shorten_both_sides(shrinker)?;
            pairs::simplify_both_sides(shrinker)?;
            calls::simplify_calls(shrinker)?;
            sentences::shrink_sentences(shrinker, cuts)?;
            sentences::shrink_sentences(shrinker, reductions)?;
            values::replace_values(shrinker)?;
            values::remove_elements(shrinker)?;
            values::simplify_together(shrinker)?;
            values::simplify_scalars(shrinker)?;
            if shrinker.complexity == before {
                values::simplify_two_at_once(shrinker)?;
            }
        }
        let (calls, has_patience) = (shrinker.best.total_calls(), shrinker.oracle.has_patience());
        tracing::trace!(calls, has_patience, "a round of shrinking has ended");
        if shrinker.complexity == before {
            pairs::narrow_gaps(shrinker)?;
            return Ok(std::mem::take(&mut shrinker.best));
        }
    }
}

/// A quick shrink for corpus entries. It only leaves things out: calls, or else the elements of a
/// lone call's strings and arrays, and subtrees. A pair of call sequences is also flattened.
pub fn trim(table: &CallTable, input: Input, oracle: &mut impl Oracle) -> Result<Input> {
    let shrinker = &mut Shrinker::new(table, input, oracle);
    pairs::shorten_both_sides(shrinker)?;
    if table.is_chained {
        calls::drop_calls(shrinker)?;
        calls::repeat_less(shrinker)?;
        pairs::flatten_both_sides(shrinker)?;
    } else {
        values::remove_elements(shrinker)?;
    }
    sentences::shrink_sentences(shrinker, cuts)?;
    Ok(std::mem::take(&mut shrinker.best))
}

/// Holds the simplest input so far.
struct Shrinker<'a> {
    table: &'a CallTable,
    best: Input,
    complexity: Complexity,
    oracle: &'a mut dyn Oracle,
}

impl<'a> Shrinker<'a> {
    fn new(table: &'a CallTable, input: Input, oracle: &'a mut dyn Oracle) -> Self {
        Self { table, complexity: complexity(table, &input), best: input, oracle }
    }

    /// Takes the first candidate that is simpler and still fails. Tells whether there was one.
    fn try_all(&mut self, mut candidates: impl Iterator<Item = Input>) -> Result<bool> {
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
            } else if let Some(found) = self.first_accepted(&group)? {
                self.adopt(found);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn first_accepted(&mut self, group: &[Input]) -> Result<Option<Input>> {
        let found = self.oracle.first_accepted(group)?;
        let mut granted = self.oracle.take_granted();
        granted.retain(|candidate| complexity(self.table, candidate) < self.complexity);
        if found.is_some() || granted.is_empty() {
            return Ok(found);
        }
        self.oracle.first_accepted(&granted)
    }

    fn adopt(&mut self, found: Input) {
        self.complexity = complexity(self.table, &found);
        self.best = found;
    }
}

/// A copy of the input, after `edit` has seen each value with its position and depth.
fn edit_values(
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

/// A copy of the input with each scalar mapped. `edit` also gets its index among the scalars.
fn edit_scalars(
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
