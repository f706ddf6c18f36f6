//! The values that a fuzz test has taken from its `FuzzedDataProvider`. The agent's `Provider` makes
//! them from the input's bytes.

use crate::java::Primitive;

crate::jvm::shared_enum! {
    /// What a fuzz test has asked its provider for.
    pub enum Portion {
        /// A number, a character or a boolean, from the end of the bytes.
        Number,
        /// A text from their start. Unless it has its greatest length, two bytes mark its end.
        Text,
        /// An array from their start, which is shorter than asked only if the bytes run out.
        Array,
        /// All that is left, as a text or as bytes.
        Rest,
        /// How many bytes are left.
        Count,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumed {
    pub portion: Portion,
    /// The type of the value, or of its elements.
    pub primitive: Primitive,
    /// How many bytes it has taken.
    pub taken: usize,
    /// How many more it would have taken, had the input been longer.
    pub missing: usize,
    /// The range of a number, as scalars. For a text or an array, that of its length.
    pub range: (i64, i64),
    /// One for a number.
    pub scalars: Vec<i64>,
}
