//! The one encoding of inputs, for batches and for files. `docs/output.md` describes it, and the
//! agent's `CallCursor` and `Decoder` read it. Its numbers reach them as
//! `jmlfuzz.generated.Encoding`.
//!
//! Invariant: any bytes decode to a well-formed input, and a well-formed input decodes from its own
//! encoding. Stored files hold the numbers here, so none may ever change.

mod decode;
mod encode;
mod jazzer;
#[cfg(test)]
mod tests;

pub use encode::{Located, end_of_operand, locate_scalars};

use super::driver::Driver;
use super::model::{CallTable, Input, Kind};
use crate::java::Primitive;

/// In the place of a signature: a value that several calls share.
const HELD_VALUE: u32 = 0;

/// In the place of a signature: how often the next call is made. A repetition of no times is a
/// *mark*.
const REPEAT: u32 = 1;

/// The mark before the set-up of a pair's second side. Any other mark stands before the two
/// compared calls, and names their clause.
const SECOND_SETUP: u32 = 0;

/// The byte that starts a reference.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(strum::EnumIter, strum::IntoStaticStr))]
#[cfg_attr(test, strum(serialize_all = "SCREAMING_SNAKE_CASE"))]
#[repr(u8)]
pub enum Tag {
    /// An array or an enum constant of the declared type.
    Value = 0,
    Null = 1,
    Result = 2,
    /// Only in a batch: bytes that the worker puts in a file, whose name becomes the argument.
    File = 3,
    /// Like `Value`, after the name of a class.
    Named = 4,
    /// An object of the JDK, from a maker and its parts.
    Made = 5,
    String = 6,
    /// A class literal, which is encoded like a named constant.
    Class = 7,
    Boolean = 8,
    Byte = 9,
    Short = 10,
    Character = 11,
    Integer = 12,
    Long = 13,
    Float = 14,
    Double = 15,
}

/// The bytes that start a value of some kind, unless it is null or a result.
pub fn head(kind: &Kind) -> Vec<u8> {
    let tag = match kind {
        Kind::Primitive(_) | Kind::Object(_) => return Vec::new(),
        Kind::Boxed(Primitive::Boolean) => Tag::Boolean,
        Kind::Boxed(Primitive::Byte) => Tag::Byte,
        Kind::Boxed(Primitive::Short) => Tag::Short,
        Kind::Boxed(Primitive::Char) => Tag::Character,
        Kind::Boxed(Primitive::Int) => Tag::Integer,
        Kind::Boxed(Primitive::Long) => Tag::Long,
        Kind::Boxed(Primitive::Float) => Tag::Float,
        Kind::Boxed(Primitive::Double) => Tag::Double,
        Kind::String => Tag::String,
        Kind::Enum(_) | Kind::Packed(_) | Kind::Array(_) => Tag::Value,
    };
    vec![tag as u8]
}

/// The same for a value whose class must be named.
pub fn naming_head(tag: Tag, runtime_name: &str) -> Vec<u8> {
    [&[tag as u8], &(runtime_name.len() as u16).to_le_bytes()[..], runtime_name.as_bytes()].concat()
}

/// Encodes and decodes the inputs of one unit.
#[derive(Clone, Copy)]
pub struct Codec<'t> {
    pub table: &'t CallTable,
}

impl Codec<'_> {
    /// Appends an input as a worker reads it.
    #[inline]
    pub fn encode(self, input: &Input, out: &mut Vec<u8>) {
        match &self.table.pairing {
            Some(pairing) if input.is_pair() => {
                encode::encode_pair(self.table, pairing, input, out);
            }
            _ => encode::encode_calls(self.table, &input.calls, out),
        }
    }

    /// Appends the start of a driver's input in a batch, which `length` bytes are to follow.
    pub fn encode_raw_head(self, length: usize, out: &mut Vec<u8>) {
        let callable = &self.table.callables[0];
        out.extend_from_slice(&callable.signature.to_le_bytes());
        out.push(callable.form.driver().map_or(Tag::Value, Driver::tag) as u8);
        out.extend_from_slice(&(length as u32).to_le_bytes());
    }

    /// The content of an input's file. For a driver that is just the bytes, as AFL stores them.
    pub fn to_bytes(self, input: &Input) -> Vec<u8> {
        if self.table.is_driver() {
            return input.bytes().collect();
        }
        let mut bytes = Vec::new();
        self.encode(input, &mut bytes);
        bytes
    }

    /// Reads any bytes as some input. Missing bytes count as zero, lengths are cut to what is left,
    /// and a call is left out if no earlier one gives what it needs.
    pub fn decode(self, bytes: &[u8]) -> Input {
        decode::decode(self.table, bytes)
    }

    /// The input that a file holds. None unless [`Self::to_bytes`] could have written the file,
    /// except that a driver's bytes are cut to the limit.
    pub fn decode_exactly(self, bytes: &[u8]) -> Option<Input> {
        if self.table.is_driver() {
            let bytes = &bytes[..bytes.len().min(self.table.max_len)];
            return match &self.table.callables[0].operands[0].grammar {
                Some(grammar) => Some(Input::of_raw(grammar.parse(bytes).ok()?.into())),
                None => Some(Input::of_bytes(bytes)),
            };
        }
        self.decode_calls(bytes)
    }

    /// The input whose encoding these bytes are. That names its calls, so it tells for which unit a
    /// stray file is. Plain bytes do not.
    pub fn decode_calls(self, bytes: &[u8]) -> Option<Input> {
        let (input, mut encoded) = (self.decode(bytes), Vec::new());
        self.encode(&input, &mut encoded);
        let is_whole = !self.table.is_driver() || input.calls.len() == 1;
        (is_whole && encoded == bytes).then_some(input)
    }

    /// The input that a user's file holds: a saved one, a text for an operand with a grammar, or
    /// Jazzer's arguments for a fuzz test.
    pub fn read_seed(self, bytes: &[u8]) -> Option<Input> {
        let with_text = |subject: usize| {
            let input = self.table.simplest_input(subject);
            let mut spots = self.table.sentences(&input).into_iter().rev();
            spots.find_map(|spot| Some(spot.replaced(&input, spot.grammar.parse_file(bytes).ok()?)))
        };
        let subjects = if self.table.has_grammar && bytes.len() <= self.table.max_len {
            self.table.subjects
        } else {
            0
        };
        let is_fuzz_test = self.table.callables[0].is_fuzz_test() && !self.table.is_driver();
        self.decode_exactly(bytes)
            .or_else(|| (0..subjects).find_map(with_text))
            .or_else(|| is_fuzz_test.then(|| jazzer::read(self.table, bytes))?)
    }
}
