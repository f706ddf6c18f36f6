//! What came of the mutants, as `summary.json` and `details.json` hold it. Fields may be added; none
//! may be removed or change its meaning.

use super::super::triage::difference;
use super::Case;
use super::examiner::Verdict;
use crate::java::{Location, MethodId};
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MutationScore {
    #[serde(flatten)]
    pub counts: Counts,
    /// The mutants that an interruption has left without a verdict. They are in no other count.
    pub untried: usize,
    pub methods: Vec<MethodScore>,
    pub survivors: Vec<Survivor>,
    pub alike_mutants: Vec<AlikeMutant>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counts {
    pub total: usize,
    pub killed: usize,
    pub survived: usize,
    pub alike: usize,
    /// Those of the alike mutants that no input has reached.
    pub unreached: usize,
    /// Those of the alike mutants with an input that fails in the original too, and so judges nothing.
    pub obscured: usize,
    /// The share of the killed among the mutants that are not alike. None if all are.
    pub score: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MethodScore {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    pub method: String,
    pub file: String,
    pub line: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Survivor {
    #[serde(flatten)]
    pub place: Place,
    pub change: String,
    pub source_line: String,
    pub java: Vec<String>,
    /// The outcomes of the last call, as in "returns -1".
    pub original: String,
    pub mutant: String,
    pub message: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AlikeMutant {
    #[serde(flatten)]
    pub place: Place,
    pub change: String,
    pub reached: bool,
    pub obscured: bool,
}

impl Place {
    pub fn location(&self) -> Location {
        Location { file: self.file.clone(), line: self.line }
    }
}

impl Counts {
    fn add(&mut self, verdict: &Verdict<'_>, is_reached: bool, is_obscured: bool) {
        *match verdict {
            Verdict::Killed => &mut self.killed,
            Verdict::Survived(..) => &mut self.survived,
            Verdict::Alike => &mut self.alike,
        } += 1;
        self.total += 1;
        self.unreached += usize::from(!is_reached);
        self.obscured += usize::from(is_obscured && matches!(verdict, Verdict::Alike));
        let differing = self.killed + self.survived;
        self.score = (differing > 0).then(|| self.killed as f64 / differing as f64);
    }
}

impl MutationScore {
    pub(super) fn of(project: &Project, cases: Vec<Case<'_>>) -> Self {
        let program = &project.program;
        let place =
            |id, Location { file, line }| Place { method: program.display_name(id), file, line };
        let (mut all, mut by_method) = (Self::default(), BTreeMap::<MethodId, Counts>::new());
        for Case { mutant, reaching, verdict, is_obscured: obscured } in cases {
            let reached = !reaching.is_empty();
            let Some(verdict) = verdict else {
                all.untried += 1;
                continue;
            };
            all.counts.add(&verdict, reached, obscured);
            by_method.entry(mutant.method).or_default().add(&verdict, reached, obscured);
            let (place, change) =
                (place(mutant.method, mutant.location.clone()), mutant.change.clone());
            match verdict {
                Verdict::Killed => {}
                Verdict::Alike => {
                    all.alike_mutants.push(AlikeMutant { place, change, reached, obscured });
                }
                Verdict::Survived(unit, witness) => {
                    // A survivor ends, so no timeout comes into its words.
                    let difference =
                        difference::describe(project, &witness.failure, Duration::ZERO);
                    let message = difference.describe(["the original", "the mutant"]);
                    let source_line = program
                        .file_of(mutant.method.class)
                        .line(place.line.unwrap_or(0))
                        .trim()
                        .to_owned();
                    let java = unit.table.printer().to_java(&witness.input, witness.strings);
                    let [original, mutant] = difference.outcomes;
                    all.survivors.push(Survivor {
                        place,
                        change,
                        source_line,
                        java,
                        original,
                        mutant,
                        message,
                    });
                }
            }
        }
        let of_method =
            |(id, counts)| MethodScore { place: place(id, program.location_of(id)), counts };
        Self { methods: by_method.into_iter().map(of_method).collect(), ..all }
    }
}
