//! Gathers the details when a run ends.

use super::{Details, FORMAT, File, Finding, Note, Rejection, Target, contracts};
use crate::campaign::{Results, TargetResult};
use crate::java::{MethodId, Program};
use crate::note::{self, NoteKind};
use crate::project::Project;
use crate::worker::ClassCoverage;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{SystemTime, UNIX_EPOCH};

/// What is known about a run beside its results.
pub struct Circumstances<'a> {
    /// None for a server or a command.
    pub project: Option<&'a Project>,
    pub has_external_checker: bool,
    pub started: SystemTime,
    pub fail_on: &'a [NoteKind],
}

impl Details {
    /// `fails` says whether the note makes the run fail.
    pub fn add_note(&mut self, note: &note::Note, fails: bool) {
        let excerpt = note.mistake.as_ref().map(ToString::to_string).unwrap_or_default();
        self.notes.push(Note {
            kind: note.kind().name().to_owned(),
            message: note.message(),
            cause: note.cause_in_short(),
            place: note.location.clone().map(Into::into),
            code: excerpt.lines().map(str::to_owned).chain(note.java.iter().cloned()).collect(),
            fails,
        });
        self.noted_findings.get_or_insert_default().extend(note.topic().finding());
    }

    pub fn of(results: &Results, circumstances: &Circumstances<'_>) -> Self {
        let Circumstances { project, has_external_checker, started, fail_on } = *circumstances;
        let milliseconds = |time: SystemTime| {
            time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
        };
        let mut details = Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            folder: std::env::current_dir().unwrap_or_default().display().to_string(),
            started: milliseconds(started),
            ended: milliseconds(SystemTime::now()),
            seed: results.seed,
            seconds: results.progress.searched.as_secs_f64(),
            runs: results.progress.runs,
            valid_runs: results.progress.valid_runs,
            is_remote: project.is_none(),
            is_of_command: results.is_of_command,
            has_external_checker,
            targets: targets(project, results),
            findings: results.findings.iter().cloned().map(finding).collect(),
            accepted: results.accepted.iter().cloned().map(finding).collect(),
            unseen: results.unseen.iter().map(|it| (it.id.clone(), it.about.clone())).collect(),
            branches_of_targets: results.branches_of_targets,
            notes: Vec::new(),
            noted_findings: Some(Vec::new()),
            contracts: project
                .map(|project| contracts::counted(project, &results.conjunct_counts))
                .unwrap_or_default(),
            rejections: project.map(|project| rejections(project, results)).unwrap_or_default(),
            timeline: results.timeline.samples.clone(),
            mutants: results.mutants.clone(),
            files: project.map(|project| files(project, &results.coverage)).unwrap_or_default(),
        };
        let is_unsettled = |id: String| results.unsettled.iter().any(|record| record.id == id);
        for note in &results.notes {
            let is_failing = note.topic().finding().is_some_and(is_unsettled);
            details.add_note(note, is_failing || fail_on.contains(&note.kind()));
        }
        details
    }
}

fn finding(finding: crate::finding::Finding) -> Finding {
    Finding {
        worth: Some(finding.cause.worth()),
        also_at: finding.also_at.into_iter().map(Into::into).collect(),
        why: finding.accepted.unwrap_or_default(),
        id: finding.id,
        kind: finding.cause.kind().name().to_owned(),
        target: finding.target,
        place: finding.location.into(),
        message: finding.cause.to_string(),
        source_line: finding.source_line,
        java: finding.java,
        sides: finding.sides,
        values: finding.values,
        remarks: finding.remarks.iter().map(ToString::to_string).collect(),
        explanation: Vec::new(),
        input: finding.input.map(|path| path.display().to_string()),
    }
}

fn targets(project: Option<&Project>, results: &Results) -> Vec<Target> {
    let mut blamed = project.map(|project| most_rejecting(project, results)).unwrap_or_default();
    let target = |(index, result): (usize, &TargetResult)| {
        let method = project.map(|project| (&project.program, project.targets.all[index].method));
        Target {
            name: result.name.clone(),
            place: method.map(|(program, id)| program.location_of(id).into()),
            status: result.status,
            calls: result.calls.all,
            valid_calls: result.calls.valid,
            rejected_most_by: method.and_then(|(_, id)| blamed.remove(&id)),
        }
    };
    results.targets.iter().enumerate().map(target).collect()
}

/// For each method, the conjunct that rejected most of its calls. An inherited conjunct has one count
/// for all overrides, which says nothing about any one of them, so those methods are left out.
fn most_rejecting(project: &Project, results: &Results) -> HashMap<MethodId, String> {
    let rejected = |conjunct_id: &usize| results.conjunct_counts[*conjunct_id].rejected;
    let rejecting = |id| {
        project
            .precondition_conjuncts(id)
            .into_iter()
            .filter(|conjunct_id| rejected(conjunct_id) > 0)
    };
    let called: BTreeSet<_> =
        project.targets.callables.iter().map(|callable| callable.method).collect();
    let mut users: HashMap<usize, usize> = HashMap::new();
    for conjunct_id in called.iter().flat_map(|&id| rejecting(id)) {
        *users.entry(conjunct_id).or_default() += 1;
    }
    let blame = |&id: &MethodId| {
        let conjunct_id = rejecting(id)
            .max_by_key(rejected)
            .filter(|_| rejecting(id).all(|conjunct_id| users[&conjunct_id] == 1))?;
        Some((id, project.conjunct(conjunct_id)?.text))
    };
    called.iter().filter_map(blame).collect()
}

fn rejections(project: &Project, results: &Results) -> Vec<Rejection> {
    let rejecting =
        results.conjunct_counts.iter().enumerate().filter(|(_, counts)| counts.rejected > 0);
    let mut rejections: Vec<_> = rejecting
        .filter_map(|(number, counts)| {
            let conjunct = project.conjunct(number)?;
            Some(Rejection {
                conjunct: conjunct.text,
                method: conjunct.method,
                place: conjunct.location.into(),
                calls: counts.rejected,
            })
        })
        .collect();
    rejections.sort_by_key(|rejection| Reverse(rejection.calls));
    rejections
}

fn files(project: &Project, coverage: &[ClassCoverage]) -> Vec<File> {
    let stubs = project.stubs.iter().flat_map(|stubs| &stubs.program.files);
    let mut files: BTreeMap<_, _> = BTreeMap::new();
    for source in project.program.files.iter().chain(stubs).filter(|source| !source.text.is_empty())
    {
        let path = source.at_line(None).file;
        files.insert(
            path.clone(),
            File { path, text: Some(source.text.clone()), classes: Vec::new() },
        );
    }
    for class in coverage {
        let path = path_of(&project.program, class);
        let file =
            files.entry(path.clone()).or_insert(File { path, text: None, classes: Vec::new() });
        file.classes.push(class.clone());
    }
    files.into_values().collect()
}

/// The source file of a class. One that javac added, such as `Outer$1`, goes with the class around it.
fn path_of(program: &Program, class: &ClassCoverage) -> String {
    let name = class.name.replace('/', ".");
    let mut names =
        std::iter::successors(Some(name.as_str()), |name| Some(name.rsplit_once('$')?.0));
    let known = names.find_map(|name| program.class_index(name));
    known.map_or_else(
        || format!("{}.class", class.name),
        |index| program.file_of(index).at_line(None).file,
    )
}
