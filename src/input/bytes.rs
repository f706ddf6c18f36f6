//! Makes and changes a driver's bytes. Drivers mostly read them as numbers, so some changes do too.

use super::generate::Generator;
use super::havoc;
use super::hints::{Hint, Hints, Pair};
use super::scalar::from_integer;
use crate::java::Primitive;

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

const USUAL_GROWTH: usize = 8;

/// A way to hold an integer in bytes.
#[derive(Clone, Copy)]
struct Field {
    primitive: Primitive,
    is_big_endian: bool,
}

impl Field {
    const fn big(primitive: Primitive) -> Self {
        Self { primitive, is_big_endian: true }
    }

    const fn little(primitive: Primitive) -> Self {
        Self { primitive, is_big_endian: false }
    }

    fn size(self) -> usize {
        self.primitive.bytes()
    }

    /// Whether it can hold a value, signed or unsigned.
    fn fits(self, value: i64) -> bool {
        self.size() == 8 || matches!(value >> (8 * self.size()), 0 | -1)
    }

    fn read(self, bytes: &[u8]) -> i64 {
        let shift_in = |value: i64, &byte: &u8| value << 8 | i64::from(byte);
        let bytes = bytes[..self.size()].iter();
        let unsigned = if self.is_big_endian {
            bytes.fold(0, shift_in)
        } else {
            bytes.rev().fold(0, shift_in)
        };
        from_integer(unsigned, self.primitive)
    }

    fn write(self, bytes: &mut [u8], value: i64) {
        let bytes = &mut bytes[..self.size()];
        bytes.copy_from_slice(&value.to_le_bytes()[..self.size()]);
        if self.is_big_endian {
            bytes.reverse();
        }
    }
}

impl Generator<'_> {
    /// A row of numbers of one width.
    pub fn fresh_bytes(&mut self) -> Vec<u8> {
        let (field, mut bytes) = (self.field(), Vec::new());
        let doublings = self.rng.u32(..).trailing_zeros().min(20);
        let count = 1 + self.below(self.reach.min(USUAL_GROWTH << doublings) + 1);
        self.append_numbers(&mut bytes, field, count);
        bytes.truncate(self.table.max_len);
        bytes
    }

    /// The mate is another input to take pieces from.
    pub fn mutate_bytes(&mut self, bytes: &mut Vec<u8>, hints: &Hints, mate: &[u8]) {
        // Long inputs are slow, so each doubling of the growth is half as likely.
        let doublings = self.rng.u32(..).trailing_zeros().min(20);
        let longest = (bytes.len() + (USUAL_GROWTH << doublings)).min(self.table.max_len);
        for _ in 0..[1, 1, 1, 1, 2, 2, 3, 6][self.kind(8)] {
            match self.kind(16) {
                0..=3 if self.follow_hint_in_bytes(bytes, hints) => {}
                0..=5 if !bytes.is_empty() => self.change_number(bytes, hints),
                0..=6 => {
                    let field = self.field();
                    let room = longest.saturating_sub(bytes.len()) / field.size();
                    let most = if self.one_in(4) { room } else { 2 };
                    let count = 1 + self.below(most);
                    self.append_numbers(bytes, field, count);
                }
                7 | 8 => self.insert_word(bytes),
                9..=11 if !mate.is_empty() => self.splice(bytes, mate, longest),
                _ => havoc::mutate(bytes, longest.max(bytes.len()), self.rng.u64(..)),
            }
            bytes.truncate(self.table.max_len);
        }
    }

    /// Puts in a piece of the mate: between two bytes, over some, or in place of the rest.
    fn splice(&mut self, bytes: &mut Vec<u8>, mate: &[u8], longest: usize) {
        let (at, from) = (self.below(bytes.len() + 1), self.below(mate.len()));
        let piece = &mate[from..=from + self.below(mate.len() - from)];
        let (replaced, piece) = match self.kind(6) {
            0 => (at..bytes.len(), &mate[from..]),
            1 => (at..at, mate),
            2 => (at..(at + piece.len()).min(bytes.len()), piece),
            // In a binary format, a field has one offset in all inputs.
            3 => (from.min(bytes.len())..(from + piece.len()).min(bytes.len()), piece),
            _ => (at..at, piece),
        };
        let room = longest.saturating_sub(bytes.len()) + replaced.len();
        bytes.splice(replaced, piece.iter().copied().take(room));
    }

    fn field(&mut self) -> Field {
        FIELDS[self.kind(FIELDS.len())]
    }

    /// Mostly aligned. None if the bytes are too few.
    fn place(&mut self, bytes: &[u8], field: Field) -> Option<usize> {
        let at = self.below(bytes.len().checked_sub(field.size())? + 1);
        Some(if self.one_in(4) { at } else { at - at % field.size() })
    }

    fn append_numbers(&mut self, bytes: &mut Vec<u8>, field: Field, count: usize) {
        let style = self.below(4);
        for index in 0..count {
            let value = match style {
                0 => 0,
                1 => index as i64 + 1,
                2 => self.below(10) as i64,
                _ => self.scalar(field.primitive),
            };
            let at = bytes.len();
            bytes.resize(at + field.size(), 0);
            field.write(&mut bytes[at..], value);
        }
    }

    fn change_number(&mut self, bytes: &mut [u8], hints: &Hints) {
        let field = self.field();
        if let Some(at) = self.place(bytes, field) {
            let changed = self.changed_scalar(field.read(&bytes[at..]), field.primitive, hints);
            field.write(&mut bytes[at..], changed);
        }
    }

    fn insert_word(&mut self, bytes: &mut Vec<u8>) {
        let word: Vec<_> = self.word().into_iter().map(|unit| unit as u8).collect();
        let at = self.below(bytes.len() + 1);
        let replaced = if self.rng.bool() { at } else { (at + word.len()).min(bytes.len()) };
        bytes.splice(at..replaced, word);
    }

    /// Tells whether there was a hint to follow.
    fn follow_hint_in_bytes(&mut self, bytes: &mut Vec<u8>, hints: &Hints) -> bool {
        match self.hint(hints) {
            Some(Hint::Numbers(Pair::Integers(found, wanted))) => {
                let wanted = wanted.wrapping_add(self.wobble());
                self.follow_integers_in_bytes(bytes, found, wanted);
            }
            Some(Hint::Numbers(Pair::Floats(found, wanted))) => {
                let narrow = |value: f64| (value as f32).to_be_bytes();
                let _ = self.replace(bytes, &found.to_be_bytes(), &wanted.to_be_bytes())
                    || self.replace(bytes, &narrow(found), &narrow(wanted));
            }
            Some(Hint::Strings(found, wanted)) => {
                let [found, wanted] = [found, wanted].map(|units| {
                    String::from_utf16_lossy(
                        &units.iter().map(|&unit| unit as u16).collect::<Vec<_>>(),
                    )
                });
                self.replace(bytes, found.as_bytes(), wanted.as_bytes());
            }
            Some(Hint::Arrays(found, wanted)) => {
                let [found, wanted] = [found, wanted]
                    .map(|all| all.iter().map(|&each| each as u8).collect::<Vec<_>>());
                self.replace(bytes, &found, &wanted);
            }
            None => return false,
        }
        true
    }

    fn follow_integers_in_bytes(&mut self, bytes: &mut Vec<u8>, found: i64, wanted: i64) {
        let field = self.field();
        if found == bytes.len() as i64
            && (0..=self.table.max_len as i64).contains(&wanted)
            && self.rng.bool()
        {
            return bytes.resize(wanted as usize, 0);
        }
        let (mut old, mut new) = ([0; 8], [0; 8]);
        field.write(&mut old, found);
        field.write(&mut new, wanted);
        let is_replaced = if self.one_in(12) {
            self.replace(bytes, found.to_string().as_bytes(), wanted.to_string().as_bytes())
        } else {
            field.fits(found)
                && field.fits(wanted)
                && self.replace(bytes, &old[..field.size()], &new[..field.size()])
        };
        // The operand was computed, perhaps as a remainder or a sum, which this may still move.
        if let Some(at) = self.place(bytes, field).filter(|_| !is_replaced) {
            let moved = field.read(&bytes[at..]).wrapping_add(wanted.wrapping_sub(found));
            field.write(&mut bytes[at..], moved);
        }
    }

    /// Replaces the first occurrence after a random place, going round. Tells whether there was one.
    fn replace(&mut self, bytes: &mut Vec<u8>, found: &[u8], wanted: &[u8]) -> bool {
        let start = self.below(bytes.len() + 1);
        let at = (start..=bytes.len()).chain(0..start).find(|&at| bytes[at..].starts_with(found));
        at.map(|at| drop(bytes.splice(at..at + found.len(), wanted.iter().copied()))).is_some()
    }
}
