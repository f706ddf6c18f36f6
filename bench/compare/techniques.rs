//! Builds jmlfuzz without one technique of its search, to measure what that technique is worth.
//!
//! The product has no switch for this. A copy of the sources is built with one text replaced.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::common::in_project;
use crate::common::process::stdout_of;

/// How to take each technique out. After a change to the code that a row names, mend the row.
const REMOVALS: &[Removal] = &[
    Removal {
        technique: "hints",
        file: "src/input/mutate/hints.rs",
        text: "compared.integers.sort_unstable();",
        replacement: "compared = Comparisons::default();",
    },
    Removal {
        technique: "repair",
        file: "src/search/fill.rs",
        text: "rng.u32(..UNREPAIRED_ODDS) > 0",
        replacement: "false",
    },
    Removal {
        technique: "patching",
        file: "src/search/pace.rs",
        text: "(Style::Patching, patching, ",
        replacement: "(Style::Patching, 0, ",
    },
    Removal {
        technique: "walking",
        file: "src/search/pace.rs",
        text: "(Style::Walking, walks.into(), ",
        replacement: "(Style::Walking, 0, ",
    },
    Removal {
        technique: "climbing",
        file: "src/search/pace.rs",
        text: "(Style::Climbing, climbing, ",
        replacement: "(Style::Climbing, 0, ",
    },
    Removal {
        technique: "rarity",
        file: "src/search/corpus.rs",
        text: "shares.min(1.0)",
        replacement: "0.0",
    },
    Removal {
        technique: "splicing",
        file: "src/search/fill.rs",
        text: "corpus.choose_mate(table, rng).cloned()",
        replacement: "None::<std::sync::Arc<Entry>>",
    },
    Removal {
        technique: "trimming",
        file: "src/search/knowledge.rs",
        text: "outcome.index >= unchanged",
        replacement: "false",
    },
    Removal {
        technique: "deriving",
        file: "src/search/fill.rs",
        text: "let parent = climbed.or_else(|| corpus.choose(rng));",
        replacement: "
            if let Some(pairing) = &table.pairing {
                // Each side is a mutation of a parent of its own.
                let stranger = corpus.choose(rng).map(|entry| entry.input.clone());
                let parent = climbed.or_else(|| corpus.choose(rng));
                let [mate, _] = self.sides_of(mate.as_ref().map(|mate| &mate.input));
                let [first, _] = self.sides_of(parent.map(|parent| &parent.input));
                let [_, second] = self.sides_of(stranger.as_ref());
                return self.family(|Self { generator, repairer, batch, .. }| {
                    let (repairer, hints) = (Some(repairer), &Hints::default());
                    let mut mutator = PairMutator { generator, repairer, pairing, hints };
                    let mut sides = [first.clone(), second.clone()];
                    sides.iter_mut().for_each(|side| mutator.change_side(side, &mate));
                    let is_single = generator.rng.u32(..8) == 0;
                    let input = if is_single { sides[0].clone() } else { pairing.join(sides) };
                    batch.push(table, &input);
                });
            }
            let parent = climbed.or_else(|| corpus.choose(rng));",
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
