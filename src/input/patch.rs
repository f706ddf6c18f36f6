//! The cheapest way to new inputs: copies of an encoded one, with a scalar overwritten. Each scalar
//! keeps to the range in which the precondition still holds.

use super::call_table::CallTable;
use super::codec;
use super::evaluate::Context;
use super::generate::Generator;
use super::hints::Hints;
use super::model::{Call, Input, Value};
use super::scalar::{from_integer, to_float};
use crate::java::Primitive;
use fastrand::Rng;

const MOST_SPOTS: usize = 32;

/// The instances of quantifiers that finding the ranges of one input may look at.
const FUEL: usize = 1 << 15;

/// A family changes one spot, so the processor predicts the program's branches too.
const MOST_SIBLINGS: usize = 32;

#[derive(Default)]
pub struct Template {
    pub bytes: Vec<u8>,
    spots: Vec<Spot>,
    /// What it took to make, in instances of quantifiers.
    pub turns_evaluated: usize,
}

#[derive(Clone, Copy)]
struct Spot {
    offset: usize,
    primitive: Primitive,
    value: i64,
    least: i64,
    most: i64,
}

/// The inputs that differ from a base in one place.
#[derive(Default)]
pub struct Family {
    pub base: Vec<u8>,
    pub offset: usize,
    pub size: usize,
    /// Each holds so many bytes, the lowest first.
    pub words: Vec<u64>,
}

impl Template {
    pub fn new(table: &CallTable, input: &Input, rng: &mut Rng) -> Self {
        let mut located = table.locate_scalars(input);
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
            if let Some(rules) = table.rules_of(&call).filter(|_| primitive.range().is_some()) {
                let operands = &table.callables[call.callable].operands;
                let mut admits = |value| {
                    scalar_at(&mut call, &path).map(|scalar| *scalar = value).is_some()
                        && rules.may_admit(operands, &call, &mut context)
                        && context.fuel > 0
                };
                (spot.least, spot.most) =
                    (farthest(value, least, &mut admits), farthest(value, most, &mut admits));
            }
            spots.extend((spot.least < spot.most).then_some(spot));
        }
        let mut bytes = Vec::new();
        table.encode(input, &mut bytes);
        Self { bytes, spots, turns_evaluated: FUEL - context.fuel }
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

/// How far a value can go toward an extreme, if what is admitted has no gaps.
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
    /// One less than the number of its values.
    fn span(self) -> u64 {
        self.most.abs_diff(self.least)
    }

    /// A value out of its range starts again at the other end.
    fn above_least(self, value: i64) -> u64 {
        let above = value.wrapping_sub(self.least) as u64;
        if above > self.span() { above % (self.span() + 1) } else { above }
    }

    fn word(self, value: i64) -> u64 {
        match self.primitive {
            Primitive::Float => (to_float(value) as f32).to_bits().into(),
            _ => self.least.wrapping_add_unsigned(self.above_least(value)) as u64,
        }
    }
}

impl Generator<'_> {
    /// Tells whether the template has anything to change.
    pub fn patch(&mut self, template: &Template, hints: &Hints, family: &mut Family) -> bool {
        let Some(&spot) = self.pick(&template.spots) else { return false };
        family.base.clone_from(&template.bytes);
        for _ in 0..[0, 0, 1, 1, 2, 4][self.below(6)] {
            let other = template.spots[self.below(template.spots.len())];
            let word = other.word(self.changed_scalar(other.value, other.primitive, hints));
            let size = other.primitive.bytes();
            family.base[other.offset..][..size].copy_from_slice(&word.to_le_bytes()[..size]);
        }
        (family.offset, family.size) = (spot.offset, spot.primitive.bytes());
        family.words.clear();
        let count = spot.span().saturating_add(1).min(MOST_SIBLINGS as u64) as i64;
        if spot.primitive.is_floating() {
            let changed = |_| spot.word(self.changed_scalar(spot.value, spot.primitive, hints));
            family.words.extend((0..count).map(changed));
            return true;
        }
        // A sweep repeats no value, and passes every residue and every near boundary.
        let centre = match self.below(8) {
            0 | 1 => spot.value,
            2 => self.rng.i64(spot.least..=spot.most),
            3 => [spot.least, spot.most][self.below(2)],
            _ => self.changed_scalar(spot.value, spot.primitive, hints),
        };
        let stride = match self.below(8) {
            _ if spot.span() < 2 * MOST_SIBLINGS as u64 => 1,
            0 => self.pick(&self.dictionary.integers).copied().unwrap_or(1),
            1 => 1 << self.below(8 * spot.primitive.bytes() - 5),
            2 | 3 => (self.rng.u64(..spot.span()) >> self.below(8 * spot.primitive.bytes())) as i64,
            _ => 1,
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
