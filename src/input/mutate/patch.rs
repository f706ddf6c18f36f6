//! Patching is the cheapest way to new inputs: it copies an encoded input and overwrites one
//! scalar. Each scalar stays within the range in which the precondition still holds.

use super::hints::Hints;
use super::values::mutate_scalar;
use crate::input::codec;
use crate::input::generate::Generator;
use crate::input::model::scalar::{from_integer, to_float};
use crate::input::model::{Call, CallTable, Input, Value};
use crate::input::precondition::evaluate::Context;
use crate::java::Primitive;
use crate::random::{Draw, Weighted};
use fastrand::Rng;

/// The most scalars of one input that are patched.
const MOST_SPOTS: usize = 32;

/// How many instances of quantifiers may be evaluated to find the ranges of one input.
const FUEL: usize = 1 << 15;

/// How many other scalars are changed in the base of a family.
const OTHER_CHANGES: [usize; 6] = [0, 0, 1, 1, 2, 4];

/// Where a sweep through an integer's range has its middle.
#[derive(Clone, Copy)]
enum Centre {
    Current,
    Anywhere,
    /// An end of the range.
    Limit,
    /// A mutation of the current value.
    Mutated,
}

const CENTRES: Weighted<Centre> = {
    use Centre::{Anywhere, Current, Limit, Mutated};
    Weighted::new(&[(Current, 2), (Anywhere, 1), (Limit, 1), (Mutated, 4)])
};

/// The distance between the values of a sweep.
#[derive(Clone, Copy)]
enum Stride {
    /// A constant of the program's.
    Constant,
    PowerOfTwo,
    AnyMagnitude,
    One,
}

const STRIDES: Weighted<Stride> = {
    use Stride::{AnyMagnitude, Constant, One, PowerOfTwo};
    Weighted::new(&[(Constant, 1), (PowerOfTwo, 1), (AnyMagnitude, 2), (One, 4)])
};

/// An encoded input, with the scalars in it that can be overwritten.
#[derive(Default)]
pub struct Template {
    bytes: Vec<u8>,
    spots: Vec<Spot>,
    /// The work of making it, in instances of quantifiers.
    pub turns_evaluated: usize,
}

/// A scalar in a template, with the range that the precondition allows it.
#[derive(Clone, Copy)]
struct Spot {
    offset: usize,
    primitive: Primitive,
    value: i64,
    least: i64,
    most: i64,
}

/// Encoded inputs that differ from `base` only in `size` bytes at `offset`.
#[derive(Default)]
pub struct Family {
    pub base: Vec<u8>,
    pub offset: usize,
    pub size: usize,
    /// The type of the scalar there. None until there is one.
    pub primitive: Option<Primitive>,
    /// Those bytes for each input, little-endian.
    pub words: Vec<u64>,
}

impl Family {
    /// Makes the bytes from `start` on stand so many times in a row.
    pub fn repeat(bytes: &mut Vec<u8>, start: usize, times: usize) {
        let end = start + times * (bytes.len() - start);
        // A few long copies take less time than many short ones.
        while let missing @ 1.. = end - bytes.len() {
            bytes.extend_from_within(start..bytes.len().min(start + missing));
        }
    }

    /// Gives each copy of the base its own word, and starts again if there are too few of those. A
    /// copy lies at `at` in each `stride` bytes.
    pub fn write_words(&self, copies: &mut [u8], stride: usize, at: usize) {
        let copies = copies.chunks_exact_mut(stride).zip(self.words.iter().cycle());
        let spots = copies.map(|(copy, &word)| (&mut copy[at + self.offset..], word));
        match self.size {
            1 => spots.for_each(overwrite::<1>),
            2 => spots.for_each(overwrite::<2>),
            4 => spots.for_each(overwrite::<4>),
            _ => spots.for_each(overwrite::<8>),
        }
    }
}

fn overwrite<const SIZE: usize>((bytes, word): (&mut [u8], u64)) {
    bytes[..SIZE].copy_from_slice(&word.to_le_bytes()[..SIZE]);
}

impl Template {
    pub fn new(table: &CallTable, input: &Input, rng: &mut Rng) -> Self {
        let mut located = codec::locate_scalars(table, input);
        if located.len() > MOST_SPOTS {
            rng.shuffle(&mut located);
        }
        let mut context = Context { fuel: FUEL, ..Context::default() };
        let mut spots = Vec::new();
        for codec::Located { call, path, offset, primitive } in located.into_iter().take(MOST_SPOTS)
        {
            let mut call = input.calls[call].clone();
            let Some(&mut value) = scalar_at(&mut call, &path) else { continue };
            let any = if primitive == Primitive::Boolean { (0, 1) } else { (i64::MIN, i64::MAX) };
            let (least, most) = primitive.range().unwrap_or(any);
            let mut spot = Spot { offset, primitive, value, least, most };
            let operands = &table.callables[call.callable].operands;
            // A call that its guards refuse is swept beyond them.
            let guards =
                table.guards_of(&call).filter(|it| it.may_admit(operands, &call, &mut context));
            let rules = [table.rules_of(&call), guards];
            if rules.iter().any(Option::is_some) && primitive.range().is_some() {
                let mut admits = |value| {
                    scalar_at(&mut call, &path).map(|scalar| *scalar = value).is_some()
                        && rules
                            .iter()
                            .flatten()
                            .all(|it| it.may_admit(operands, &call, &mut context))
                        && context.fuel > 0
                };
                (spot.least, spot.most) =
                    (farthest(value, least, &mut admits), farthest(value, most, &mut admits));
            }
            spots.extend((spot.least < spot.most).then_some(spot));
        }
        let mut bytes = Vec::new();
        table.codec().encode(input, &mut bytes);
        Self { bytes, spots, turns_evaluated: FUEL - context.fuel }
    }

    /// Writes the encoded input, with a few scalars changed or none.
    pub fn vary(&self, generator: &mut Generator<'_>, hints: &Hints, out: &mut Vec<u8>) {
        out.clone_from(&self.bytes);
        for _ in 0..generator.rng.one_of(&OTHER_CHANGES) {
            let Some(spot) = generator.rng.pick(&self.spots) else { return };
            let word = spot.word(mutate_scalar(generator, spot.value, spot.primitive, hints));
            let size = spot.primitive.bytes();
            out[spot.offset..][..size].copy_from_slice(&word.to_le_bytes()[..size]);
        }
    }

    /// Fills in a family of at most `most` inputs, which sweep one scalar. Tells whether the template
    /// has any to change.
    pub fn patch(
        &self,
        generator: &mut Generator<'_>,
        hints: &Hints,
        family: &mut Family,
        most: usize,
    ) -> bool {
        let Some(&spot) = generator.rng.pick(&self.spots) else { return false };
        self.vary(generator, hints, &mut family.base);
        (family.offset, family.size) = (spot.offset, spot.primitive.bytes());
        family.primitive = Some(spot.primitive);
        family.words.clear();
        let count = spot.span().saturating_add(1).min(most as u64) as i64;
        if spot.primitive.is_floating() {
            let changed =
                |_| spot.word(mutate_scalar(generator, spot.value, spot.primitive, hints));
            family.words.extend((0..count).map(changed));
            return true;
        }
        // A sweep repeats no value, and passes every residue and every near boundary.
        let centre = match generator.rng.weighted(&CENTRES) {
            Centre::Current => spot.value,
            Centre::Anywhere => generator.rng.i64(spot.least..=spot.most),
            Centre::Limit => generator.rng.one_of(&[spot.least, spot.most]),
            Centre::Mutated => mutate_scalar(generator, spot.value, spot.primitive, hints),
        };
        let (rng, bits) = (&mut *generator.rng, 8 * spot.primitive.bytes());
        let stride = match rng.weighted(&STRIDES) {
            _ if spot.span() < 2 * most as u64 => 1,
            Stride::Constant => rng.pick(&generator.dictionary.integers).copied().unwrap_or(1),
            // The whole sweep must still fit the type.
            Stride::PowerOfTwo => 1 << rng.below(bits - most.ilog2() as usize),
            Stride::AnyMagnitude => (rng.u64(..spot.span()) >> rng.below(bits)) as i64,
            Stride::One => 1,
        };
        let stride = from_integer(stride, spot.primitive).max(1);
        let (span, first) = (spot.span(), centre.wrapping_sub((count / 2).wrapping_mul(stride)));
        let (mut above, stride) = (spot.above_least(first), (stride as u64).min(span));
        family.words.extend((0..count).map(|_| {
            let word = spot.least.wrapping_add_unsigned(above) as u64;
            let room = span - above;
            above = if stride > room { stride - room - 1 } else { above + stride };
            word
        }));
        true
    }
}

fn scalar_at<'c>(call: &'c mut Call, path: &[usize]) -> Option<&'c mut i64> {
    let (&operand, mut inner) = path.split_first()?;
    let mut value = &mut call.operands[operand];
    loop {
        match (value, inner) {
            (Value::Scalar(scalar), []) => return Some(scalar),
            (Value::Scalars(scalars), &[index]) => return scalars.get_mut(index),
            (Value::Items(items), [index, rest @ ..]) => {
                (value, inner) = (&mut items[*index], rest);
            }
            _ => return None,
        }
    }
}

/// How far an admitted value can go toward an extreme, assuming that the admitted values have no
/// gaps.
fn farthest(mut admitted: i64, extreme: i64, admits: &mut impl FnMut(i64) -> bool) -> i64 {
    if admitted == extreme || admits(extreme) {
        return extreme;
    }
    let (mut refused, mut stride) = (extreme, 1_u64);
    while admitted.abs_diff(refused) > 1 {
        stride = stride.min(admitted.abs_diff(refused) / 2);
        let next = if extreme > admitted {
            admitted.saturating_add_unsigned(stride)
        } else {
            admitted.saturating_sub_unsigned(stride)
        };
        if admits(next) {
            (admitted, stride) = (next, stride.saturating_mul(16));
        } else {
            refused = next;
        }
    }
    admitted
}

impl Spot {
    /// One less than the number of values in the range.
    fn span(self) -> u64 {
        self.most.abs_diff(self.least)
    }

    /// A value's distance from the least. A value outside the range wraps around.
    fn above_least(self, value: i64) -> u64 {
        let above = value.wrapping_sub(self.least) as u64;
        if above > self.span() { above % (self.span() + 1) } else { above }
    }

    /// The encoded bytes of a value.
    fn word(self, value: i64) -> u64 {
        match self.primitive {
            Primitive::Float => (to_float(value) as f32).to_bits().into(),
            _ => self.least.wrapping_add_unsigned(self.above_least(value)) as u64,
        }
    }
}
