//! Keeps the answers of build tools and the compiler from one run to the next.
//!
//! An entry is one file, which is renamed into place and read whole, so concurrent runs need no
//! lock. An entry that is damaged or cannot be written is only a cache miss, never an error.

mod key;

pub use key::{Digest, Key};

use crate::jvm::Jdk;
use bytes::{Buf, BufMut, Bytes};
use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{cmp, env};
use tempfile::NamedTempFile;

const MOST_BYTES: u64 = 512 << 20;

/// The disk space that even the smallest file takes.
const BLOCK_BYTES: u64 = 4096;

/// The digests of smaller files are not cached: hashing one is as quick as looking it up.
const LEAST_BYTES_REMEMBERED: u64 = 64 << 10;

/// On some file systems, a second change within this time leaves a file's timestamps as they were.
/// So the digest of a file that is younger is not cached.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Cache {
    /// `None` if caching is off.
    folder: Option<PathBuf>,
}

impl Cache {
    pub fn usual_folder() -> Option<PathBuf> {
        let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let base = chosen.filter(|base| base.is_absolute());
        Some(base.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("jmlfuzz"))
    }

    /// Entries hold code that will be run, so a folder that other users can access is refused.
    pub fn open(folder: &Path) -> io::Result<Self> {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let found = fs::metadata(folder)?;
        if found.uid() != rustix::process::geteuid().as_raw() || found.mode() & 0o077 != 0 {
            return Err(io::Error::other("other users have access to it"));
        }
        Ok(Self { folder: Some(folder.to_owned()) })
    }

    /// Starts a key that depends on this jmlfuzz binary and on the JDK.
    pub fn key(&self, purpose: &str, jdk: &Jdk) -> Key {
        let mut key = Key::new(purpose);
        // On Linux this is the running binary, even after another has been installed in its place.
        let running = Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists());
        self.add_contents(&mut key, &running.or(env::current_exe().ok()).unwrap_or_default());
        self.add_contents(key.add_name(&jdk.home).add(&jdk.version), &jdk.home.join("release"));
        key
    }

    /// Adds a digest of a file's contents to a key, or an empty part if the file cannot be read.
    pub fn add_contents(&self, key: &mut Key, file: &Path) {
        match self.digest_of(file) {
            Ok(digest) => key.add(digest),
            Err(_) => key.add([]),
        };
    }

    /// A large file is read again only if its inode, length or timestamps have changed.
    fn digest_of(&self, file: &Path) -> io::Result<Digest> {
        let found = fs::metadata(file)?;
        if !found.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let is_settled = changed_at(&found).elapsed().is_ok_and(|age| age > COARSEST_CLOCK);
        if found.len() < LEAST_BYTES_REMEMBERED || !is_settled {
            return Ok(key::digest(&fs::read(file)?));
        }
        let mut stamp = Key::new("digest");
        let times = (found.mtime(), found.mtime_nsec(), found.ctime(), found.ctime_nsec());
        stamp.add(format!("{:?}", (found.dev(), found.ino(), found.len(), times)));
        let known = self.get(&stamp).and_then(|parts| Digest::try_from(&parts.first()?[..]).ok());
        if let Some(known) = known {
            return Ok(known);
        }
        let digest = key::digest(&fs::read(file)?);
        self.write(&stamp, &[&digest]);
        Ok(digest)
    }

    /// The parts that [`Self::put`] stored. `None` if there is no such entry, or it is damaged.
    pub fn get(&self, key: &Key) -> Option<Vec<Bytes>> {
        let path = self.folder.as_ref()?.join(key.file_name());
        let mut rest = Bytes::from(fs::read(&path).ok()?);
        let checksum = take(&mut rest, size_of::<Digest>())?;
        if checksum[..] != key::digest(&rest) {
            return None;
        }
        let mut parts = Vec::new();
        while let Ok(length) = rest.try_get_u64() {
            parts.push(take(&mut rest, length as usize)?);
        }
        // Marks the entry as used, since `trim_to` removes the least recently used first.
        let _ = File::open(path).and_then(|entry| entry.set_modified(SystemTime::now()));
        Some(parts)
    }

    pub fn put(&self, key: &Key, parts: &[&[u8]]) {
        self.write(key, parts);
        self.trim_to(MOST_BYTES);
    }

    fn write(&self, key: &Key, parts: &[&[u8]]) {
        let Some(folder) = &self.folder else { return };
        let mut contents = Vec::new();
        for part in parts {
            contents.put_u64(part.len() as u64);
            contents.put_slice(part);
        }
        let _ = NamedTempFile::new_in(folder).and_then(|mut staged| {
            staged.write_all(&key::digest(&contents))?;
            staged.write_all(&contents)?;
            Ok(staged.persist(folder.join(key.file_name()))?)
        });
    }

    fn trim_to(&self, most_bytes: u64) {
        let files = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut entries: Vec<_> =
            files.filter_map(|file| Some((file.metadata().ok()?, file.path()))).collect();
        entries.sort_by_key(|(found, _)| cmp::Reverse(found.modified().ok()));
        let mut bytes = 0;
        for (found, path) in entries {
            bytes += found.len().next_multiple_of(BLOCK_BYTES);
            if bytes > most_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn take(bytes: &mut Bytes, length: usize) -> Option<Bytes> {
    (length <= bytes.len()).then(|| bytes.split_to(length))
}

/// A file's ctime. Unlike the modification time, no program can set it back.
pub fn changed_at(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;
    use tempfile::TempDir;

    fn cache_in(home: &TempDir) -> (Cache, PathBuf) {
        let folder = home.path().join("cache");
        (Cache::open(&folder).unwrap(), folder)
    }

    #[test]
    fn an_entry_comes_back_in_its_parts_unless_it_is_damaged() {
        let home = TempDir::new().unwrap();
        let ((cache, folder), key) = (cache_in(&home), Key::new("test"));
        cache.put(&key, &[b"reply", b"", b"jar"]);
        assert_eq!(cache.get(&key).unwrap(), ["reply", "", "jar"]);

        let path = folder.join(key.file_name());
        let whole = fs::read(&path).unwrap();
        for length in [0, 31, 45, whole.len() - 1] {
            fs::write(&path, &whole[..length]).unwrap();
            assert_eq!(cache.get(&key), None);
        }
    }

    #[test]
    fn the_entries_that_were_used_last_are_kept() {
        let home = TempDir::new().unwrap();
        let ((cache, folder), keys) = (cache_in(&home), ["a", "b", "c"].map(Key::new));
        for (seconds, key) in (1..).zip(&keys) {
            cache.put(key, &[b"reply"]);
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::open(folder.join(key.file_name())).unwrap().set_modified(written).unwrap();
        }
        cache.get(&keys[0]).unwrap();
        cache.trim_to(2 * BLOCK_BYTES);
        assert_eq!(keys.map(|key| cache.get(&key).is_some()), [true, false, true]);
    }

    #[test]
    fn a_folder_that_others_can_write_to_is_refused() {
        let home = TempDir::new().unwrap();
        let (_, folder) = cache_in(&home);
        assert_eq!(fs::metadata(&folder).unwrap().mode() & 0o777, 0o700);
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        assert!(Cache::open(&folder).is_err());
    }
}
