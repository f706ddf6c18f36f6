//! Notes on the sources and their build.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum BuildNote {}

impl BuildNote {
    pub fn kind(&self) -> NoteKind {
        match *self {}
    }
}
