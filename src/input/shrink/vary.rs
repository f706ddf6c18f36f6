//! Gives a shrunk input values that tell more apart, for a passing test. Shrinking leaves zeros,
//! ones and repeats, on which `a + b` agrees with `a - b`, and one variable with the next.

use super::{Oracle, edit_scalars};
use crate::input::model::scalar::{from_float, to_float};
use crate::input::model::{CallTable, Input, walk};
use crate::java::Primitive;
use anyhow::Result;

/// There is no 2, since `2 + 2 == 2 * 2` would hide a wrong operator.
const PRIMES: [i64; 16] = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59];
/// Each is about twice the one before, so that subtracting a smaller one leaves a positive number.
const LARGE_PRIMES: [i64; 6] = [223, 457, 937, 1879, 3761, 7523];

/// Only this many scalars are varied one by one, and this many bytes of a driver.
const MOST_VARIED: usize = 32;
const MOST_VARIED_BYTES: usize = 128;

/// A loop of at most this many turns becomes single calls.
const MOST_UNROLLED: usize = 4;

/// As the first byte of a floating number that was zero, this makes it two.
const EXPONENT_OF_TWO: i64 = 0x40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Small,
    /// Large primes where the oracle accepts them, and else small ones.
    Large,
}

/// Makes numbers distinct primes, wherever the oracle accepts that.
pub fn vary(
    table: &CallTable,
    mut input: Input,
    scale: Scale,
    oracle: &mut impl Oracle,
) -> Result<Input> {
    let mut take = |input: &mut Input, candidates: Vec<Input>| {
        if oracle.has_patience()
            && let Some(found) = oracle.first_accepted(&candidates)?
        {
            *input = found;
        }
        anyhow::Ok(())
    };
    let unrolled = unrolled(input.clone());
    take(&mut input, vec![unrolled])?;
    let large = if scale == Scale::Large { &LARGE_PRIMES[..] } else { &[] };
    let spread = [spread_out(table, &input, large), spread_out(table, &input, &PRIMES)].concat();
    take(&mut input, spread)?;
    for position in 0..MOST_VARIED {
        let candidates = alternatives(table, &input, position, large);
        take(&mut input, candidates)?;
    }
    Ok(input)
}

/// Each turn of a short loop becomes a call of its own, which can then get its own values.
fn unrolled(mut input: Input) -> Input {
    for index in (0..input.calls.len()).rev() {
        while (2..=MOST_UNROLLED).contains(&input.calls[index].times) {
            input.split_off_last_turn(index);
        }
    }
    input
}

/// Like [`vary`], for a driver, whose bytes mean nothing until it makes calls of them. `written`
/// gives the Java for those calls. A byte changes if that changes the Java, and lengthens it by one
/// character at most.
pub fn vary_bytes(
    table: &CallTable,
    mut input: Input,
    oracle: &mut impl Oracle,
    written: &mut dyn FnMut(&Input) -> Result<String>,
) -> Result<Input> {
    let (mut text, mut changed) = (written(&input)?, 0);
    let bytes = numbers(table, &input).into_iter().take(MOST_VARIED_BYTES).enumerate();
    for (position, _) in bytes.filter(|(_, byte)| matches!(byte, Some((_, 0 | 1)))) {
        let turn = changed % PRIMES.len();
        let mut candidates = Vec::new();
        for new in [PRIMES[turn], i64::from(b'a') + turn as i64, EXPONENT_OF_TWO] {
            let candidate = mapped(table, &input, |at, _| (at == position).then_some(new));
            let other = written(&candidate)?;
            if other != text && other.len() <= text.len() + 1 {
                candidates.push((other.len(), candidate));
            }
        }
        candidates.sort_by_key(|(length, _)| *length);
        let candidates: Vec<_> = candidates.into_iter().map(|(_, candidate)| candidate).collect();
        if !oracle.has_patience() {
            break;
        } else if let Some(found) = oracle.first_accepted(&candidates)? {
            (text, input, changed) = (written(&found)?, found, changed + 1);
        }
    }
    Ok(input)
}

/// Each scalar as [`number`] gives it, in the order of a walk.
fn numbers(table: &CallTable, input: &Input) -> Vec<Option<(bool, i64)>> {
    let mut numbers = Vec::new();
    walk::scalars(table, &mut input.clone(), |primitive, scalar| {
        numbers.push(number(primitive, *scalar));
    });
    numbers
}

/// Whether a scalar is a character, and its value. None unless it is a character or a whole number.
fn number(primitive: Primitive, scalar: i64) -> Option<(bool, i64)> {
    match primitive {
        Primitive::Boolean => None,
        Primitive::Float | Primitive::Double => {
            let value = to_float(scalar);
            (value.fract() == 0.0).then_some((false, value as i64))
        }
        _ => Some((primitive == Primitive::Char, scalar)),
    }
}

fn mapped(
    table: &CallTable,
    input: &Input,
    map: impl Fn(usize, (bool, i64)) -> Option<i64>,
) -> Input {
    edit_scalars(table, input, |index, primitive, scalar| {
        match number(primitive, scalar).and_then(|number| map(index, number)) {
            Some(new) if primitive.is_floating() => from_float(new as f64, primitive),
            new => new.unwrap_or(scalar),
        }
    })
}

/// Maps all small numbers to primes at once, keeping their order: with zero among them, and
/// without.
fn spread_out(table: &CallTable, input: &Input, primes: &[i64]) -> Vec<Input> {
    let all = numbers(table, input).into_iter().flatten();
    let sizes = all.filter(|&(is_char, _)| !is_char).map(|(_, value)| value.unsigned_abs());
    let mut small: Vec<_> = sizes.filter(|&size| size < PRIMES.len() as u64).collect();
    small.sort_unstable();
    small.dedup();
    if small.len() > primes.len() {
        return Vec::new();
    }
    let from = |least: u64| {
        mapped(table, input, |_, (is_char, value)| {
            let rank = small.binary_search(&value.unsigned_abs()).ok()?;
            let prime = if value < 0 { -primes[rank] } else { primes[rank] };
            (!is_char && value.unsigned_abs() >= least).then_some(prime)
        })
    };
    vec![from(0), from(1)]
}

/// Other values for one scalar, if it is 0, 1, -1 or a repeat: alone, and then with all that equal
/// it.
fn alternatives(table: &CallTable, input: &Input, position: usize, large: &[i64]) -> Vec<Input> {
    let numbers = numbers(table, input);
    let Some(&Some(own @ (is_char, value))) = numbers.get(position) else { return Vec::new() };
    let is_trivial = !is_char && value.unsigned_abs() <= 1;
    if !is_trivial && !numbers[..position].contains(&Some(own)) {
        return Vec::new();
    }
    let others: Vec<_> = if is_char {
        (b'a'..=b'z').map(i64::from).collect()
    } else {
        let sign = if value < 0 { -1 } else { 1 };
        // Largest first, since the first argument is often the one that is divided or subtracted from.
        large.iter().rev().chain(&PRIMES).chain(&[2]).map(|prime| sign * prime).collect()
    };
    let unused = || others.iter().filter(|&&other| !numbers.contains(&Some((is_char, other))));
    let alone = unused().map(|&new| mapped(table, input, |at, _| (at == position).then_some(new)));
    let together = unused()
        .filter(|_| is_trivial)
        .map(|&new| mapped(table, input, |_, number| (number == own).then_some(new)));
    alone.chain(together).collect()
}
