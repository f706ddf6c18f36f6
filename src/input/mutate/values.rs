//! Changes one value: a number, or whatever holds some.

use super::hints::Hints;
use super::sentences::mutate_sentence;
use super::sequences::{mutate_items, mutate_scalars};
use crate::input::generate::Generator;
use crate::input::model::scalar::{from_float, from_integer, neighbour, to_float};
use crate::input::model::{Kind, Schema, Value};
use crate::java::Primitive;
use crate::random::{Draw, Weighted};

/// One change in this many makes a value null, where it may be.
const NULL_ODDS: usize = 12;

/// One change in this many replaces a whole string or array, and a whole object of the JDK.
const NEW_SEQUENCE_ODDS: usize = 32;
const NEW_OBJECT_ODDS: usize = 12;

/// The most elements of such a new value.
const LONGEST_NEW: usize = 8;

/// One nearby value in this many is a wholly new one.
const UNRELATED_ODDS: usize = 3;

/// A changed or a new value. None if it would need the result of a call.
pub fn nearby_value(
    generator: &mut Generator<'_>,
    schema: &Schema,
    value: &Value,
) -> Option<Value> {
    let mut other = value.clone();
    if generator.rng.one_in(UNRELATED_ODDS) {
        other = generator.value(schema, generator.reach);
    } else {
        mutate_value(generator, schema, &mut other, &Hints::default());
    }
    Some(other).filter(|other| !other.uses_a_result())
}

pub fn mutate_value(
    generator: &mut Generator<'_>,
    schema: &Schema,
    value: &mut Value,
    hints: &Hints,
) {
    if schema.nullable && generator.rng.one_in(NULL_ODDS) {
        *value = Value::Null;
        return;
    }
    match (&schema.kind, schema.primitive(), &mut *value) {
        (_, Some(primitive), Value::Scalar(scalar)) => {
            *scalar = schema.clamp(mutate_scalar(generator, *scalar, primitive, hints));
        }
        (_, Some(primitive), Value::Scalars(scalars))
            if !generator.rng.one_in(NEW_SEQUENCE_ODDS) =>
        {
            mutate_scalars(generator, scalars, primitive, hints);
        }
        (_, _, Value::Sentence(sentence)) => {
            if let Some(grammar) = &schema.grammar {
                mutate_sentence(generator, grammar, sentence, hints);
            }
        }
        (Kind::Array(element), _, Value::Items(items))
            if !generator.rng.one_in(NEW_SEQUENCE_ODDS) =>
        {
            mutate_items(generator, items, element, hints);
        }
        (Kind::Object(recipes), _, Value::Made(recipe, parts))
            if !parts.is_empty() && !generator.rng.one_in(NEW_OBJECT_ODDS) =>
        {
            let part = generator.rng.below(parts.len());
            let schema = &recipes[usize::from(*recipe)].parts[part];
            mutate_value(generator, schema, &mut parts[part], hints);
        }
        _ => *value = generator.value(schema, generator.reach.min(LONGEST_NEW)),
    }
}

/// Gives a changed copy of a number, a character or a boolean.
pub fn mutate_scalar(
    generator: &mut Generator<'_>,
    scalar: i64,
    primitive: Primitive,
    hints: &Hints,
) -> i64 {
    if primitive == Primitive::Boolean {
        1 - scalar
    } else if primitive.is_floating() {
        generator.plan.weighted(&FLOAT_MUTATIONS).apply(
            generator,
            to_float(scalar),
            primitive,
            hints,
        )
    } else {
        generator.plan.weighted(&INTEGER_MUTATIONS).apply(generator, scalar, primitive, hints)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerMutation {
    StepByOne,
    /// By 2 to 16.
    SmallStep,
    /// By the value divided by a power of two, which finds its way across any range.
    ProportionalStep,
    StepByPowerOfTwo,
    FlipBitOrSign,
    /// Takes another integer or a length of the same input, or its neighbour.
    CopyOwn,
    /// Steps by a constant of the program's, or rounds to a multiple of one.
    UseConstant,
    Replace,
}

pub const INTEGER_MUTATIONS: Weighted<IntegerMutation> = Weighted::new(&[
    (IntegerMutation::StepByOne, 3),
    (IntegerMutation::SmallStep, 2),
    (IntegerMutation::ProportionalStep, 2),
    (IntegerMutation::StepByPowerOfTwo, 1),
    (IntegerMutation::FlipBitOrSign, 1),
    (IntegerMutation::CopyOwn, 2),
    (IntegerMutation::UseConstant, 1),
    (IntegerMutation::Replace, 4),
]);

impl IntegerMutation {
    #[inline]
    pub fn apply(
        self,
        generator: &mut Generator<'_>,
        value: i64,
        primitive: Primitive,
        hints: &Hints,
    ) -> i64 {
        let rng = &mut *generator.rng;
        let sign = if rng.bool() { 1 } else { -1 };
        let bit = 1_i64 << rng.below(8 * primitive.bytes());
        let stepped = |step: i64| value.wrapping_add(step.wrapping_mul(sign));
        let changed = match self {
            Self::StepByOne => stepped(1),
            Self::SmallStep => stepped(2 + rng.below(15) as i64),
            Self::ProportionalStep => stepped(value >> rng.below(12)),
            Self::StepByPowerOfTwo => stepped(bit),
            Self::FlipBitOrSign if rng.bool() => value ^ bit,
            Self::FlipBitOrSign => value.wrapping_neg(),
            Self::CopyOwn => match rng.pick(&hints.integers) {
                Some(own) => own.wrapping_add(rng.wobble()),
                None => value / 2,
            },
            Self::UseConstant => match rng.pick(&generator.dictionary.integers) {
                Some(&step) if rng.bool() => stepped(step),
                Some(&factor) => value.wrapping_sub(value.checked_rem(factor).unwrap_or(0)),
                None => value.wrapping_mul(2),
            },
            Self::Replace => generator.scalar(primitive),
        };
        from_integer(changed, primitive)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatMutation {
    StepByOne,
    /// To the next value that the type can hold.
    StepToNeighbour,
    /// By a fraction of the value, from all of it down to one part in some billions.
    ProportionalStep,
    /// By less than one.
    FractionalStep,
    /// Multiplies or divides by 2 or 10, or negates.
    Scale,
    Round,
    /// Takes another floating number of the same input.
    CopyOwn,
    Replace,
}

pub const FLOAT_MUTATIONS: Weighted<FloatMutation> = Weighted::new(&[
    (FloatMutation::StepByOne, 1),
    (FloatMutation::StepToNeighbour, 1),
    (FloatMutation::ProportionalStep, 2),
    (FloatMutation::FractionalStep, 1),
    (FloatMutation::Scale, 1),
    (FloatMutation::Round, 1),
    (FloatMutation::CopyOwn, 1),
    (FloatMutation::Replace, 4),
]);

impl FloatMutation {
    pub fn apply(
        self,
        generator: &mut Generator<'_>,
        value: f64,
        primitive: Primitive,
        hints: &Hints,
    ) -> i64 {
        let rng = &mut *generator.rng;
        let sign = if rng.bool() { 1.0 } else { -1.0 };
        let changed = match self {
            Self::StepByOne => value + sign,
            Self::StepToNeighbour => neighbour(value, primitive, sign > 0.0),
            Self::ProportionalStep => {
                value * (1.0 + sign * rng.f64() / f64::from(1_u32 << rng.below(32)))
            }
            Self::FractionalStep => value + sign * rng.f64(),
            Self::Scale => value * rng.one_of(&[2.0, 0.5, 10.0, 0.1, -1.0]),
            Self::Round => value.round(),
            Self::CopyOwn => rng.pick(&hints.floats).copied().unwrap_or(0.0),
            Self::Replace => return generator.scalar(primitive),
        };
        from_float(changed, primitive)
    }
}
