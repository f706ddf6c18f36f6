//! Earlier findings that have neither shown again nor been found fixed, and so stay open.

use super::Results;
use crate::finding::Finding;
use crate::input::Input;
use crate::note::{Note, NoteKind};
use crate::project::{Project, Unit};
use crate::store::{Earlier, Record};
use std::path::Path;

/// How the note on any of them starts.
pub const STAYS_OPEN: &str = "the open finding ";

/// Why a finding stays open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    OtherTarget,
    OutsidePattern,
    OtherOptions,
    WrongJml,
    Unfit,
    CheckDidNotRun,
    NoVerdict,
    NotReplayed,
}

impl Doubt {
    /// False where the user has asked for a run without it, or where its own check has passed.
    fn fails_the_command(self) -> bool {
        matches!(self, Self::Unfit | Self::CheckDidNotRun | Self::NoVerdict | Self::NotReplayed)
    }

    fn words(self) -> &'static str {
        match self {
            Self::OtherTarget => "lies outside these targets, and was not replayed",
            Self::OutsidePattern => "lies outside --pattern, and was not replayed",
            Self::OtherOptions => {
                "is not judged under these options, which are not those that it was found with"
            }
            Self::WrongJml => "does not show, but some JML of its file is wrong",
            Self::Unfit => {
                "cannot be replayed, since its input is gone or no longer fits the sources, the grammar, --max-len or --max-calls"
            }
            Self::CheckDidNotRun => "does not show, but a check that it needs no longer runs",
            Self::NoVerdict => "does not show, but its input was not judged to the end",
            Self::NotReplayed => "was not judged before the run was stopped",
        }
    }

    pub fn note(self, record: &Record) -> Note {
        let Record { id, target, message, .. } = record;
        let way_out =
            self.fails_the_command().then(|| format!(" (`jmlfuzz dismiss {id}` closes it)"));
        let (why, way_out) = (self.words(), way_out.unwrap_or_default());
        let text = format!("{STAYS_OPEN}{id} of {target} {why}{way_out}: {message}");
        let kind = if self == Self::Unfit { NoteKind::Skipped } else { NoteKind::Unchecked };
        Note::new(kind, Some(record.location()), text)
    }
}

#[derive(Default)]
pub struct Unsettled {
    pub notes: Vec<Note>,
    /// Those that must not let the command end with status 0.
    pub records: Vec<Record>,
}

impl Unsettled {
    /// Leaves out those that have shown again after all.
    pub fn of(doubted: &[(Record, Doubt)], findings: &[Finding]) -> Self {
        let mut unsettled = Self::default();
        for (record, doubt) in doubted {
            if findings.iter().all(|finding| finding.id != record.id) {
                unsettled.add(record, *doubt);
            }
        }
        unsettled
    }

    pub fn add(&mut self, record: &Record, doubt: Doubt) {
        self.notes.push(doubt.note(record));
        self.records.extend(doubt.fails_the_command().then(|| record.clone()));
    }
}

impl Results {
    /// Adds the earlier findings that could not be judged, unless they have shown again after all.
    pub(super) fn with_doubts(mut self, doubted: &[(Record, Doubt)]) -> Self {
        let Unsettled { notes, records } = Unsettled::of(doubted, &self.findings);
        self.notes.extend(notes);
        Self { unsettled: records, ..self }
    }
}

/// The input of an earlier finding, or why it cannot be run on a project.
pub fn input_of<'p>(project: &'p Project, earlier: &Earlier) -> Result<(&'p Unit, Input), Doubt> {
    if is_left_out(project, earlier) {
        return Err(Doubt::OtherTarget);
    }
    let targets = &project.targets;
    let input = earlier.saved.as_ref().and_then(|saved| saved.decode(targets));
    input.ok_or(if targets.has_pattern { Doubt::OutsidePattern } else { Doubt::Unfit })
}

/// A note on each earlier finding that cannot be run on a project.
pub fn not_replayable(project: &Project, earlier: &[Earlier]) -> Vec<Note> {
    let note = |each: &Earlier| Some(input_of(project, each).err()?.note(&each.record));
    earlier.iter().filter_map(note).collect()
}

/// Whether the user has chosen other targets or sources. A method that has gone is not left out.
fn is_left_out(project: &Project, Earlier { record, saved, .. }: &Earlier) -> bool {
    let (program, targets) = (&project.program, &project.targets);
    // A server or a command has no class.
    let Some((class, _)) = record.target.split_once('#') else { return true };
    if targets.all.iter().any(|target| target.name == record.target) {
        return false;
    }
    let is_in_class = |name: &str| name.split_once('#').is_some_and(|(own, _)| own == class);
    let names = program.methods().map(|id| program.display_name(id));
    let methods: Vec<_> = names.filter(|name| is_in_class(name)).collect();
    let sync_folder = saved.as_ref().and_then(|saved| saved.unit.as_ref());
    let is_of_driver = sync_folder.is_some_and(|folder| folder.as_os_str().is_empty());
    if methods.contains(&record.target) {
        targets.is_narrowed || targets.has_driver() || is_of_driver
    } else if methods.is_empty() {
        is_of_other_sources(project, record)
    } else {
        targets.has_driver()
            || (targets.is_narrowed && !targets.all.iter().any(|target| is_in_class(&target.name)))
    }
}

/// One output folder may serve several programs in turn.
fn is_of_other_sources(project: &Project, record: &Record) -> bool {
    let (file, files) = (Path::new(&record.file), &project.program.files);
    let real = |path: &Path| path.canonicalize().ok();
    if let Some(file) = real(file) {
        return files.iter().all(|own| real(&own.path).as_ref() != Some(&file));
    }
    // The sources of a jar are not on the disk, but the jar itself is.
    let is_jar = |source: &String| Path::new(source).is_file();
    !record.sources.is_empty() && record.sources.iter().all(is_jar)
}
