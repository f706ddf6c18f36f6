//! From a command's failures to findings: one for each group of alike outputs, seen twice and reduced.

use super::Subject;
use crate::command::{Ending, Gist, Run, Runner, telling_lines};
use crate::explain::{Explanation, Judge, Verdict, explain};
use crate::finding::{Finding, FindingKind};
use crate::hash::stable_hash;
use crate::input::{Input, Oracle, shrink};
use crate::interrupt;
use crate::java::string_literal;
use crate::note::{Note, NoteKind};
use crate::store::Store;
use crate::sync::lock;
use anyhow::Result;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Outputs that are all different would otherwise take all the time.
const MOST_GROUPS: usize = 100;

const MOST_RUNS_TO_REDUCE: usize = 3000;
const LONGEST_REDUCING: Duration = Duration::from_mins(1);

const SAMPLES: usize = 200;
const LONGEST_SAMPLING: Duration = Duration::from_mins(2);

/// Where a hang is known, a run is given up after this many times the longest that has ended.
const PATIENCE_FACTOR: u32 = 5;
const LEAST_PATIENCE: Duration = Duration::from_millis(200);

const MOST_LINES_SHOWN: usize = 6;
const LONGEST_LINE_SHOWN: usize = 300;

/// The failures that count as one.
#[derive(Clone)]
pub struct Group {
    ending: Ending,
    gist: Gist,
    /// In words: what the user allows, and what two runs of one input differed by.
    tolerance: usize,
}

pub struct Found {
    pub finding: Finding,
    input: Input,
    group: Group,
}

pub struct Triage<'a> {
    pub subject: &'a Subject,
    /// False to show a failing input as it was given.
    pub shrinks: bool,
    pub store: Option<&'a Store>,
    pub ledger: Mutex<Ledger>,
}

#[derive(Default)]
pub struct Ledger {
    groups: Vec<Group>,
    /// Of the runs that have ended by themselves.
    longest_run: Duration,
    pub found: Vec<Found>,
    pub notes: BTreeSet<Note>,
}

impl Group {
    /// What a program has printed by the time that it is stopped says little.
    fn gist(input: &[u8], run: &Run) -> Gist {
        let was_stopped = matches!(run.ending, Ending::OutOfTime | Ending::OutOfMemory);
        Gist::new(if was_stopped { "" } else { &run.output }, input)
    }

    fn has(&self, ending: Ending, gist: &Gist) -> bool {
        ending == self.ending && self.gist.distance(gist) <= self.tolerance
    }
}

impl Ledger {
    pub fn findings(&self) -> Vec<Finding> {
        self.found.iter().map(|found| found.finding.clone()).collect()
    }
}

impl Triage<'_> {
    /// Gives the run, and the finding if it shows a new one.
    pub fn run(
        &self,
        runner: &Runner<'_>,
        input: &Input,
        origin: &str,
    ) -> Result<(Run, Option<Finding>)> {
        let (timeout, text) = (self.subject.command.timeout, input.bytes().collect::<Vec<_>>());
        let is_hang = |found: &Found| found.group.ending == Ending::OutOfTime;
        let knows_a_hang = lock(&self.ledger).found.iter().any(is_hang);
        let patience = if knows_a_hang { self.short_patience() } else { timeout };
        let run = self.timed(runner, &text, patience)?;
        let found = if run.ending == Ending::OutOfTime && patience < timeout {
            let message = "once a hang was known, slow inputs were given up before --timeout";
            self.note(NoteKind::Slow, message, None);
            None
        } else if run.ending.is_failure() {
            self.examine(runner, input, &run, origin)?
        } else {
            None
        };
        Ok((run, found))
    }

    fn timed(&self, runner: &Runner<'_>, text: &[u8], patience: Duration) -> Result<Run> {
        let run = runner.run(text, patience)?;
        if run.ending != Ending::OutOfTime {
            let longest = &mut lock(&self.ledger).longest_run;
            *longest = run.took.max(*longest);
        }
        Ok(run)
    }

    fn short_patience(&self) -> Duration {
        let patience = PATIENCE_FACTOR * lock(&self.ledger).longest_run;
        patience.max(LEAST_PATIENCE).min(self.subject.command.timeout)
    }

    fn examine(
        &self,
        runner: &Runner<'_>,
        input: &Input,
        run: &Run,
        origin: &str,
    ) -> Result<Option<Finding>> {
        let (command, text) = (&self.subject.command, input.bytes().collect::<Vec<_>>());
        let gist = Group::gist(&text, run);
        let is_known = |ledger: &Ledger| ledger.groups.iter().any(|it| it.has(run.ending, &gist));
        if is_known(&lock(&self.ledger)) {
            return Ok(None);
        } else if lock(&self.ledger).groups.len() >= MOST_GROUPS {
            let message = format!(
                "failures beyond the first {MOST_GROUPS} kinds were not looked at; --max-distance groups more"
            );
            self.note(NoteKind::Unchecked, &message, None);
            return Ok(None);
        }
        let again = runner.run(&text, command.timeout)?;
        if again.ending != run.ending {
            let message = format!("this did not happen a second time: {}", self.ending(run.ending));
            self.note(NoteKind::Flaky, &message, Some(input));
            return Ok(None);
        }
        let tolerance = command.max_distance + gist.distance(&Group::gist(&text, &again));
        let group = Group { ending: run.ending, gist: gist.clone(), tolerance };
        {
            // Another worker may have been quicker.
            let mut ledger = lock(&self.ledger);
            if is_known(&ledger) {
                return Ok(None);
            }
            ledger.groups.push(group.clone());
        }
        let (input, runs) =
            self.reduced(runner, input, &group)?.unwrap_or((input.clone(), [run.clone(), again]));
        let mut finding = self.finding(&input, &runs, origin);
        let mut ledger = lock(&self.ledger);
        if ledger.found.iter().any(|known| known.finding.id == finding.id) {
            return Ok(None);
        } else if let Some(store) = self.store {
            store.save_finding(&self.subject.unit, &mut finding, &input)?;
        }
        ledger.found.push(Found { finding: finding.clone(), input, group });
        Ok(Some(finding))
    }

    /// None unless a smaller input fails again, with all the time allowed.
    fn reduced(
        &self,
        runner: &Runner<'_>,
        input: &Input,
        group: &Group,
    ) -> Result<Option<(Input, [Run; 2])>> {
        if !self.shrinks {
            return Ok(None);
        }
        let mut trial = Trial { triage: self, runner, group, runs: 0, started: Instant::now() };
        let shrunk = shrink(&self.subject.unit.table, input.clone(), &mut trial)?;
        if shrunk == *input {
            return Ok(None);
        }
        let text: Vec<_> = shrunk.bytes().collect();
        let run = runner.run(&text, self.subject.command.timeout)?;
        // A second output tells which words are steady, and a hang has none.
        let is_hang = run.ending == Ending::OutOfTime;
        let again = if is_hang {
            run.clone()
        } else {
            runner.run(&text, run.took + self.short_patience())?
        };
        let is_in_group = |run: &Run| group.has(run.ending, &Group::gist(&text, run));
        Ok((is_in_group(&run) && is_in_group(&again)).then_some((shrunk, [run, again])))
    }

    pub fn explain(&self, runner: &Runner<'_>, found: &Found) -> Result<Explanation> {
        let Found { finding, input, group } = found;
        let mut trial = Trial { triage: self, runner, group, runs: 0, started: Instant::now() };
        let mut explanation = explain(finding, &self.subject.unit, input, &mut trial)?;
        if group.ending == Ending::OutOfTime {
            let caveat = "A sample counts as hanging well before --timeout.";
            explanation.caveats.push(caveat.to_owned());
        }
        Ok(explanation)
    }

    fn ending(&self, ending: Ending) -> String {
        let command = &self.subject.command;
        match ending {
            Ending::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => format!("ended by {name}"),
                None => format!("ended by signal {signal}"),
            },
            Ending::OutOfTime => {
                format!(
                    "hang: it does not end within {}",
                    humantime::format_duration(command.timeout)
                )
            }
            Ending::OutOfMemory => format!("it takes more than {} MiB", command.memory_limit >> 20),
            Ending::Status(status) => format!("exit status {status}"),
            Ending::Passed | Ending::Invalid | Ending::Interrupted => String::new(),
        }
    }

    fn finding(&self, input: &Input, runs @ [run, _]: &[Run; 2], origin: &str) -> Finding {
        let text: Vec<_> = input.bytes().collect();
        let [one, other] = runs.each_ref().map(|run| Group::gist(&text, run));
        let name = format!("{:?} {}", run.ending, one.steady_words(&other));
        let lines = telling_lines(&run.output).into_iter();
        let cut = |line: &str| line.trim().chars().take(LONGEST_LINE_SHOWN).collect::<String>();
        let mut lines: Vec<_> = lines.map(cut).collect();
        // Python names the error last.
        let at = if run.output.starts_with("Traceback") { lines.len() - 1 } else { 0 };
        let headline = (at < lines.len()).then(|| format!(": {}", lines.remove(at)));
        let output =
            lines.into_iter().take(MOST_LINES_SHOWN).map(|line| ("output".to_owned(), line));
        let origin = (!origin.is_empty()).then(|| ("origin".to_owned(), origin.to_owned()));
        Finding {
            id: format!("{:06x}", stable_hash(&name) >> 8),
            kind: if run.ending == Ending::OutOfTime {
                FindingKind::Hang
            } else {
                FindingKind::Exit
            },
            target: self.subject.command.line(),
            location: self.subject.location(),
            message: self.ending(run.ending) + &headline.unwrap_or_default(),
            source_line: None,
            java: literal(input),
            sides: None,
            values: output.chain(origin).collect(),
            input: None,
        }
    }

    /// Of those with one message, the first stays.
    pub fn note(&self, kind: NoteKind, message: &str, input: Option<&Input>) {
        let (notes, java) = (&mut lock(&self.ledger).notes, input.map(literal).unwrap_or_default());
        let is_cut_off = input.is_some() && interrupt::requested();
        if !is_cut_off && notes.iter().all(|note| note.message() != message) {
            notes.insert(Note { java, ..Note::new(kind, Some(self.subject.location()), message) });
        }
    }
}

fn literal(input: &Input) -> Vec<String> {
    vec![string_literal(String::from_utf8_lossy(&input.bytes().collect::<Vec<_>>()).encode_utf16())]
}

/// Runs the variants of a failing input.
struct Trial<'t> {
    triage: &'t Triage<'t>,
    runner: &'t Runner<'t>,
    group: &'t Group,
    runs: usize,
    started: Instant,
}

impl Trial<'_> {
    fn verdict(&mut self, input: &Input) -> Result<Verdict> {
        let text: Vec<_> = input.bytes().collect();
        let run = self.triage.timed(self.runner, &text, self.triage.short_patience())?;
        self.runs += 1;
        Ok(match run.ending {
            ending if self.group.has(ending, &Group::gist(&text, &run)) => Verdict::Same,
            Ending::Passed => Verdict::Passed,
            Ending::Invalid | Ending::Interrupted | Ending::OutOfTime => Verdict::Unknown,
            _ => Verdict::Other,
        })
    }
}

impl Oracle for Trial<'_> {
    fn first_failing(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        for candidate in candidates {
            if Oracle::has_patience(self) && self.verdict(candidate)? == Verdict::Same {
                return Ok(Some(candidate.clone()));
            }
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.runs < MOST_RUNS_TO_REDUCE
            && self.started.elapsed() < LONGEST_REDUCING
            && !interrupt::requested()
    }
}

impl Judge for Trial<'_> {
    fn judge(&mut self, inputs: &[Input]) -> Result<Vec<Verdict>> {
        inputs.iter().map(|input| self.verdict(input)).collect()
    }

    fn samples(&self) -> usize {
        SAMPLES
    }

    fn has_patience(&self) -> bool {
        self.started.elapsed() < LONGEST_SAMPLING && !interrupt::requested()
    }
}
