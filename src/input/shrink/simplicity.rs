//! Which inputs and values are simpler than others.

use super::pairs::{make_same_calls, scalars_of};
use crate::input::model::scalar::{from_float, from_integer, to_float};
use crate::input::model::{CallTable, Input, Value, walk};
use crate::java::Primitive;

/// Orders inputs, the simplest first: by calls, then statements, then elements, then the ranks of
/// all values together, and then those of the earliest values. The sides of a pair are best made by
/// the same calls, and differ in few scalars.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    calls: usize,
    is_uneven: bool,
    statements: usize,
    elements: usize,
    differences: usize,
    total_rank: u128,
    ranks: Vec<u128>,
}

pub fn complexity(table: &CallTable, input: &Input) -> Complexity {
    if table.takes_any_bytes() {
        // As for big-endian numbers, an earlier byte outweighs all later ones.
        let ranks: Vec<_> = input.bytes().map(u128::from).collect();
        return Complexity {
            calls: 1,
            statements: 1,
            elements: ranks.len(),
            ranks,
            ..Complexity::default()
        };
    }
    let (mut elements, mut ranks) = (0, Vec::new());
    walk::values(table, &mut input.clone(), |schema, value, _| {
        // Null counts as an element, so that it stays only where it matters.
        elements += value.length().unwrap_or(usize::from(*value == Value::Null));
        match (schema.primitive(), &*value) {
            (Some(primitive), Value::Scalars(all)) => {
                ranks.extend(all.iter().map(|&scalar| rank(scalar, primitive)));
            }
            (primitive, Value::Scalar(scalar)) => {
                ranks.push(rank(*scalar, primitive.unwrap_or(Primitive::Int)));
            }
            (_, Value::Sentence(sentence)) => {
                elements += sentence.text.len();
                ranks.extend(sentence.text.iter().map(|&byte| rank(byte.into(), Primitive::Char)));
            }
            (_, Value::Made(recipe, _)) => ranks.push((*recipe).into()),
            _ => {}
        }
    });
    elements += input.calls.iter().filter(|call| call.counter.is_some()).count();
    let (calls, statements, total_rank) =
        (input.total_calls(), input.calls.len(), ranks.iter().sum());
    let whole =
        Complexity { calls, statements, elements, total_rank, ranks, ..Complexity::default() };
    let Some(sides) = input.sides() else { return whole };
    let [first, second] = sides.each_ref().map(|side| scalars_of(table, side));
    let unequal = first.iter().zip(&second).filter(|(one, other)| one != other).count();
    Complexity {
        calls: 2 * sides[0].total_calls().max(sides[1].total_calls()),
        is_uneven: !make_same_calls(&sides),
        differences: unequal + first.len().abs_diff(second.len()),
        ..whole
    }
}

/// Lower is simpler: `0, 1, -1, 2` for numbers, and `a` to `z` first among characters.
fn rank(scalar: i64, primitive: Primitive) -> u128 {
    let magnitude = u128::from(scalar.unsigned_abs());
    match primitive {
        Primitive::Char => match u8::try_from(scalar) {
            Ok(letter @ b'a'..=b'z') => (letter - b'a').into(),
            Ok(b' '..=b'~') => magnitude,
            _ => 128 + magnitude,
        },
        Primitive::Float | Primitive::Double => {
            let value = to_float(scalar);
            let text = if primitive == Primitive::Float {
                format!("{:e}", value.abs() as f32)
            } else {
                format!("{:e}", value.abs())
            };
            let digits = if value.is_finite() { text.find('e').unwrap_or(0) } else { 32 };
            // Whole numbers first; among fractions, the larger is the plainer.
            let size =
                if value != 0.0 && value.abs() < 1.0 { 1.0 / value.abs() } else { value.abs() };
            let class = 2 * digits as u128 + u128::from(value.fract() != 0.0);
            (class << 65) + 2 * u128::from(size.to_bits()) + u128::from(value.is_sign_negative())
        }
        _ => 2 * magnitude + u128::from(scalar < 0),
    }
}

/// The whole distance from zero, half of it, and so on down to one.
pub fn steps_toward_zero(value: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(value), |step| Some(step / 2)).take_while(|&step| step != 0)
}

/// Values to try in place of a scalar, the simplest first.
pub fn simpler_scalars(scalar: i64, primitive: Primitive) -> Vec<i64> {
    let mut simpler: Vec<i64> = if primitive.is_floating() {
        let value = to_float(scalar);
        let rounded = (0..17).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
        let plain = [
            0.0,
            1.0,
            -1.0,
            2.0,
            0.5,
            0.1,
            value.abs(),
            value.trunc(),
            value.ceil(),
            value / 10.0,
            value / 2.0,
            value * 10.0,
        ];
        let powers =
            [1e1, 1e2, 1e3, 1e6, 1e9, 1e18, 1e38, 1e308].map(|power: f64| power.copysign(value));
        plain
            .into_iter()
            .chain(powers)
            .chain(rounded)
            .map(|value| from_float(value, primitive))
            .collect()
    } else if primitive == Primitive::Char {
        b"abc 0A"
            .iter()
            .map(|&plain| plain.into())
            .chain(steps_toward_zero(scalar).map(|step| scalar - step))
            .collect()
    } else {
        // Remainders often matter, so some candidates keep the low digits or the low bits.
        let low_parts =
            [10, 100, 1000, 10_000, 16, 256, 4096, 65_536, 1 << 32].map(|modulus| scalar % modulus);
        let round_steps = (0..10)
            .flat_map(|power| [1, 2, 4].map(|factor| factor * 10_i64.pow(power) * scalar.signum()));
        let powers = (1..63).flat_map(|bit| [(1 << bit) - 1, 1 << bit]);
        let steps = steps_toward_zero(scalar)
            .chain(round_steps)
            .chain([3, 5, 6, 7].map(|step| step * scalar.signum()));
        let others = (-2..=16).chain([scalar.wrapping_neg()]).chain(low_parts).chain(powers);
        others
            .chain(steps.map(|step| scalar - step))
            .map(|value| from_integer(value, primitive))
            .collect()
    };
    let current = rank(scalar, primitive);
    simpler.retain(|&candidate| rank(candidate, primitive) < current);
    simpler.sort_by_key(|&candidate| rank(candidate, primitive));
    simpler.dedup();
    simpler
}
