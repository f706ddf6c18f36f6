//! Asks Git which methods have changed since a revision, for `--changed`.
//!
//! In any doubt a change counts for more methods, since a method that is left out is not tested.

use crate::error::setup_error;
use crate::java::{FileId, MethodId, Program, SourceFile, Span};
use crate::project::Layout;
use crate::project::read::git::Repository;
use anyhow::Result;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The methods of the working tree that differ from those of a revision.
pub fn since(revision: &str, program: &Program, layout: &Layout) -> Result<BTreeSet<MethodId>> {
    if layout.is_compiled || layout.driver.is_some() {
        let help = "it chooses among the methods of sources; leave it out";
        return Err(setup_error("--changed does not work for a jar or a driver", help));
    }
    let source = layout.sources.first().map_or(Path::new("."), PathBuf::as_path).canonicalize()?;
    let folder = source.ancestors().find(|path| path.is_dir()).unwrap_or(&source);
    let repository = Repository::at(
        folder,
        revision,
        "--changed needs Git, and sources that lie in a Git repository",
    )?;
    let edited = repository.paths(&["diff", "--name-only", "-z", &repository.commit])?;
    let added = repository.paths(&["ls-files", "-z", "--others", "--exclude-standard"])?;

    let mut changed = BTreeSet::new();
    for (id, file) in program.files.iter().enumerate() {
        let Ok(path) = file.path.canonicalize() else { continue };
        let speaks_for_it = [path.with_extension("jml"), path.with_file_name("package-info.java")];
        let is_new = added.contains(&path) || !path.starts_with(&repository.root);
        if is_new || speaks_for_it.iter().any(|it| edited.contains(it) || added.contains(it)) {
            changed.extend(methods_in(program, id));
        } else if edited.contains(&path) {
            changed.extend(touched(program, id, &hunks(&repository, &path)?));
        }
    }
    Ok(changed)
}

fn hunks(repository: &Repository, file: &Path) -> Result<Vec<Hunk>> {
    let plain =
        ["--no-color", "--no-ext-diff", "--no-textconv", "--text", "--inter-hunk-context=0"];
    let words = [&["--literal-pathspecs", "diff", "-U0"], &plain[..], &[&repository.commit, "--"]];
    let words = words.concat().into_iter().map(OsStr::new).chain([file.as_os_str()]);
    let diff = repository.ask(&words.collect::<Vec<_>>())?;
    Ok(String::from_utf8_lossy(&diff).lines().filter_map(Hunk::of_header).collect())
}

/// A change, in the lines of the file as it is now.
enum Hunk {
    Written(RangeInclusive<usize>),
    RemovedAfter(usize),
}

impl Hunk {
    /// Reads `@@ -12,3 +14,2 @@`.
    fn of_header(line: &str) -> Option<Self> {
        let new = line.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
        let (first, count) = new.split_once(',').unwrap_or((new, "1"));
        Some(match (first.parse().ok()?, count.parse::<usize>().ok()?) {
            (first, 0) => Self::RemovedAfter(first),
            (first, count) => Self::Written(first..=first + count - 1),
        })
    }
}

fn methods_in(program: &Program, file: FileId) -> impl Iterator<Item = MethodId> {
    program.classes_in(file).flat_map(|class| program.methods_of(class))
}

fn lines_of(file: &SourceFile, span: Span) -> RangeInclusive<usize> {
    file.line_of(span.start)..=file.line_of(span.end.saturating_sub(1))
}

fn touched(program: &Program, id: FileId, hunks: &[Hunk]) -> BTreeSet<MethodId> {
    let (file, mut changed) = (&program.files[id], BTreeSet::new());
    let mut is_outside_classes = false;
    for hunk in hunks {
        // What was removed lies within a method only if the lines on both sides of it do.
        let places: Vec<_> = match hunk {
            Hunk::RemovedAfter(line) => vec![[*line, line + 1]],
            Hunk::Written(lines) => {
                let filled = lines.clone().filter(|&line| !file.line(line).trim().is_empty());
                filled.map(|line| [line, line]).collect()
            }
        };
        for place in places {
            let holds = |lines: RangeInclusive<usize>| place.iter().all(|it| lines.contains(it));
            let is_around = |&class: &usize| {
                program.classes[class].span.is_none_or(|span| holds(lines_of(file, span)))
            };
            let methods: Vec<_> = methods_in(program, id)
                .filter(|&method| extent(program, method).is_some_and(holds))
                .collect();
            if !methods.is_empty() {
                changed.extend(methods);
            } else if let Some(class) = program.classes_in(id).rev().find(is_around) {
                changed.extend(program.methods_of(class));
                changed.extend(users_of_constants(program, class, place[0]));
            } else {
                is_outside_classes = true;
            }
        }
    }
    // A new import mostly serves the other changes of its file. Alone, it may change what names mean.
    if is_outside_classes && changed.is_empty() {
        changed.extend(methods_in(program, id));
    }
    changed
}

/// The lines of a method with the comments before it. JML among those may speak of the whole class,
/// so then they do not count.
fn extent(program: &Program, id: MethodId) -> Option<RangeInclusive<usize>> {
    let (file, span) = (program.file_of(id.class), program.method(id).span?);
    let ends = program.classes[id.class].members.iter().map(|member| member.end);
    let header = || {
        let start = program.classes[id.class].span?.start;
        Some(start + file.text.get(start..span.start)?.find('{')?)
    };
    let previous = ends.filter(|&end| end <= span.start).max().or_else(header)?;
    let has_jml = ["//@", "/*@"].iter().any(|mark| file.text[previous..span.start].contains(mark));
    let own = lines_of(file, span);
    let first = if has_jml { *own.start() } else { file.line_of(previous) + 1 };
    Some(first.min(*own.start())..=*own.end())
}

/// javac copies the value of a constant to where it is used, so no call leads to it.
fn users_of_constants(program: &Program, class: usize, line: usize) -> Vec<MethodId> {
    let is_there = |span| lines_of(program.file_of(class), span).contains(&line);
    let fields = program.classes[class].fields.iter();
    let constants: Vec<_> =
        fields.filter(|it| it.modifiers.has("final") && it.span.is_some_and(is_there)).collect();
    let mentions = |&id: &MethodId| {
        let body = program.method(id).body.map_or("", |it| it.of(&program.file_of(id.class).text));
        let mut words = body.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
        words.any(|word| constants.iter().any(|constant| constant.name == word))
    };
    if constants.is_empty() { Vec::new() } else { program.methods().filter(mentions).collect() }
}
