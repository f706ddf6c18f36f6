//! Notes on targets that cannot be called.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum PlanNote {}

impl PlanNote {
    pub fn kind(&self) -> NoteKind {
        match *self {}
    }
}
