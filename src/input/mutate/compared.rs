//! Follows hints: where one operand of a comparison came from the input, puts the other one in.

use super::expected::meet_expectation;
use super::hints::{Comparisons, Hint, Hints, Pair};
use crate::input::generate::Generator;
use crate::input::model::scalar::{from_float, from_integer, neighbour, to_float};
use crate::input::model::{Input, Value, walk};
use crate::java::Primitive;
use crate::random::Draw;

/// A compared string or array is this many times as likely to be followed as a pair of numbers.
const SEQUENCE_WEIGHT: usize = 4;

/// One hint in this many is a comparison whose operands have never been equal.
const UNEQUAL_ODDS: usize = 3;

/// One hint in this many is a key of a collection or a text of a language, where the run has any.
const LOOKUP_ODDS: usize = 4;

/// A compared integer is tried in turn, each with its odds: as a length, as parsed digits, by
/// moving all integers, and as a computed value though the input holds it.
const AS_LENGTH_ODDS: usize = 2;
const AS_DIGITS_ODDS: usize = 6;
const SHIFT_ALL_ODDS: usize = 8;
const AS_COMPUTED_ODDS: usize = 4;

/// What a computed operand is guessed to have multiplied a value by: one time in
/// `CONSTANT_FACTOR_ODDS` a constant of the program's, and else one of these.
const FACTORS: [i64; 8] = [1, 1, 1, 1, 2, 3, 4, 10];
const CONSTANT_FACTOR_ODDS: usize = 4;

/// One resize in this many takes all sequences of the compared length, and not a random half.
const RESIZE_ALL_ODDS: usize = 3;

/// One string or array in this many is spared though it holds the compared text, so that two equal
/// ones can come to differ.
const SPARED_ODDS: usize = 3;

/// Tells whether there was a hint to follow.
pub fn follow_hint(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) -> bool {
    if prefers_expectation(generator, hints) && meet_expectation(generator, input, hints) {
        return true;
    }
    match choose_hint(generator, hints) {
        Some(Hint::Numbers(Pair::Integers(found, wanted))) => {
            follow_integers(generator, input, found, wanted, hints);
        }
        Some(Hint::Numbers(Pair::Floats(found, wanted))) => {
            follow_floats(generator, input, found, wanted);
        }
        Some(Hint::Strings(found, wanted) | Hint::Arrays(found, wanted)) => {
            follow_sequences(generator, input, found, wanted);
        }
        None => return false,
    }
    true
}

/// Whether the next hint is to be one of the run's expectations.
pub fn prefers_expectation(generator: &mut Generator<'_>, hints: &Hints) -> bool {
    !hints.compared.expectations.is_empty() && generator.rng.one_in(LOOKUP_ODDS)
}

/// A random comparison, in a random direction. The first value is looked for in the input, and the
/// second is put in its place.
pub fn choose_hint<'h>(generator: &mut Generator<'_>, hints: &'h Hints) -> Option<Hint<'h>> {
    let Comparisons { integers, floats, strings, arrays, unequal, lookups, .. } = &hints.compared;
    let sequences = strings.len() + arrays.len();
    let has_others = integers.len() + floats.len() + sequences > 0;
    if !lookups.is_empty() && (!has_others || generator.rng.one_in(LOOKUP_ODDS)) {
        let (found, keys) = generator.rng.pick(lookups)?;
        return Some(Hint::Numbers(Pair::Integers(*found, *generator.rng.pick(keys)?)));
    }
    let chosen = generator.rng.below(integers.len() + floats.len() + SEQUENCE_WEIGHT * sequences);
    let hint = if let Some(gap) =
        generator.rng.pick(unequal).filter(|_| generator.rng.one_in(UNEQUAL_ODDS))
    {
        Hint::Numbers(gap.operands)
    } else if let Some(&(a, b)) = integers.get(chosen) {
        Hint::Numbers(Pair::Integers(a, b))
    } else if let Some(&(a, b)) = floats.get(chosen - integers.len()) {
        Hint::Numbers(Pair::Floats(a, b))
    } else {
        let chosen = generator.rng.below(sequences);
        match strings.get(chosen) {
            Some((a, b)) => Hint::Strings(a, b),
            None => arrays.get(chosen - strings.len()).map(|(a, b)| Hint::Arrays(a, b))?,
        }
    };
    Some(match hint {
        _ if generator.rng.bool() => hint,
        Hint::Numbers(Pair::Integers(a, b)) => Hint::Numbers(Pair::Integers(b, a)),
        Hint::Numbers(Pair::Floats(a, b)) => Hint::Numbers(Pair::Floats(b, a)),
        Hint::Strings(a, b) => Hint::Strings(b, a),
        Hint::Arrays(a, b) => Hint::Arrays(b, a),
    })
}

fn follow_integers(
    generator: &mut Generator<'_>,
    input: &mut Input,
    found: i64,
    wanted: i64,
    hints: &Hints,
) {
    let wanted = wanted.wrapping_add(generator.rng.wobble());
    let is_integer = |primitive: Primitive| primitive.range().is_some();
    if hints.has_sequences
        && generator.rng.one_in(AS_LENGTH_ODDS)
        && resize_from(generator, input, found, wanted)
    {
        return;
    }
    if hints.has_sequences && generator.rng.one_in(AS_DIGITS_ODDS) {
        // The operand may have been parsed from decimal digits, held as characters or as numbers.
        let zero = if generator.rng.bool() { b'0' } else { 0 };
        let [found, wanted] = [found, wanted].map(|number| {
            let digit = |unit: u8| if unit == b'-' { unit } else { unit - b'0' + zero };
            number.to_string().bytes().map(|unit| i64::from(digit(unit))).collect::<Vec<_>>()
        });
        return follow_sequences(generator, input, &found, &wanted);
    }
    if generator.rng.one_in(SHIFT_ALL_ODDS) {
        // Moving all integers together keeps their order and their differences.
        let step = wanted.wrapping_sub(found);
        return walk::scalars(generator.table, input, |primitive, scalar| {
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
    if !generator.rng.one_in(AS_COMPUTED_ODDS)
        && change_one(generator, input, holds_found, |primitive, _| from_integer(wanted, primitive))
    {
        return;
    }
    // The operand was computed. If it was `factor * value + something`, this step closes the gap.
    let rng = &mut *generator.rng;
    let constant =
        rng.pick(&generator.dictionary.integers).filter(|_| rng.one_in(CONSTANT_FACTOR_ODDS));
    let factor = constant.copied().unwrap_or(rng.one_of(&FACTORS));
    let step = wanted.wrapping_sub(found).checked_div(factor).unwrap_or(0);
    change_one(
        generator,
        input,
        |primitive, _| is_integer(primitive),
        |primitive, scalar| from_integer(scalar.wrapping_add(step), primitive),
    );
}

/// Resizes strings and arrays whose length was the compared operand. Tells whether there were any.
fn resize_from(generator: &mut Generator<'_>, input: &mut Input, found: i64, wanted: i64) -> bool {
    let Some(wanted) =
        usize::try_from(wanted).ok().filter(|&wanted| wanted <= generator.table.max_len)
    else {
        return false;
    };
    let (all, mut any) = (generator.rng.one_in(RESIZE_ALL_ODDS), false);
    // Growing rows while their number grows too must stay within what an input can hold.
    let mut room = generator.table.max_bytes();
    walk::values(generator.table, input, |schema, value, _| {
        if value.length().is_some_and(|length| length as i64 == found)
            && wanted <= room
            && (all || generator.rng.bool())
        {
            generator.resize(schema, value, wanted);
            room -= wanted;
            any = true;
        }
    });
    any
}

fn follow_floats(generator: &mut Generator<'_>, input: &mut Input, found: f64, wanted: f64) {
    let side = generator.rng.wobble();
    let nudged = |value: f64, primitive: Primitive| match (primitive.is_floating(), side) {
        (true, 0) => from_float(value, primitive),
        (true, _) => from_float(neighbour(value, primitive, side > 0), primitive),
        (false, _) => from_integer((value as i64).wrapping_add(side), primitive),
    };
    let as_float = |primitive: Primitive, scalar| {
        if primitive.is_floating() { to_float(scalar) } else { scalar as f64 }
    };
    let holds_found = |primitive, scalar| as_float(primitive, scalar).to_bits() == found.to_bits();
    if !change_one(generator, input, holds_found, |primitive, _| nudged(wanted, primitive)) {
        let scales = generator.rng.bool();
        change_one(
            generator,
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
    generator: &mut Generator<'_>,
    input: &mut Input,
    qualifies: impl Fn(Primitive, i64) -> bool,
    change: impl Fn(Primitive, i64) -> i64,
) -> bool {
    let mut count = 0;
    walk::scalars(generator.table, input, |primitive, scalar| {
        count += usize::from(qualifies(primitive, *scalar));
    });
    let (chosen, mut seen) = (generator.rng.below(count), 0);
    walk::scalars(generator.table, input, |primitive, scalar| {
        if seen <= chosen && qualifies(primitive, *scalar) {
            if seen == chosen {
                *scalar = change(primitive, *scalar);
            }
            seen += 1;
        }
    });
    count > 0
}

/// Puts `wanted` at the last occurrence of `found` in strings and arrays.
fn follow_sequences(
    generator: &mut Generator<'_>,
    input: &mut Input,
    found: &[i64],
    wanted: &[i64],
) {
    let max_len = generator.table.max_len;
    walk::values(generator.table, input, |schema, value, _| {
        let range = schema.primitive().and_then(Primitive::range);
        let (Some((least, most)), Value::Scalars(text)) = (range, value) else { return };
        if !wanted.iter().all(|element| (least..=most).contains(element)) {
            return;
        }
        let at = (0..=text.len()).rfind(|&at| text[at..].starts_with(found));
        if let Some(at) = at.filter(|_| !generator.rng.one_in(SPARED_ODDS)) {
            // Kept beside the new text, the old one serves `contains`, `startsWith` and `endsWith`.
            let replaced = [
                at..at + found.len(),
                at..at + found.len(),
                at..at,
                at + found.len()..at + found.len(),
            ];
            text.splice(replaced[generator.rng.below(4)].clone(), wanted.iter().copied());
            text.truncate(max_len);
        }
    });
}
