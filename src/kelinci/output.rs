//! Puts instrumented classes in their place, without replacing any file of the user's.

use crate::error::setup_error;
use anyhow::Result;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

pub const LAUNCHER_CLASS: &str = "edu.cmu.sv.kelinci.Kelinci";

/// Whether a folder or a jar is the output of an instrumentor, ours or Kelinci's.
pub fn holds_server(path: &Path) -> bool {
    let entry = format!("{}.class", LAUNCHER_CLASS.replace('.', "/"));
    if !path.is_file() {
        return path.join(entry).is_file();
    }
    // The names of a jar's entries are stored uncompressed, so there is no need to unpack it.
    fs::read(path).is_ok_and(|jar| jar.windows(entry.len()).any(|name| name == entry.as_bytes()))
}

/// The folder or jar to write.
pub struct Output(PathBuf);

impl Output {
    /// Fails if the output would overlap the input, whose path must be canonical.
    pub fn apart_from(input: &Path, path: &Path) -> Result<Self> {
        let output = Self(resolve(path).map_err(|error| unwritable(path, &error))?);
        if output.0.starts_with(input) || input.starts_with(&output.0) {
            return Err(setup_error(
                format!("the output {} overlaps the input {}", path.display(), input.display()),
                "give -o a place of its own, such as bin-instr",
            ));
        }
        Ok(output)
    }

    pub fn is_jar(&self) -> bool {
        self.0.extension().is_some_and(|extension| extension == "jar") && !self.0.is_dir()
    }

    /// Deletes nothing, and changes files only in an earlier output.
    pub fn install(&self, staged: &Path) -> Result<()> {
        let mut copies = Vec::new();
        for entry in WalkDir::new(staged) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let within = entry.path().strip_prefix(staged)?;
                let to: PathBuf = self.0.components().chain(within.components()).collect();
                copies.push((entry.into_path(), to));
            }
        }
        let taken = copies.iter().find(|(from, to)| would_lose(from, to));
        if let Some((_, taken)) = taken.filter(|_| !holds_server(&self.0)) {
            return Err(setup_error(
                format!("{} exists, and is not from an earlier instrumentation", taken.display()),
                "move it away, or give -o another place",
            ));
        }
        copies
            .iter()
            .try_for_each(|(from, to)| copy_whole(from, to).map_err(|error| unwritable(to, &error)))
    }
}

/// The canonical form of a path whose end need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

/// Whether a copy would replace something. A file with the same contents is no loss: JMLKelinci keeps
/// the same placeholder in each of its empty folders.
fn would_lose(from: &Path, to: &Path) -> bool {
    let same = || to.is_file() && fs::read(to).is_ok_and(|old| fs::read(from).ok() == Some(old));
    to.symlink_metadata().is_ok() && !same()
}

/// Copies by way of a rename, which leaves no half file and does not write through a link.
fn copy_whole(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(to);
    fs::create_dir_all(folder)?;
    let ordinary = Permissions::from_mode(0o666);
    let mut copy = tempfile::Builder::new().permissions(ordinary).tempfile_in(folder)?;
    io::copy(&mut File::open(from)?, copy.as_file_mut())?;
    copy.persist(to)?;
    Ok(())
}

fn unwritable(path: &Path, error: &io::Error) -> anyhow::Error {
    let cause = format!("cannot write {}: {error}", path.display());
    setup_error(cause, "give -o a writable folder, or a name that ends in .jar")
}
