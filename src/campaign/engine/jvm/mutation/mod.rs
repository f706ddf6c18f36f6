//! Whether the contracts would notice a wrong program: tries each mutant on the corpus, and then on
//! a short search, beside the original.
//!
//! Invariant: a failure counts against a mutant only if the same input passes with the mutant
//! switched off. So a finding in the original kills nothing.

mod examiner;
mod score;

pub use score::{Counts, MutationScore, Survivor};

use super::STALL;
use crate::campaign::Settings;
use crate::input::{Input, complexity};
use crate::project::{Mutant, Project, Unit};
use crate::store::InputStore;
use crate::sync::lock;
use crate::worker::{Batch, Budget, Mode, Variant, Worker, Workers};
use crate::{interrupt, progress};
use anyhow::Result;
use examiner::{Examiner, Verdict};
use std::collections::HashMap;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

/// Without `--time`, the mutants that the corpus has not killed share this time on each worker,
/// within the limits that follow.
const USUAL_TIME: Duration = Duration::from_secs(2);
const SHORTEST_SEARCH: Duration = Duration::from_millis(30);
const LONGEST_USUAL_SEARCH: Duration = Duration::from_millis(400);

/// The inputs of one unit that reach a mutant, the simplest first.
type Reaching<'a> = (&'a Unit, Vec<Input>);

/// The trial of all mutants of a program whose corpus has just been brought up to date.
pub struct Trial<'a> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    pub settings: &'a Settings,
    /// For the searches of all mutants together.
    pub time: Option<Duration>,
}

struct Case<'a> {
    mutant: &'a Mutant,
    reaching: Vec<Reaching<'a>>,
    /// None until the mutant has been tried.
    verdict: Option<Verdict<'a>>,
    is_obscured: bool,
}

impl<'a> Trial<'a> {
    /// How long the original is searched without `--time`. Waiting until nothing new comes would
    /// take longer than all its mutants do.
    pub fn time_for_original(project: &Project) -> Duration {
        Duration::from_secs(1) + Duration::from_millis(50) * project.targets.all.len() as u32
    }

    pub fn run(&self, corpus: &InputStore) -> Result<MutationScore> {
        let prepare = |_| self.workers.prepare(Variant::Mutating, STALL, None);
        let mut workers: Vec<_> = (0..self.settings.workers).map(prepare).collect::<Result<_>>()?;
        let mut cases = self.cases(&mut workers[0], corpus)?;
        self.for_each(
            "Running the corpus on the mutants",
            &mut workers,
            cases.iter_mut().collect(),
            |examiner, case| examiner.replay(&case.reaching),
        )?;

        let is_alive = |case: &&mut Case<'_>| {
            !case.reaching.is_empty() && !matches!(case.verdict, Some(Verdict::Killed))
        };
        let alive: Vec<_> = cases.iter_mut().filter(is_alive).collect();
        let share = |time: Duration| time * workers.len() as u32 / alive.len().max(1) as u32;
        let time = self
            .time
            .map_or(share(USUAL_TIME).min(LONGEST_USUAL_SEARCH), share)
            .max(SHORTEST_SEARCH);
        self.for_each(
            "Searching for inputs that kill a mutant",
            &mut workers,
            alive,
            |examiner, case| examiner.search(&case.reaching, case.verdict.take(), time),
        )?;

        let survivors =
            cases.iter_mut().filter(|case| matches!(case.verdict, Some(Verdict::Survived(..))));
        self.for_each(
            "Confirming the survivors",
            &mut workers,
            survivors.collect(),
            |examiner, case| examiner.confirm_afresh(case.verdict.take()),
        )?;
        Ok(MutationScore::of(self.project, cases))
    }

    /// The mutants that are asked for, each with the inputs that reach it.
    fn cases(&self, worker: &mut Worker<'_>, corpus: &InputStore) -> Result<Vec<Case<'a>>> {
        let Project { program, targets, mutants, .. } = self.project;
        let mut by_counter: HashMap<usize, Vec<Reaching<'a>>> =
            mutants.iter().map(|mutant| (mutant.counter, Vec::new())).collect();
        for unit in &targets.units {
            let mut inputs = corpus.resume(unit, false)?;
            inputs.sort_by_cached_key(|input| complexity(&unit.table, input));
            let mut done = 0;
            while done < inputs.len() && !interrupt::requested() {
                let result = worker.run(
                    &Batch::of(&unit.table, &inputs[done..]),
                    Mode::Trace,
                    Budget::FULL,
                    None,
                )?;
                for outcome in &result.outcomes {
                    for (entry, _) in &outcome.features {
                        let Some(reaching) = by_counter.get_mut(&(entry / 2)) else { continue };
                        let input = inputs[done + outcome.index].clone();
                        match reaching.last_mut() {
                            Some((last, inputs)) if last.name == unit.name => inputs.push(input),
                            _ => reaching.push((unit, vec![input])),
                        }
                    }
                }
                done += result.executed.max(1);
            }
        }
        let case = |mutant: &'a Mutant| {
            let mut reaching = by_counter.remove(&mutant.counter).unwrap_or_default();
            // A method's own contract is the likeliest to notice.
            reaching.sort_by_key(|(unit, _)| {
                unit.table.callables[..unit.table.subjects]
                    .iter()
                    .all(|it| it.method != mutant.method)
            });
            let is_target = targets.all.iter().any(|target| target.method == mutant.method);
            let is_helper = program.method(mutant.method).is_private() && !reaching.is_empty();
            let is_of_tests = self.project.is_in_tests(&mutant.location)
                || targets.test_classes.contains(&mutant.method.class);
            let is_left_out = if targets.is_narrowed {
                !is_helper
            } else {
                program.method(mutant.method).is_main()
            };
            (!is_of_tests && (is_target || !is_left_out)).then_some(Case {
                mutant,
                reaching,
                verdict: None,
                is_obscured: false,
            })
        };
        Ok(mutants.iter().filter_map(case).collect())
    }

    /// Shares some cases out among the workers. A case that an interruption cuts short gets no verdict.
    fn for_each(
        &self,
        title: &'static str,
        workers: &mut [Worker<'a>],
        cases: Vec<&mut Case<'a>>,
        judge: impl Fn(&mut Examiner<'a, '_>, &mut Case<'a>) -> Result<Verdict<'a>> + Sync,
    ) -> Result<()> {
        let (step, count) = (progress::step(title), cases.len());
        let waiting = Mutex::new(cases.into_iter().enumerate());
        let work = |worker: &mut Worker<'a>| -> Result<()> {
            loop {
                let Some((done, case)) = lock(&waiting).next() else { return Ok(()) };
                step.count(done, count);
                worker.mutant = Some(case.mutant.counter);
                let mut examiner = Examiner { trial: self, worker, is_obscured: false };
                let verdict =
                    (!interrupt::requested()).then(|| judge(&mut examiner, case)).transpose()?;
                case.is_obscured |= examiner.is_obscured;
                case.verdict = verdict.filter(|_| !interrupt::requested());
            }
        };
        thread::scope(|scope| {
            let threads: Vec<_> =
                workers.iter_mut().map(|worker| scope.spawn(|| work(worker))).collect();
            threads.into_iter().try_for_each(|it| {
                it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }
}
