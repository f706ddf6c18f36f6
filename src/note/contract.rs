//! Notes on contracts that are not checked, or say nothing.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum ContractNote {}

impl ContractNote {
    pub fn kind(&self) -> NoteKind {
        match *self {}
    }
}
