//! Proposes the missing `requires` of the methods that throw.
//!
//! A search gives samples of each such method's calls: the values of its [`terms`], and how the call
//! ended. [`learn`] makes a [`clause`] of [`atoms`] that tells them apart, and further searches look
//! for samples that refute it. Then the clause is put into a copy of the source ([`placing`]), which
//! is built and searched like any other program.
//!
//! Invariant: what a suggestion says of a clause was seen in a build that has that very clause.

mod atoms;
mod clause;
mod learn;
mod placing;
mod study;
mod terms;

use crate::campaign::fail_if_interrupted;
use crate::campaign::sampling::Sampler;
use crate::error::setup_error;
use crate::input::Input;
use crate::java::{FileId, MethodId};
use crate::observe::{Ending, Sample};
use crate::progress;
use crate::project::{Options, Project, Unit};
use crate::store::SavedInput;
use anyhow::Result;
use placing::Insertion;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::Duration;
use study::{Example, Study};

/// The program as it is gets so many searches, and so many builds with clauses are tried.
const SEARCHES: usize = 3;
const MOST_BUILDS: usize = 3;
/// One search of a unit takes this long for each of its methods that throw, and once more.
const TIME_PER_METHOD: Duration = Duration::from_millis(100);
/// A method with few samples counts so many times.
const STARVED_FACTOR: u32 = 3;
const MOST_TIME_PER_UNIT: Duration = Duration::from_secs(2);

/// As `suggestions.json` holds it. Fields may be added; none may be removed or change its meaning.
#[derive(Serialize)]
pub struct Suggestion {
    pub method: String,
    pub file: String,
    pub line: Option<usize>,
    /// The expression of the clause. None if there is none to propose, and then `why_none` says why.
    pub requires: Option<String>,
    pub why_none: Option<&'static str>,
    /// A failing call that the clause makes invalid, or any if there is no clause.
    pub keeps_out: Option<Call>,
    /// How many different calls were valid in the search with the clause.
    pub valid_calls: usize,
    pub lets_through: Option<Call>,
    /// How many different calls were seen to return, and for how many of those the clause is false.
    pub passing_calls: usize,
    pub passing_calls_shut_out: usize,
    pub shuts_out: Option<Call>,
}

pub use crate::campaign::sampling::Rerun as Call;

pub struct Suggester<'a> {
    project: &'a Project,
    sampler: Sampler<'a>,
    studies: Vec<Study>,
    /// The encoded inputs to start from, by the name of their unit.
    corpora: HashMap<String, Vec<Vec<u8>>>,
    seed: u64,
}

/// What the search with a clause has shown.
#[derive(Default)]
struct Tried {
    is_checked: bool,
    valid_calls: usize,
    lets_through: Option<Call>,
}

/// Builds the program so that it samples the calls of all its targets.
pub fn build(options: &Options) -> Result<Project> {
    if options.layout.is_compiled
        || options.layout.driver.is_some()
        || options.old.is_some()
        || !options.checks_contracts
        || !options.specifications.is_empty()
    {
        let help = "do a `jmlfuzz run` on the sources, without --driver, --spec or --checker none";
        return Err(setup_error(
            "suggest is for sources that can hold contracts, and the latest run had none",
            help,
        ));
    }
    let mut project = Project::build(options)?;
    for callable in project.targets.callables.iter().filter(|it| it.is_target && !it.drives()) {
        let Some(id) = callable.written_call() else { continue };
        let terms = terms::of(&project.program, &project.contracts, id, callable.operands.len());
        project.executable.callables[callable.index].readings =
            terms.into_iter().map(|it| it.reading).collect();
    }
    Ok(project)
}

impl<'a> Suggester<'a> {
    /// Replays the saved inputs, and so learns which methods throw.
    pub fn start(project: &'a Project, saved: &[SavedInput], seed: u64) -> Result<Self> {
        let _step = progress::step("Running the saved inputs");
        let (mut sampler, mut corpora) =
            (Sampler::start(project, seed)?, HashMap::<_, Vec<_>>::new());
        let mut throwers = BTreeSet::new();
        for file in saved {
            fail_if_interrupted()?;
            let Some((unit, input)) = file.decode(&project.targets) else { continue };
            corpora.entry(unit.name.clone()).or_default().push(unit.table.codec().to_bytes(&input));
            throwers.extend(sampler.throwers(unit, &input, file.is_of_finding)?);
        }
        let study = |id: MethodId| {
            let units = project.targets.units.iter().filter(|unit| unit.table.pairing.is_none());
            let mut subjects = units.flat_map(|unit| {
                unit.table.callables[..unit.table.subjects].iter().map(move |it| (unit, it))
            });
            let (unit, callable) = subjects
                .find(|(_, it)| it.written_call() == Some(id) && it.is_target && !it.drives())?;
            let terms =
                terms::of(&project.program, &project.contracts, id, callable.operands.len());
            (!project.program.is_library(id.class))
                .then(|| Study::new(id, unit.name.clone(), terms))
        };
        let studies = throwers.into_iter().filter_map(study).collect();
        Ok(Self { project, sampler, studies, corpora, seed })
    }

    pub fn suggest(&mut self, options: &mut Options) -> Result<Vec<Suggestion>> {
        let learning = progress::step("Looking for what the failing calls have in common");
        for _ in 0..SEARCHES {
            search(
                self.project,
                &mut self.sampler,
                &mut self.studies,
                &mut self.corpora,
                |_, _, _| {},
            )?;
            self.learn(|_| true);
        }
        drop(learning);
        let mut tried = Vec::new();
        for builds_left in (0..MOST_BUILDS).rev() {
            tried = self.try_clauses(options)?;
            if builds_left == 0 || !self.learn(|index| tried[index].lets_through.is_some()) {
                break;
            }
        }
        (0..tried.len()).zip(tried).map(|(index, tried)| self.conclude(index, tried)).collect()
    }

    /// Adds the clauses to the user's files, and gives the paths of those.
    pub fn write(&self, options: &Options) -> Result<Vec<PathBuf>> {
        let write = |(file, insertions): (FileId, Vec<_>)| {
            self.project.add_to_source(options, file, &insertions)?;
            Ok(self.project.program.files[file].path.clone())
        };
        self.insertions().into_iter().map(write).collect()
    }

    /// Tells whether any clause has changed.
    fn learn(&mut self, is_wanted: impl Fn(usize) -> bool) -> bool {
        let mut has_changed = false;
        for (_, study) in self.studies.iter_mut().enumerate().filter(|(index, _)| is_wanted(*index))
        {
            if let Some(unit) =
                unit_of(self.project, study).filter(|_| !inherits(self.project, study.method))
            {
                has_changed |= study.learn(&unit.dictionary.integers);
            }
        }
        has_changed
    }

    fn insertions(&self) -> BTreeMap<FileId, Vec<Insertion>> {
        let (Project { program, contracts, .. }, mut by_file) =
            (self.project, BTreeMap::<_, Vec<_>>::new());
        for study in self.studies.iter().filter(|it| !it.clause.0.is_empty()) {
            for (file, insertion) in
                placing::insertions(program, contracts, study.method, &study.jml())
            {
                by_file.entry(file).or_default().push(insertion);
            }
        }
        for insertions in by_file.values_mut() {
            insertions.sort();
        }
        by_file
    }

    /// Builds the program with all clauses, and searches that.
    fn try_clauses(&mut self, options: &mut Options) -> Result<Vec<Tried>> {
        let (files, mut tried) = (&self.project.program.files, Vec::new());
        tried.resize_with(self.studies.len(), Tried::default);
        let edit = |(file, insertions): (FileId, Vec<_>)| {
            (files[file].path.clone(), placing::apply(&files[file].text, &insertions))
        };
        options.edited = self.insertions().into_iter().map(edit).collect();
        if options.edited.is_empty() {
            return Ok(tried);
        }
        let mut guarded = Project::build(options)?;
        // The samples must mean what they did without the clauses.
        for setup in &mut guarded.executable.callables {
            if let Some(first) =
                self.project.executable.callables.iter().find(|it| it.signature == setup.signature)
            {
                (setup.readings, setup.may_refuse) = (first.readings.clone(), first.may_refuse);
            }
        }
        let _step = progress::step("Fuzzing with the new clauses");
        self.seed = self.seed.wrapping_add(SEARCHES as u64);
        let (mut sampler, mut failing) = (Sampler::start(&guarded, self.seed)?, Vec::new());
        search(
            &guarded,
            &mut sampler,
            &mut self.studies,
            &mut self.corpora,
            |index, sample, encode| {
                tried[index].valid_calls += 1;
                if matches!(sample.ending, Ending::Throws | Ending::StackOverflow) {
                    failing.push((
                        index,
                        Example {
                            ending: sample.ending,
                            numbers: sample.numbers.clone(),
                            input: encode(),
                        },
                    ));
                }
            },
        )?;
        for (index, (study, tried)) in self.studies.iter().zip(&mut tried).enumerate() {
            let is_doubted =
                |project: &Project| project.contracts.is_doubted(&project.program, study.method);
            let (clause, mut mistakes) =
                (study.jml(), guarded.notes.iter().filter_map(|note| note.mistake.as_ref()));
            let is_wrong =
                mistakes.any(|line| [&*line.before, &line.after].concat().contains(&clause));
            tried.is_checked = !is_wrong && (is_doubted(self.project) || !is_doubted(&guarded));
            let own = failing.iter().filter(|it| it.0 == index).map(|it| &it.1);
            tried.lets_through = simplest(&guarded, &mut sampler, study, own)?;
        }
        Ok(tried)
    }

    /// A clause that has not stood its trial is withdrawn.
    fn conclude(&mut self, index: usize, tried: Tried) -> Result<Suggestion> {
        let (project, study) = (self.project, &mut self.studies[index]);
        let passing_calls = study.ending_in(Ending::Returns).count();
        let why_none = match study.clause.0[..] {
            _ if inherits(project, study.method) => {
                Some("it inherits a contract, and an override cannot ask for more")
            }
            [] if study.terms.is_empty() => {
                Some("it has no parameter or visible state that a clause could speak of")
            }
            [] if passing_calls == 0 => Some("no call was seen to return"),
            [] => Some(
                "nothing in its parameters and visible state tells the failing calls from the others",
            ),
            _ if !tried.is_checked => Some("the clause that was found could not be checked"),
            _ if tried.valid_calls == 0 => Some("no valid call was found with the clause"),
            _ => None,
        };
        if why_none.is_some() {
            study.clause.0.clear();
        }
        let is_excluded = |it: &&Example| !study.clause.admits(&it.numbers);
        let failing = study
            .examples
            .iter()
            .filter(|it| it.ending != Ending::Returns && (why_none.is_some() || is_excluded(it)));
        let shut_out = || study.ending_in(Ending::Returns).filter(is_excluded);
        let location = project.program.location_of(study.method);
        Ok(Suggestion {
            method: project.program.display_name(study.method),
            file: location.file,
            line: location.line,
            requires: why_none.is_none().then(|| study.jml()),
            why_none,
            keeps_out: simplest(project, &mut self.sampler, study, failing)?,
            valid_calls: tried.valid_calls,
            lets_through: tried.lets_through.filter(|_| why_none.is_none()),
            passing_calls,
            passing_calls_shut_out: shut_out().count(),
            shuts_out: simplest(project, &mut self.sampler, study, shut_out())?,
        })
    }
}

/// Searches each unit that has a study, and gives the samples to the studies and to `watch`.
fn search<'p>(
    project: &'p Project,
    sampler: &mut Sampler<'p>,
    studies: &mut [Study],
    corpora: &mut HashMap<String, Vec<Vec<u8>>>,
    mut watch: impl FnMut(usize, &Sample, &dyn Fn() -> Vec<u8>),
) -> Result<()> {
    for unit in &project.targets.units {
        let own = || studies.iter().filter(|it| it.unit == unit.name);
        let methods: u32 = own()
            .map(|it| if it.is_starved() && !it.examples.is_empty() { STARVED_FACTOR } else { 1 })
            .sum();
        if methods == 0 {
            continue;
        }
        let (codec, corpus) = (unit.table.codec(), corpora.entry(unit.name.clone()).or_default());
        let seeds = own().flat_map(Study::seeds).chain(corpus.iter().map(Vec::as_slice));
        let first: Vec<Input> = seeds.filter_map(|bytes| codec.read_seed(bytes)).collect();
        let time = (TIME_PER_METHOD * (methods + 1)).min(MOST_TIME_PER_UNIT);
        let kept = sampler.search((unit, first), time, |sample, input| {
            let called = project.targets.callables.get(sample.callable).map(|it| it.method);
            let is_it = |it: &Study| Some(it.method) == called && it.unit == unit.name;
            if let Some(index) = studies.iter().position(is_it) {
                let encode = || codec.to_bytes(&input());
                watch(index, &sample, &encode);
                studies[index].add(sample, encode);
            }
        })?;
        corpus.extend(kept.iter().map(|input| codec.to_bytes(input)));
        corpus.sort();
        corpus.dedup();
        fail_if_interrupted()?;
    }
    Ok(())
}

/// The simplest of some examples that ends in the same way when it runs once more.
fn simplest<'e>(
    project: &Project,
    sampler: &mut Sampler<'_>,
    study: &Study,
    examples: impl Iterator<Item = &'e Example>,
) -> Result<Option<Call>> {
    const MOST_TRIES: usize = 8;
    let (Some(unit), mut examples) = (unit_of(project, study), examples.collect::<Vec<_>>()) else {
        return Ok(None);
    };
    examples.sort_by_key(|it| it.complexity());
    for example in examples.into_iter().take(MOST_TRIES) {
        let Some(input) = unit.table.codec().read_seed(&example.input) else { continue };
        match sampler.rerun(unit, &input)? {
            Some(call) if example.ending == Ending::Returns => {
                return Ok(Some(Call { failure: None, ..call }));
            }
            Some(call) if call.failure.is_some() => {
                // The call may be one of a long walk.
                let alone = unit.table.pruner().only_for(&input, input.calls.len() - 1);
                let shorter = sampler.rerun(unit, &alone)?.filter(|it| it.failure == call.failure);
                return Ok(shorter.or(Some(call)));
            }
            _ => {}
        }
    }
    Ok(None)
}

fn unit_of<'p>(project: &'p Project, study: &Study) -> Option<&'p Unit> {
    project.targets.units.iter().find(|unit| unit.name == study.unit)
}

fn inherits(Project { program, contracts, .. }: &Project, id: MethodId) -> bool {
    contracts.cases_of(program, id).count()
        > contracts.methods.get(&id).map_or(0, |it| it.cases.len())
}
