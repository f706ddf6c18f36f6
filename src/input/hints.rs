//! Uses what an input's run compared: where one operand came from the input, the other is put in.

use super::call_table::CallTable;
use super::generate::Generator;
use super::model::{Input, Value};
use super::scalar::{from_float, from_integer, neighbour, to_float};
use super::walk;
use crate::java::Primitive;
use crate::technique::Technique;

/// How many of an input's own values are kept for copying to its other places.
const MOST_PEERS: usize = 48;

/// A corpus has thousands of entries, and a parser's run as many comparisons.
const MOST_PAIRS: usize = 128;

/// The pairs of operands that a run compared.
#[derive(Clone, Debug, Default)]
pub struct Comparisons {
    pub integers: Vec<(i64, i64)>,
    pub floats: Vec<(f64, f64)>,
    /// Arrays of characters too.
    pub strings: Vec<(Vec<i64>, Vec<i64>)>,
    pub arrays: Vec<(Vec<i64>, Vec<i64>)>,
    /// For each comparison that is not known to be ever equal, its nearest operands.
    pub unequal: Vec<Gap>,
}

/// How far apart the operands of a comparison were.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// In code, the counter of equal operands. Negative in a specification.
    pub site: i32,
    /// 0 if they were equal.
    pub distance: u64,
    pub operands: Pair,
}

#[derive(Clone, Copy, Debug)]
pub enum Pair {
    Integers(i64, i64),
    Floats(f64, f64),
}

impl Comparisons {
    pub fn only(pair: Pair) -> Self {
        match pair {
            Pair::Integers(a, b) => Self { integers: vec![(a, b)], ..Self::default() },
            Pair::Floats(a, b) => Self { floats: vec![(a, b)], ..Self::default() },
        }
    }
}

/// A hint to follow.
#[derive(Clone, Copy)]
pub(super) enum Hint<'h> {
    Numbers(Pair),
    Strings(&'h [i64], &'h [i64]),
    Arrays(&'h [i64], &'h [i64]),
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
    pub fn new(table: &CallTable, input: &Input, mut compared: Comparisons) -> Self {
        if !Technique::Hints.is_on() {
            compared = Comparisons::default();
        }
        compared.integers.sort_unstable();
        compared.integers.dedup();
        compared.unequal.retain(|gap| gap.site >= 0);
        for pairs in [&mut compared.strings, &mut compared.arrays] {
            pairs.retain(|(first, second)| first != second);
            pairs.sort_unstable();
            pairs.dedup();
        }
        keep_some(&mut compared.integers);
        keep_some(&mut compared.floats);
        keep_some(&mut compared.unequal);
        let mut hints = Self { compared, ..Self::default() };
        let mut input = input.clone();
        let mut sharable = 0;
        walk::values(table, &mut input, |schema, value, _| {
            sharable +=
                usize::from(schema.place.is_some_and(|place| table.places[place].holder.is_some()));
            hints.integers.extend(value.length().map(|length| length as i64));
        });
        hints.has_sharable = sharable > 1;
        hints.has_sequences = !hints.integers.is_empty();
        hints.integers.truncate(MOST_PEERS / 4);
        walk::scalars(table, &mut input, |primitive, &mut scalar| match primitive {
            Primitive::Boolean => {}
            Primitive::Float | Primitive::Double => hints.floats.push(to_float(scalar)),
            _ => hints.integers.push(scalar),
        });
        thin_out(&mut hints.integers);
        thin_out(&mut hints.floats);
        hints
    }
}

/// Keeps an even sample.
fn keep_some<T>(pairs: &mut Vec<T>) {
    let (count, mut index) = (pairs.len(), 0);
    pairs.retain(|_| {
        index += 1;
        index * MOST_PAIRS % count < MOST_PAIRS
    });
    pairs.shrink_to_fit();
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
        match self.hint(hints) {
            Some(Hint::Numbers(Pair::Integers(found, wanted))) => {
                self.follow_integers(input, found, wanted, hints);
            }
            Some(Hint::Numbers(Pair::Floats(found, wanted))) => {
                self.follow_floats(input, found, wanted);
            }
            Some(Hint::Strings(found, wanted) | Hint::Arrays(found, wanted)) => {
                self.follow_sequences(input, found, wanted);
            }
            None => return false,
        }
        true
    }

    /// What may have come from the input is first, and what to put there second.
    pub(super) fn hint<'h>(&mut self, hints: &'h Hints) -> Option<Hint<'h>> {
        let Comparisons { integers, floats, strings, arrays, unequal } = &hints.compared;
        let sequences = strings.len() + arrays.len();
        let chosen = self.below(integers.len() + floats.len() + 4 * sequences);
        let hint = if let Some(gap) = self.pick(unequal).filter(|_| self.one_in(3)) {
            Hint::Numbers(gap.operands)
        } else if let Some(&(a, b)) = integers.get(chosen) {
            Hint::Numbers(Pair::Integers(a, b))
        } else if let Some(&(a, b)) = floats.get(chosen - integers.len()) {
            Hint::Numbers(Pair::Floats(a, b))
        } else {
            let chosen = self.below(sequences);
            match strings.get(chosen) {
                Some((a, b)) => Hint::Strings(a, b),
                None => arrays.get(chosen - strings.len()).map(|(a, b)| Hint::Arrays(a, b))?,
            }
        };
        Some(match hint {
            _ if self.rng.bool() => hint,
            Hint::Numbers(Pair::Integers(a, b)) => Hint::Numbers(Pair::Integers(b, a)),
            Hint::Numbers(Pair::Floats(a, b)) => Hint::Numbers(Pair::Floats(b, a)),
            Hint::Strings(a, b) => Hint::Strings(b, a),
            Hint::Arrays(a, b) => Hint::Arrays(b, a),
        })
    }

    fn follow_integers(&mut self, input: &mut Input, found: i64, wanted: i64, hints: &Hints) {
        let wanted = wanted.wrapping_add(self.wobble());
        let is_integer = |primitive: Primitive| primitive.range().is_some();
        if hints.has_sequences && self.one_in(2) && self.resize_from(input, found, wanted) {
            return;
        }
        if hints.has_sequences && self.one_in(6) {
            // The operand may have been read from decimal digits: characters, or numbers.
            let zero = if self.rng.bool() { b'0' } else { 0 };
            let [found, wanted] = [found, wanted].map(|number| {
                let digit = |unit: u8| if unit == b'-' { unit } else { unit - b'0' + zero };
                number.to_string().bytes().map(|unit| i64::from(digit(unit))).collect::<Vec<_>>()
            });
            return self.follow_sequences(input, &found, &wanted);
        }
        if self.one_in(8) {
            // Moving all together keeps their order and their differences.
            let step = wanted.wrapping_sub(found);
            return walk::scalars(self.table, input, |primitive, scalar| {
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
            usize::try_from(wanted).ok().filter(|&wanted| wanted <= self.table.max_len)
        else {
            return false;
        };
        let (all, mut any) = (self.one_in(3), false);
        // Growing rows while their number grows too must stay within what an input can hold.
        let mut room = self.table.max_bytes();
        walk::values(self.table, input, |schema, value, _| {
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
        walk::scalars(self.table, input, |primitive, scalar| {
            count += usize::from(qualifies(primitive, *scalar));
        });
        let (chosen, mut seen) = (self.below(count), 0);
        walk::scalars(self.table, input, |primitive, scalar| {
            if seen <= chosen && qualifies(primitive, *scalar) {
                if seen == chosen {
                    *scalar = change(primitive, *scalar);
                }
                seen += 1;
            }
        });
        count > 0
    }

    fn follow_sequences(&mut self, input: &mut Input, found: &[i64], wanted: &[i64]) {
        let max_len = self.table.max_len;
        walk::values(self.table, input, |schema, value, _| {
            let range = schema.primitive().and_then(Primitive::range);
            let (Some((least, most)), Value::Scalars(text)) = (range, value) else { return };
            if !wanted.iter().all(|element| (least..=most).contains(element)) {
                return;
            }
            let at = (0..=text.len()).rfind(|&at| text[at..].starts_with(found));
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
