//! Builds jmlfuzz without one technique of its search, to measure what that technique is worth.
//!
//! The product has no switch for this. A copy of the sources is built with one text replaced.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shared::in_project;
use crate::shared::process::stdout_of;

/// How to take each technique out. After a change to the code that a row names, mend the row.
const REMOVALS: &[Removal] = &[
    Removal {
        technique: "hints",
        file: "src/input/hints.rs",
        text: "Technique::Hints.is_on()",
        replacement: "false",
    },
    Removal {
        technique: "repair",
        file: "src/search/fill.rs",
        text: "Technique::Repair.is_on()",
        replacement: "false",
    },
    Removal {
        technique: "patching",
        file: "src/search/pace.rs",
        text: "Technique::Patching.is_on()",
        replacement: "false",
    },
    Removal {
        technique: "climbing",
        file: "src/search/pace.rs",
        text: "Technique::Climbing.is_on()",
        replacement: "false",
    },
    Removal {
        technique: "rarity",
        file: "src/search/corpus.rs",
        text: "Technique::Rarity.is_on()",
        replacement: "false",
    },
    Removal {
        technique: "splicing",
        file: "src/search/fill.rs",
        text: "Technique::Splicing.is_on()",
        replacement: "false",
    },
    Removal {
        technique: "trimming",
        file: "src/search/digest.rs",
        text: "Technique::Trimming.is_on()",
        replacement: "false",
    },
    Removal {
        technique: "deriving",
        file: "src/search/fill.rs",
        text: "Technique::Deriving.is_on()",
        replacement: "false",
    },
];

/// Holds the copy of the sources, cargo's files for it, and the finished binaries.
const FOLDER: &str = "target/without";

/// The edit that takes one technique out of the sources.
#[derive(PartialEq, Eq)]
pub struct Removal {
    /// As in the tool `without-TECHNIQUE`.
    pub technique: &'static str,
    /// Relative to the repository.
    file: &'static str,
    /// It must occur exactly once in the file.
    text: &'static str,
    replacement: &'static str,
}

impl Removal {
    pub fn of(technique: &str) -> Result<&'static Self> {
        REMOVALS.iter().find(|removal| removal.technique == technique).with_context(|| {
            let known: Vec<_> = REMOVALS.iter().map(|removal| removal.technique).collect();
            format!("there is no technique `{technique}`; use one of {}", known.join(", "))
        })
    }

    /// Where [`Self::build`] puts the binary.
    pub fn binary(&self) -> PathBuf {
        in_project(FOLDER).join(format!("jmlfuzz-without-{}", self.technique))
    }

    pub fn build(&self) -> Result<()> {
        let edited = self.edited_file()?;
        eprintln!("building jmlfuzz without {}", self.technique);
        // All techniques share these folders, so that the dependencies are compiled only once.
        let [sources, built] = ["sources", "build"].map(|name| in_project(FOLDER).join(name));
        copy_sources(&sources)?;
        fs::write(sources.join(self.file), edited)?;
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--locked", "--bin", "jmlfuzz", "--target-dir"]);
        stdout_of(cargo.arg(&built).current_dir(sources))?;
        fs::copy(built.join("release/jmlfuzz"), self.binary())?;
        Ok(())
    }

    fn edited_file(&self) -> Result<String> {
        let Self { technique, file, text, replacement } = self;
        let remedy = format!("mend the row for `{technique}` in {}", file!());
        let source = fs::read_to_string(in_project(file))
            .with_context(|| format!("cannot read {file}; {remedy}"))?;
        let count = source.matches(text).count();
        ensure!(
            count == 1,
            "`{text}` must occur once in {file}, and occurs {count} times; {remedy}"
        );
        Ok(source.replace(text, replacement))
    }
}

/// Replaces a folder with a copy of the repository's files, except those that git ignores.
fn copy_sources(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let mut git = Command::new("git");
    git.args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    let names = stdout_of(git.current_dir(in_project("")))?;
    // A file that was deleted since the last commit is still listed.
    for name in names.split('\0').filter(|name| in_project(name).is_file()) {
        let copy = folder.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::copy(in_project(name), copy)?;
    }
    Ok(())
}
