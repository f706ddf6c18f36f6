//! Asks Git about a repository, and copies a revision out of it. The repository is never changed.

use crate::error::setup_error;
use anyhow::Result;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const CHECK_GIT: &str = "check that `git diff` works in that repository";

/// A repository, with one of its commits.
pub struct Repository {
    pub root: PathBuf,
    pub commit: String,
}

impl Repository {
    /// `help` is for a folder that lies in no repository.
    pub fn at(folder: &Path, revision: &str, help: &str) -> Result<Self> {
        let root = output(git(folder).args(["rev-parse", "--show-toplevel"]), help)?;
        let root = Path::new(OsStr::from_bytes(root.trim_ascii_end())).canonicalize()?;
        let help = format!(
            "check that `{revision}` names a commit; a shallow clone needs `git fetch` for it"
        );
        let name = format!("{revision}^{{commit}}");
        let commit =
            output(git(&root).args(["rev-parse", "--verify", "--end-of-options", &name]), &help)?;
        Ok(Self { root, commit: String::from_utf8_lossy(&commit).trim().to_owned() })
    }

    pub fn ask(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        output(git(&self.root).args(arguments), CHECK_GIT)
    }

    pub fn paths(&self, arguments: &[&str]) -> Result<BTreeSet<PathBuf>> {
        let listed = self.ask(arguments)?;
        Ok(listed
            .split(|&byte| byte == 0)
            .map(|it| self.root.join(OsStr::from_bytes(it)))
            .collect())
    }
}

/// The files of a commit, in a folder that lasts as long as this.
pub struct Revision {
    name: String,
    folder: TempDir,
    /// The file or the folder that the user means.
    pub path: PathBuf,
}

impl Revision {
    /// `given` is `REV:PATH`, with a path from the repository's root, or just `REV`. That stands for
    /// `like` as it was then. The whole commit is copied, since a module needs its parent's files.
    pub fn copy(given: &str, like: &Path) -> Result<Self> {
        let (name, path) =
            given.split_once(':').map_or((given, None), |(name, path)| (name, Some(path)));
        let like = like.canonicalize()?;
        let near = like.ancestors().find(|path| path.is_dir()).unwrap_or(&like);
        let help =
            "give a folder, a jar, or a revision of the Git repository that the sources lie in";
        let repository = Repository::at(near, name, help).map_err(|error| {
            setup_error(format!("{given} is neither a path nor a revision: {error}"), help)
        })?;
        let within =
            path.map_or_else(|| like.strip_prefix(&repository.root), |it| Ok(Path::new(it)))?;
        let folder = tempfile::Builder::new().prefix("jmlfuzz-revision-").tempdir()?;
        let mut prefix = OsString::from("--prefix=");
        prefix.push(folder.path().join("tree/"));
        let steps = [
            ["read-tree", "--no-sparse-checkout", &repository.commit].map(OsStr::new),
            [OsStr::new("checkout-index"), OsStr::new("--all"), &prefix],
        ];
        for step in steps {
            let mut command = git(&repository.root);
            output(
                command.args(step).env("GIT_INDEX_FILE", folder.path().join("index")),
                CHECK_GIT,
            )?;
        }
        let path = folder.path().join("tree").join(within);
        if !path.exists() {
            let cause = format!("the revision {name} has no {}", within.display());
            return Err(setup_error(cause, format!("say where it was then, as in {name}:src")));
        }
        Ok(Self { name: name.to_owned(), folder, path })
    }

    /// `REV:PATH` for a file of the copy.
    pub(in crate::project) fn shown(&self, file: &Path) -> PathBuf {
        let within = file.strip_prefix(self.folder.path().join("tree"));
        within
            .map_or_else(|_| file.to_owned(), |it| format!("{}:{}", self.name, it.display()).into())
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder);
    command
}

fn output(git: &mut Command, help: &str) -> Result<Vec<u8>> {
    let ended =
        git.output().map_err(|error| setup_error(format!("cannot run git: {error}"), help))?;
    if ended.status.success() {
        return Ok(ended.stdout);
    }
    let (folder, said) =
        (git.get_current_dir().unwrap_or(Path::new(".")), String::from_utf8_lossy(&ended.stderr));
    Err(setup_error(format!("git, in {}: {}", folder.display(), said.trim()), help))
}
