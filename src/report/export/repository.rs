//! Paths as a code host knows them: from the repository's root, and through no symbolic link.

use crate::report::details::Details;
use std::path::{Component, Path, PathBuf};

pub struct Repository {
    pub root: PathBuf,
    /// Where the run was started.
    folder: PathBuf,
}

impl Repository {
    /// The Git repository around the run's folder, or else around its sources. Without one, the run's
    /// folder stands for the root.
    pub fn of(details: &Details) -> Self {
        let folder = resolved(Path::new(&details.folder));
        let source = details.files.first().map(|file| resolved(&folder.join(&file.path)));
        let mut around = folder.ancestors().chain(source.iter().flat_map(|file| file.ancestors()));
        let root = around.find(|above| above.join(".git").exists()).unwrap_or(&folder).to_owned();
        Self { root, folder }
    }

    /// Absolute if the file is outside the repository.
    pub fn path_of(&self, file: &str) -> PathBuf {
        let path = resolved(&self.folder.join(file));
        path.strip_prefix(&self.root).unwrap_or(&path).to_owned()
    }
}

/// A report may be written where the run's files no longer are. Then only the dots can be resolved.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut plain = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(component);
            }
        }
        plain
    })
}
