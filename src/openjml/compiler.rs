//! Runs OpenJML's compiler, whose options are spelt differently in its two generations.

use super::installation::java_8;
use super::workspace::{CLASSES, SOURCES, Workspace};
use crate::error::setup_error;
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    /// Releases like 0.8: a jar that runs on Java 8.
    Old,
    /// Releases like 0.21: a launcher with a JDK of its own.
    New,
}

impl Generation {
    /// Without "show not implemented", OpenJML drops some clauses silently. The purity check is off
    /// so that a contract may call library methods that are not declared pure.
    fn options(self) -> [&'static str; 4] {
        match self {
            Self::Old => {
                ["-rac", "-racPreconditionEntry", "-showNotImplemented", "-no-purityCheck"]
            }
            Self::New => {
                ["--rac", "--rac-precondition-entry", "--show-not-implemented", "--no-purity-check"]
            }
        }
    }
}

pub struct Compiler {
    pub path: PathBuf,
    /// The `java` that runs the compiler, if that is a jar.
    pub java: Option<PathBuf>,
    pub generation: Generation,
}

pub struct Compilation {
    pub succeeded: bool,
    pub output: String,
}

impl Compiler {
    /// The compiler at `path` as either generation, the likelier first.
    pub fn guesses(path: &Path) -> Result<[Self; 2]> {
        let (java, generations) = if path.extension().is_some_and(|extension| extension == "jar") {
            (Some(java_8()?), [Generation::Old, Generation::New])
        } else {
            (None, [Generation::New, Generation::Old])
        };
        Ok(generations.map(|generation| Self {
            path: path.to_owned(),
            java: java.clone(),
            generation,
        }))
    }

    pub fn compile(&self, workspace: &Workspace, libraries: &[String]) -> Result<Compilation> {
        let mut command = Command::new(self.java.as_ref().unwrap_or(&self.path));
        if self.java.is_some() {
            command.arg("-jar").arg(&self.path);
        }
        let class_path = std::iter::once(SOURCES).chain(libraries.iter().map(String::as_str));
        let output = crate::jvm::avoid_ascii_locale(&mut command)
            .args(self.generation.options())
            .args(["-encoding", "UTF-8", "-d", CLASSES, "-classpath"])
            .arg(env::join_paths(class_path)?)
            .args(workspace.java_files())
            .current_dir(workspace.path())
            .stdin(Stdio::null())
            .output()
            .map_err(|error| {
                let cause = format!("cannot start {}: {error}", command.get_program().display());
                setup_error(cause, "make it executable, or unpack OpenJML again")
            })?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ok(Compilation { succeeded: output.status.success(), output: text })
    }
}
