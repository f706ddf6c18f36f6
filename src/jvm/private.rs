//! A temporary folder that only this user can enter. A later run removes one whose run was killed.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use tempfile::TempDir;

const PREFIX: &str = "jmlfuzz-";

/// This file is locked for as long as its folder is in use. It holds the name of the host, because
/// on a network file system one host may not see the locks of another.
const OWNER_FILE: &str = ".jmlfuzz-owner";

pub struct PrivateFolder {
    folder: TempDir,
    _lock: File,
}

impl PrivateFolder {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder =
            tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(parent)?;
        sweep(parent, folder.path().metadata()?.uid());
        let mut owner = tempfile::NamedTempFile::new_in(&folder)?;
        // Without a lock, the folder is never marked, and so never swept away while it is in use.
        let lock = if owner.as_file().try_lock().is_ok() {
            io::Write::write_all(&mut owner, crate::host::name().as_bytes())?;
            owner.persist(folder.path().join(OWNER_FILE))?
        } else {
            owner.into_file()
        };
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the folders that killed runs of this user have left on this host.
fn sweep(parent: &Path, user: u32) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == user);
        let owner = entry.path().join(OWNER_FILE);
        let is_abandoned = || {
            fs::read_to_string(&owner).is_ok_and(|host| host == crate::host::name())
                && File::open(&owner).is_ok_and(|file| file.try_lock_shared().is_ok())
        };
        if is_ours && is_abandoned() {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
