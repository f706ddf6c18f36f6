//! Keeps `--jvm-arg` out of the records of findings, which must still tell whether it has changed.
//!
//! A plain digest would let any reader try passwords. So it is made with a key, which each node
//! keeps in a file that only its owner can read.

use super::file::read_start;
use super::node::NodeFolder;
use super::passed_over::PassedOver;
use super::records::Record;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, Read};

/// In [`super::Identity::checks`], all from the first of these to the end is secret.
const SECRET_START: &str = "--jvm-arg=";

const KEY_FILE: &str = ".jmlfuzz-key";

type Key = [u8; 32];

fn sealed(checks: &str, key: &Key) -> String {
    let Some((public, secret)) = checks.split_once(SECRET_START) else { return checks.to_owned() };
    let digest: [u8; 32] = Sha256::new().chain_update(key).chain_update(secret).finalize().into();
    format!("{public}--jvm-arg:{}", digest.map(|byte| format!("{byte:02x}")).concat())
}

impl NodeFolder {
    fn key(&self) -> Option<Key> {
        read_start(&self.path.join(KEY_FILE), size_of::<Key>()).ok()?.try_into().ok()
    }

    /// Whether a record of this node was made under these options. Without the key, it was not.
    pub fn has_checks(&self, record: &Record, checks: &str) -> bool {
        record.checks == checks
            || self.key().is_some_and(|key| record.checks == sealed(checks, &key))
    }

    /// The options as a record may hold them.
    pub fn seal(&self, checks: &str) -> io::Result<String> {
        if !checks.contains(SECRET_START) {
            return Ok(checks.to_owned());
        } else if let Some(key) = self.key() {
            return Ok(sealed(checks, &key));
        }
        let mut key = Key::default();
        File::open("/dev/urandom")?.read_exact(&mut key)?;
        self.staging().replace_privately(&self.path.join(KEY_FILE), &key)?;
        Ok(sealed(checks, &key))
    }

    /// Version 0.1.0 stored the values as they are. The node must be this process's.
    pub fn seal_records(&self) -> io::Result<()> {
        let records = self.records(&mut PassedOver::default()).into_iter();
        for record in records.filter(|record| record.checks.contains(SECRET_START)) {
            self.put_record(&Record { checks: self.seal(&record.checks)?, ..record })?;
        }
        Ok(())
    }
}
