//! The key of a cache entry: a digest of everything that the entry was made from.

use sha2::{Digest as _, Sha256};
use std::path::Path;

pub type Digest = [u8; 32];

#[derive(Clone)]
pub struct Key(Sha256);

impl Key {
    /// `purpose` keeps the keys of different kinds of entries apart.
    pub fn new(purpose: &str) -> Self {
        let mut key = Self(Sha256::new());
        key.add(purpose);
        key
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        // The length goes in too, so that the parts "ab", "c" differ from "a", "bc".
        self.0.update(part.as_ref().len().to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn add_name(&mut self, path: &Path) -> &mut Self {
        self.add(path.as_os_str().as_encoded_bytes())
    }

    pub fn digest(&self) -> Digest {
        self.0.clone().finalize().into()
    }

    pub(super) fn file_name(&self) -> String {
        self.digest().map(|byte| format!("{byte:02x}")).concat()
    }
}

pub fn digest(bytes: &[u8]) -> Digest {
    Sha256::digest(bytes).into()
}
