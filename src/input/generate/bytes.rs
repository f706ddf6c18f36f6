//! Makes a driver's bytes. Drivers mostly read them as numbers, so they are made of numbers too.

use super::Generator;
use crate::input::model::scalar::from_integer;
use crate::java::Primitive;
use crate::random::Draw;

/// Java's own order comes most often: `ByteBuffer` and `DataInput` are big-endian.
const FIELDS: [Field; 10] = [
    Field::big(Primitive::Int),
    Field::big(Primitive::Int),
    Field::big(Primitive::Int),
    Field::big(Primitive::Byte),
    Field::big(Primitive::Byte),
    Field::big(Primitive::Short),
    Field::big(Primitive::Long),
    Field::little(Primitive::Short),
    Field::little(Primitive::Int),
    Field::little(Primitive::Long),
];

/// How many bytes or numbers one step adds to an input, before any doubling.
pub const USUAL_GROWTH: usize = 8;

/// A way to hold an integer in bytes.
#[derive(Clone, Copy)]
pub struct Field {
    pub primitive: Primitive,
    is_big_endian: bool,
}

impl Field {
    const fn big(primitive: Primitive) -> Self {
        Self { primitive, is_big_endian: true }
    }

    const fn little(primitive: Primitive) -> Self {
        Self { primitive, is_big_endian: false }
    }

    pub fn size(self) -> usize {
        self.primitive.bytes()
    }

    /// Whether the field can hold a value, signed or unsigned.
    pub fn fits(self, value: i64) -> bool {
        self.size() == 8 || matches!(value >> (8 * self.size()), 0 | -1)
    }

    pub fn read(self, bytes: &[u8]) -> i64 {
        let shift_in = |value: i64, &byte: &u8| value << 8 | i64::from(byte);
        let bytes = bytes[..self.size()].iter();
        let unsigned = if self.is_big_endian {
            bytes.fold(0, shift_in)
        } else {
            bytes.rev().fold(0, shift_in)
        };
        from_integer(unsigned, self.primitive)
    }

    pub fn write(self, bytes: &mut [u8], value: i64) {
        let bytes = &mut bytes[..self.size()];
        bytes.copy_from_slice(&value.to_le_bytes()[..self.size()]);
        if self.is_big_endian {
            bytes.reverse();
        }
    }
}

/// A row of numbers of one width.
pub fn fresh_bytes(generator: &mut Generator<'_>) -> Vec<u8> {
    let (field, mut bytes) = (random_field(generator), Vec::new());
    let doublings = generator.rng.doublings();
    let count = 1 + generator.rng.below(generator.reach.min(USUAL_GROWTH << doublings) + 1);
    append_numbers(generator, &mut bytes, field, count);
    bytes.truncate(generator.table.max_len);
    bytes
}

pub fn random_field(generator: &mut Generator<'_>) -> Field {
    generator.plan.one_of(&FIELDS)
}

/// Appends numbers that are all zero, count up, are digits, or are anything.
pub fn append_numbers(
    generator: &mut Generator<'_>,
    bytes: &mut Vec<u8>,
    field: Field,
    count: usize,
) {
    let style = generator.rng.below(4);
    for index in 0..count {
        let value = match style {
            0 => 0,
            1 => index as i64 + 1,
            2 => generator.rng.below(10) as i64,
            _ => generator.scalar(field.primitive),
        };
        let at = bytes.len();
        bytes.resize(at + field.size(), 0);
        field.write(&mut bytes[at..], value);
    }
}
