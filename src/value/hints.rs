//! Uses what an input's run compared: where one operand came from the input, the other is put in.

use super::generate::Generator;
use super::menu::Menu;
use super::model::{Input, Value};
use super::scalar::{from_float, from_integer, neighbour, to_float};
use super::walk;
use crate::java::Primitive;

/// How many of an input's own values are kept for copying to its other places.
const MOST_PEERS: usize = 48;

/// The pairs of operands that a run compared.
#[derive(Clone, Debug, Default)]
pub struct Comparisons {
    pub integers: Vec<(i64, i64)>,
    pub floats: Vec<(f64, f64)>,
    pub strings: Vec<(Vec<u16>, Vec<u16>)>,
}

/// What guides the mutation of one input.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub(super) compared: Comparisons,
    /// Its own integers and lengths.
    pub(super) integers: Vec<i64>,
    pub(super) floats: Vec<f64>,
    pub(super) has_sequences: bool,
    /// Whether two of its places may be able to share one value.
    pub(super) has_sharable: bool,
}

impl Hints {
    pub fn new(menu: &Menu, input: &Input, mut compared: Comparisons) -> Self {
        compared.integers.sort_unstable();
        compared.integers.dedup();
        let mut hints = Self { compared, ..Self::default() };
        let mut input = input.clone();
        let mut sharable = 0;
        walk::values(menu, &mut input, |schema, value, _| {
            sharable +=
                usize::from(schema.place.is_some_and(|place| menu.places[place].holder.is_some()));
            hints.integers.extend(value.length().map(|length| length as i64));
        });
        hints.has_sharable = sharable > 1;
        hints.has_sequences = !hints.integers.is_empty();
        hints.integers.truncate(MOST_PEERS / 4);
        walk::scalars(menu, &mut input, |primitive, &mut scalar| match primitive {
            Primitive::Boolean => {}
            Primitive::Float | Primitive::Double => hints.floats.push(to_float(scalar)),
            _ => hints.integers.push(scalar),
        });
        thin_out(&mut hints.integers);
        thin_out(&mut hints.floats);
        hints
    }
}

/// Keeps both ends, which hold the lengths and the operands after a long array.
fn thin_out<T>(peers: &mut Vec<T>) {
    if peers.len() > MOST_PEERS {
        peers.drain(MOST_PEERS / 2..peers.len() - MOST_PEERS / 2);
        peers.shrink_to_fit();
    }
}

impl Generator<'_> {
    /// Tells whether there was a hint to follow.
    pub(super) fn follow_hint(&mut self, input: &mut Input, hints: &Hints) -> bool {
        let Comparisons { integers, floats, strings } = &hints.compared;
        let chosen = self.below(integers.len() + floats.len() + 4 * strings.len());
        if let Some(&pair) = integers.get(chosen) {
            let (found, wanted) = self.either_way(pair);
            self.follow_integers(input, found, wanted, hints);
        } else if let Some(&pair) = floats.get(chosen - integers.len()) {
            let (found, wanted) = self.either_way(pair);
            self.follow_floats(input, found, wanted);
        } else if let Some((first, second)) = self.pick(strings) {
            let (found, wanted) = self.either_way((first, second));
            self.follow_strings(input, found, wanted);
        } else {
            return false;
        }
        true
    }

    pub(super) fn either_way<T>(&mut self, (first, second): (T, T)) -> (T, T) {
        if self.rng.bool() { (first, second) } else { (second, first) }
    }

    fn follow_integers(&mut self, input: &mut Input, found: i64, wanted: i64, hints: &Hints) {
        let wanted = wanted.wrapping_add(self.wobble());
        let is_integer = |primitive: Primitive| primitive.range().is_some();
        if hints.has_sequences && self.one_in(2) && self.resize_from(input, found, wanted) {
            return;
        }
        if self.one_in(8) {
            // Moving all together keeps their order and their differences.
            let step = wanted.wrapping_sub(found);
            return walk::scalars(self.menu, input, |primitive, scalar| {
                if is_integer(primitive) {
                    *scalar = from_integer(scalar.wrapping_add(step), primitive);
                }
            });
        }
        // A byte may have been compared as unsigned.
        let holds_found = |primitive, scalar| {
            is_integer(primitive)
                && (scalar == found || (primitive == Primitive::Byte && scalar & 0xff == found))
        };
        if !self.one_in(4)
            && self.change_one(input, holds_found, |primitive, _| from_integer(wanted, primitive))
        {
            return;
        }
        // The operand was computed. If it was a multiple of a value plus something, this closes the gap.
        let factor = self.pick(&self.dictionary.integers).copied().filter(|_| self.one_in(4));
        let factor = factor.unwrap_or([1, 1, 1, 1, 2, 3, 4, 10][self.below(8)]);
        let step = wanted.wrapping_sub(found).checked_div(factor).unwrap_or(0);
        self.change_one(
            input,
            |primitive, _| is_integer(primitive),
            |primitive, scalar| from_integer(scalar.wrapping_add(step), primitive),
        );
    }

    /// Resizes sequences whose length was the operand.
    fn resize_from(&mut self, input: &mut Input, found: i64, wanted: i64) -> bool {
        let Some(wanted) =
            usize::try_from(wanted).ok().filter(|&wanted| wanted <= self.menu.max_len)
        else {
            return false;
        };
        let (all, mut any) = (self.one_in(3), false);
        // Growing rows while their number grows too must stay within what an input can hold.
        let mut room = self.menu.max_bytes();
        walk::values(self.menu, input, |schema, value, _| {
            if value.length().is_some_and(|length| length as i64 == found)
                && wanted <= room
                && (all || self.rng.bool())
            {
                self.resize(schema, value, wanted);
                room -= wanted;
                any = true;
            }
        });
        any
    }

    fn follow_floats(&mut self, input: &mut Input, found: f64, wanted: f64) {
        let side = self.wobble();
        let nudged = |value: f64, primitive: Primitive| match (primitive.is_floating(), side) {
            (true, 0) => from_float(value, primitive),
            (true, _) => from_float(neighbour(value, primitive, side > 0), primitive),
            (false, _) => from_integer((value as i64).wrapping_add(side), primitive),
        };
        let as_float = |primitive: Primitive, scalar| {
            if primitive.is_floating() { to_float(scalar) } else { scalar as f64 }
        };
        let holds_found =
            |primitive, scalar| as_float(primitive, scalar).to_bits() == found.to_bits();
        if !self.change_one(input, holds_found, |primitive, _| nudged(wanted, primitive)) {
            let scales = self.rng.bool();
            self.change_one(
                input,
                |primitive, _| primitive != Primitive::Boolean,
                |primitive, scalar| {
                    let value = as_float(primitive, scalar);
                    nudged(
                        if scales { value * wanted / found } else { value + wanted - found },
                        primitive,
                    )
                },
            );
        }
    }

    /// Changes one scalar, picked from those that qualify. Tells whether any did.
    fn change_one(
        &mut self,
        input: &mut Input,
        qualifies: impl Fn(Primitive, i64) -> bool,
        change: impl Fn(Primitive, i64) -> i64,
    ) -> bool {
        let mut count = 0;
        walk::scalars(self.menu, input, |primitive, scalar| {
            count += usize::from(qualifies(primitive, *scalar));
        });
        let (chosen, mut seen) = (self.below(count), 0);
        walk::scalars(self.menu, input, |primitive, scalar| {
            if seen <= chosen && qualifies(primitive, *scalar) {
                if seen == chosen {
                    *scalar = change(primitive, *scalar);
                }
                seen += 1;
            }
        });
        count > 0
    }

    fn follow_strings(&mut self, input: &mut Input, found: &[u16], wanted: &[u16]) {
        let widen = |units: &[u16]| units.iter().map(|&unit| i64::from(unit)).collect::<Vec<_>>();
        let (found, wanted, max_len) = (widen(found), widen(wanted), self.menu.max_len);
        walk::values(self.menu, input, |schema, value, _| {
            let (Some(Primitive::Char), Value::Scalars(text)) = (schema.primitive(), value) else {
                return;
            };
            let at = (0..=text.len()).rfind(|&at| text[at..].starts_with(&found));
            if let Some(at) = at.filter(|_| !self.one_in(3)) {
                // Kept beside the new text, the old one serves `contains`, `startsWith` and `endsWith`.
                let replaced = [
                    at..at + found.len(),
                    at..at + found.len(),
                    at..at,
                    at + found.len()..at + found.len(),
                ];
                text.splice(replaced[self.below(4)].clone(), wanted.iter().copied());
                text.truncate(max_len);
            }
        });
    }
}
