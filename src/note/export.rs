//! Notes on what `jmlfuzz junit` could not make a test of.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum ExportNote {}

impl ExportNote {
    pub fn kind(&self) -> NoteKind {
        match *self {}
    }
}
