//! Keeps the values of `--jvm-arg`, which may be passwords, out of the records of findings. A record
//! must still tell whether those values have changed, so it holds a digest of them.
//!
//! A plain digest would let any reader try passwords. So it is made with a key, which each node
//! keeps in a file that only its owner can read.

use super::{Record, read_records, write_record};
use crate::store::file::read_start;
use crate::store::migration::unsealed_checks;
use crate::store::nodes::NodeFolder;
use crate::store::passed_over::PassedOver;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, Read};

const KEY_FILE: &str = ".jmlfuzz-key";

type Key = [u8; 32];

/// The options that decide what counts as a failure, such as `--allow-exception`. An input that
/// passes under other options than those of its finding does not show that the finding is fixed.
///
/// Records hold these as one text, so their spelling is part of the stored format.
#[derive(PartialEq, Eq)]
pub struct CheckOptions {
    pub(in crate::store) public: String,
    pub(in crate::store) secret: Option<String>,
}

impl CheckOptions {
    pub fn new(flags: &[String], jvm_args: &[String]) -> Self {
        let secret = (!jvm_args.is_empty()).then(|| jvm_args.join(" --jvm-arg="));
        Self { public: flags.join(" "), secret }
    }

    /// The text for a record of this node. Makes the node's key if it needs one and has none.
    pub(in crate::store) fn seal(&self, node: &NodeFolder) -> io::Result<String> {
        if let Some(sealed) = self.sealed(read_key(node)) {
            return Ok(sealed);
        }
        let mut key = Key::default();
        File::open("/dev/urandom")?.read_exact(&mut key)?;
        node.staging().replace_privately(&node.path.join(KEY_FILE), &key)?;
        Ok(self.sealed(Some(key)).unwrap_or_default())
    }

    /// Whether a node's record was made under these options. Without the key, the answer is no.
    pub(super) fn are_those_of(&self, record: &Record, node: &NodeFolder) -> bool {
        self.sealed(read_key(node)).as_ref() == Some(&record.checks)
            || unsealed_checks(&record.checks).as_ref() == Some(self)
    }

    /// None if there is a secret and no key.
    fn sealed(&self, key: Option<Key>) -> Option<String> {
        let Self { public, secret: Some(secret) } = self else { return Some(self.public.clone()) };
        let digest = Sha256::new().chain_update(key?).chain_update(secret).finalize();
        let digits = <[u8; 32]>::from(digest).map(|byte| format!("{byte:02x}")).concat();
        Some(format!("{public}{}--jvm-arg:{digits}", if public.is_empty() { "" } else { " " }))
    }
}

fn read_key(node: &NodeFolder) -> Option<Key> {
    read_start(&node.path.join(KEY_FILE), size_of::<Key>()).ok()?.try_into().ok()
}

/// Rewrites the records that hold secrets in the clear. This process must have claimed the node.
pub fn seal_old_records(node: &NodeFolder) -> io::Result<()> {
    for record in read_records(node, &mut PassedOver::default()) {
        if let Some(options) = unsealed_checks(&record.checks) {
            write_record(node, &Record { checks: options.seal(node)?, ..record })?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_sealed_to_the_text_that_stored_records_hold() {
        let options =
            CheckOptions::new(&["--check-overflow".into()], &["-Da".into(), "-Db".into()]);
        let digest = "1864c307e70faa89c0fe46ea41a73294502f028581e0c82166cba08b3273dfa5";
        assert_eq!(
            options.sealed(Some([7; 32])).unwrap(),
            format!("--check-overflow --jvm-arg:{digest}")
        );
        assert!(unsealed_checks("--check-overflow --jvm-arg=-Da --jvm-arg=-Db") == Some(options));
    }
}
