//! Notes on what the workers meet with, apart from any input.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum WorkerNote {}

impl WorkerNote {
    pub fn kind(&self) -> NoteKind {
        match *self {}
    }
}
