//! Random numbers and characters, drawn mostly from where programs change their behaviour.

use super::Generator;
use crate::input::model::scalar::{from_integer, neighbour};
use crate::java::Primitive;
use crate::random::{Draw, Weighted};

/// Where sizes, indices and narrower types change their behaviour. The squares of 46,341 and
/// 3,037,000,500 are the first to overflow an `int` and a `long`.
const NOTABLE_INTEGERS: [i64; 18] = [
    0,
    1,
    -1,
    2,
    10,
    100,
    127,
    -128,
    255,
    1000,
    32_767,
    -32_768,
    65_535,
    46_341,
    1 << 30,
    i32::MAX as i64,
    i32::MIN as i64,
    3_037_000_500,
];

const NOTABLE_FLOATS: [f64; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    0.1,
    1e-9,
    1e9,
    1e16,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN_POSITIVE,
];

/// Letters of both cases, digits, separators, and what trips up case mapping and encodings.
const NOTABLE_CHARACTERS: &[u16] = &[
    0x61, 0x61, 0x62, 0x7a, 0x41, 0x5a, 0x30, 0x31, 0x39, 0x20, 0x20, 0x2d, 0x2e, 0x2c, 0x2f, 0x0a,
    0x09, 0x00, 0xdf, 0xe9, 0x130, 0x660, 0xd83d, 0xde00, 0xffff,
];

#[derive(Clone, Copy)]
enum IntegerSource {
    /// From -3 to 16.
    Small,
    Notable,
    /// The ends of the type's range, and half of its maximum, whose double overflows.
    Extreme,
    /// A constant of the program's, or its neighbour.
    Constant,
    /// Every number of bits is as likely as any other.
    AnyMagnitude,
}

const INTEGERS: Weighted<IntegerSource> = {
    use IntegerSource::{AnyMagnitude, Constant, Extreme, Notable, Small};
    Weighted::new(&[(Small, 3), (Notable, 1), (Extreme, 1), (Constant, 2), (AnyMagnitude, 3)])
};

pub fn integer(generator: &mut Generator<'_>, primitive: Primitive) -> i64 {
    let Generator { rng, plan, dictionary, .. } = generator;
    let (least, most) = primitive.range().unwrap_or((i64::MIN, i64::MAX));
    match plan.weighted(&INTEGERS) {
        IntegerSource::Small => rng.below(20) as i64 - 3,
        IntegerSource::Notable => rng.one_of(&NOTABLE_INTEGERS) + rng.wobble(),
        IntegerSource::Extreme => {
            rng.one_of(&[least, least + 1, most - 1, most, most / 2, most / 2 + 1])
        }
        IntegerSource::Constant if !dictionary.integers.is_empty() => {
            rng.one_of(&dictionary.integers).wrapping_add(rng.wobble())
        }
        IntegerSource::Constant | IntegerSource::AnyMagnitude => {
            let bits = 1 + rng.below(8 * primitive.bytes() - 1);
            let magnitude = (rng.u64(..) >> (64 - bits)) as i64;
            if rng.one_in(4) { -magnitude } else { magnitude }
        }
    }
}

#[derive(Clone, Copy)]
enum CharacterSource {
    Notable,
    /// An integer constant of the program's, as a character literal is.
    Constant,
    /// A character of one of the program's strings.
    FromString,
    /// Now and then any UTF-16 code unit.
    Exotic,
    /// Printable ASCII. The other sources fall back on it.
    Printable,
}

const CHARACTERS: Weighted<CharacterSource> = {
    use CharacterSource::{Constant, Exotic, FromString, Notable, Printable};
    Weighted::new(&[(Notable, 4), (Constant, 2), (FromString, 1), (Exotic, 1), (Printable, 4)])
};

pub fn character(Generator { rng, plan, dictionary, .. }: &mut Generator<'_>) -> i64 {
    let known = match plan.weighted(&CHARACTERS) {
        CharacterSource::Notable => Some(rng.one_of(NOTABLE_CHARACTERS).into()),
        CharacterSource::Constant => rng.pick(&dictionary.integers).copied(),
        CharacterSource::FromString => {
            rng.pick(&dictionary.strings).and_then(|word| rng.pick(word)).map(|&unit| unit.into())
        }
        CharacterSource::Exotic => rng.one_in(4).then(|| rng.u16(..).into()),
        CharacterSource::Printable => None,
    };
    from_integer(known.unwrap_or_else(|| 0x20 + rng.below(0x5f) as i64), Primitive::Char)
}

#[derive(Clone, Copy)]
enum FloatSource {
    Notable,
    AnyBits,
    /// A constant of the program's, or the next value on either side.
    Constant,
    /// From 0 to 1.
    Fraction,
    /// Halves, tenths or hundredths.
    Decimal,
    /// Now and then a limit of `float`, where a `double` no longer narrows.
    FloatLimit,
    /// A whole number. The other sources fall back on it.
    Whole,
}

const FLOATS: Weighted<FloatSource> = {
    use FloatSource::{AnyBits, Constant, Decimal, FloatLimit, Fraction, Notable, Whole};
    Weighted::new(&[
        (Notable, 1),
        (AnyBits, 1),
        (Constant, 2),
        (Fraction, 1),
        (Decimal, 1),
        (FloatLimit, 1),
        (Whole, 1),
    ])
};

pub fn float(generator: &mut Generator<'_>, primitive: Primitive) -> f64 {
    let Generator { rng, plan, dictionary, .. } = generator;
    match plan.weighted(&FLOATS) {
        FloatSource::Notable => rng.one_of(&NOTABLE_FLOATS),
        FloatSource::AnyBits if primitive == Primitive::Float => f32::from_bits(rng.u32(..)).into(),
        FloatSource::AnyBits => f64::from_bits(rng.u64(..)),
        FloatSource::Constant if !dictionary.floats.is_empty() => {
            match (rng.one_of(&dictionary.floats), rng.wobble()) {
                (known, 0) => known,
                (known, side) => neighbour(known, primitive, side > 0),
            }
        }
        FloatSource::Fraction => rng.f64(),
        FloatSource::Decimal => {
            integer(generator, Primitive::Int) as f64 / generator.rng.one_of(&[2.0, 10.0, 100.0])
        }
        FloatSource::FloatLimit if rng.one_in(4) => {
            rng.one_of(&[f32::MAX, f32::MIN, f32::MIN_POSITIVE]).into()
        }
        FloatSource::Constant | FloatSource::FloatLimit | FloatSource::Whole => {
            integer(generator, Primitive::Long) as f64
        }
    }
}
