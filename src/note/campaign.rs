//! Notes on what a campaign has seen, and what it has not.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum CampaignNote {}

impl CampaignNote {
    pub fn kind(&self) -> NoteKind {
        match *self {}
    }
}
