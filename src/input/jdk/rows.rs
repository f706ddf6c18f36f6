//! The words in which the rows of the table are written.

use super::Part::{self, Elements, Entries};
use super::{Entry, Need, Notation};
use crate::java::Primitive;

/// Takes rows of `Name = number for [types] => entry;`.
macro_rules! makers {
    ($($name:ident = $number:literal for [$($ty:literal),+] => $entry:expr;)+) => {
        /// A way to build an object of the JDK. Its discriminant is its number in the encoding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Maker {
            $($name = $number,)+
        }

        impl Maker {
            pub const ALL: &[Self] = &[$(Self::$name,)+];

            pub fn entry(self) -> &'static Entry {
                match self {
                    $(Self::$name => &const { Entry { types: &[$($ty),+], ..$entry } },)+
                }
            }
        }
    };
}

pub(super) use makers;

pub const fn int(least: i64, most: i64) -> Part {
    Part::Ranged(Primitive::Int, least, most)
}

/// An object that no call changes.
pub const fn value(java: &'static str, parts: &'static [Part]) -> Entry {
    let (notation, need) = (Notation::Plain, Need::Nothing);
    Entry { types: &[], java, parts, notation, need, is_mutable: false, takes_null: false }
}

pub const fn mutable(java: &'static str, parts: &'static [Part]) -> Entry {
    Entry { is_mutable: true, ..value(java, parts) }
}

pub const fn collection(java: &'static str) -> Entry {
    mutable(java, &[Elements]).printed(Notation::Collection)
}

pub const fn map(java: &'static str) -> Entry {
    mutable(java, &[Entries]).printed(Notation::Map)
}

impl Entry {
    pub const fn needing(self, need: Need) -> Self {
        Self { need, ..self }
    }

    pub const fn taking_null(self) -> Self {
        Self { takes_null: true, ..self }
    }

    pub const fn printed(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }
}
