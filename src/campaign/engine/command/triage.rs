//! From a command's failures to findings. Failures with the same ending and alike output form a
//! group, and the first input of each group is run a second time and then shrunk.

use super::CommandTarget;
use super::trial::{Stopwatch, Trial};
use crate::campaign::ledger::Ledger;
use crate::campaign::recall::{Replay, Successor};
use crate::command::{Ending, Gist, Run, Runner, telling_lines};
use crate::explain::{Explanation, explain};
use crate::finding::{CommandFailure, Finding, FindingCause};
use crate::input::{Input, shrink};
use crate::interrupt;
use crate::java::string_literal;
use crate::note::gap::Doubt;
use crate::note::{Note, TriageNote};
use crate::store::OpenFinding;
use crate::sync::lock;
use anyhow::Result;
use derive_more::Display;
use std::sync::Mutex;
use tracing::debug;

/// A command whose outputs are all different would otherwise spend all the time in triage.
const MOST_GROUPS: usize = 100;

const MOST_LINES_SHOWN: usize = 6;
const LONGEST_LINE_SHOWN: usize = 300;

/// The failures that count as one.
#[derive(Clone)]
pub struct Group {
    ending: Ending,
    gist: Gist,
    /// By how many words an output may differ: `--max-distance`, plus the difference between two
    /// runs of the group's first input.
    tolerance: usize,
}

impl Group {
    pub fn has(&self, ending: Ending, gist: &Gist) -> bool {
        ending == self.ending && self.gist.distance(gist) <= self.tolerance
    }
}

/// Where a failing input came from, before it was shrunk.
#[derive(Clone, Copy, Display)]
pub enum Origin {
    #[display("a seed file")]
    SeedFile,
    #[display("input {index} of seed {seed}")]
    Generated { index: u64, seed: u64 },
    #[display("an earlier run")]
    EarlierRun,
}

/// Whether a run has shown a finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Triaged {
    New,
    /// The failure belongs to a finding that the ledger has, or is about to get.
    Known,
    /// The run passed, or its failure gave only a note.
    NoFinding,
}

pub struct Triage<'a> {
    target: &'a CommandTarget,
    pub ledger: &'a Ledger<'a>,
    /// False to show a failing input as it was given.
    shrinks: bool,
    stopwatch: Stopwatch,
    groups: Mutex<Vec<Group>>,
    found: Mutex<Vec<(Finding, Input, Group)>>,
}

impl<'a> Triage<'a> {
    pub fn new(target: &'a CommandTarget, ledger: &'a Ledger<'a>, shrinks: bool) -> Self {
        let stopwatch = Stopwatch::default();
        Self {
            target,
            ledger,
            shrinks,
            stopwatch,
            groups: Mutex::default(),
            found: Mutex::default(),
        }
    }

    /// Runs an input, and triages it if it fails.
    pub fn run(
        &self,
        runner: &Runner<'_>,
        input: &Input,
        origin: Option<Origin>,
    ) -> Result<(Run, Triaged)> {
        let whole = self.target.command.timeout;
        let knows_a_hang = lock(&self.found).iter().any(|(.., it)| it.ending == Ending::OutOfTime);
        let timeout = if knows_a_hang { self.stopwatch.short_timeout(runner) } else { whole };
        let run = self.stopwatch.run(runner, &input.bytes().collect::<Vec<_>>(), timeout)?;
        if run.ending == Ending::OutOfTime && timeout < whole {
            self.note(TriageNote::GivenUpAfterHang, None);
            return Ok((run, Triaged::NoFinding));
        }
        self.examine(runner, input, &run, origin).map(|triaged| (run, triaged))
    }

    pub fn replay(&self, runner: &Runner<'_>, earlier: &OpenFinding) -> Result<Replay> {
        let (table, timeout) = (&self.target.unit.table, self.target.command.timeout);
        let input = match earlier
            .bytes(table.max_len)
            .and_then(|bytes| table.codec().read_seed(bytes))
        {
            // Other options may mean another command, for which the input was never meant.
            _ if !earlier.has_same_checks => return Ok(Replay::NotRun(Doubt::OtherOptions)),
            None if self.target.has_pattern => return Ok(Replay::NotRun(Doubt::OutsidePattern)),
            None => return Ok(Replay::NotRun(Doubt::Unfit)),
            Some(input) => input,
        };
        let run = self.stopwatch.run(runner, &input.bytes().collect::<Vec<_>>(), timeout)?;
        Ok(match self.examine(runner, &input, &run, Some(Origin::EarlierRun))? {
            Triaged::New | Triaged::Known => Replay::Failed(vec![Successor::Certain]),
            Triaged::NoFinding if self.target.command.failure(run.ending).is_some() => {
                Replay::Failed(Vec::new())
            }
            Triaged::NoFinding => Replay::Passed(None),
        })
    }

    fn examine(
        &self,
        runner: &Runner<'_>,
        input: &Input,
        run: &Run,
        origin: Option<Origin>,
    ) -> Result<Triaged> {
        let command = &self.target.command;
        let Some(failure) = command.failure(run.ending) else { return Ok(Triaged::NoFinding) };
        let text: Vec<_> = input.bytes().collect();
        let gist = run.gist(&text);
        let is_known = |groups: &[Group]| groups.iter().any(|group| group.has(run.ending, &gist));
        if is_known(&lock(&self.groups)) {
            return Ok(Triaged::Known);
        } else if lock(&self.groups).len() >= MOST_GROUPS {
            self.note(TriageNote::TooManyGroups { most: MOST_GROUPS }, None);
            return Ok(Triaged::NoFinding);
        }
        let again = runner.run(&text, command.timeout)?;
        debug!(first = ?run.ending, second = ?again.ending, "a new kind of failure was run again");
        if again.ending != run.ending {
            if !interrupt::requested() {
                self.note(TriageNote::CommandNotRepeated(failure), Some(input));
            }
            return Ok(Triaged::NoFinding);
        }
        let tolerance = command.max_distance + gist.distance(&again.gist(&text));
        let group = Group { ending: run.ending, gist: gist.clone(), tolerance };
        {
            // Another lane may have been quicker.
            let mut groups = lock(&self.groups);
            if is_known(&groups) {
                return Ok(Triaged::Known);
            }
            groups.push(group.clone());
        }
        let shrunk = if self.shrinks { self.shrink(runner, input, &group)? } else { None };
        let (input, runs) = shrunk.unwrap_or((input.clone(), [run.clone(), again]));
        let finding = self.finding(failure, &input, &runs, origin);
        let Some(finding) = self.ledger.enter(finding, &self.target.unit, &input)? else {
            return Ok(Triaged::Known);
        };
        lock(&self.found).push((finding.clone(), input, group));
        self.ledger.announce([finding]);
        Ok(Triaged::New)
    }

    /// A smaller input with two runs of it. None unless it also fails with the whole timeout, since
    /// the shrinker's trials have only a short one.
    fn shrink(
        &self,
        runner: &Runner<'_>,
        input: &Input,
        group: &Group,
    ) -> Result<Option<(Input, [Run; 2])>> {
        let mut trial = Trial::new(runner, &self.stopwatch, group);
        let shrunk = shrink(&self.target.unit.table, input.clone(), &mut trial)?;
        if shrunk == *input {
            return Ok(None);
        }
        let text: Vec<_> = shrunk.bytes().collect();
        let run = runner.run(&text, self.target.command.timeout)?;
        // The second run tells which words of the output are steady. A hang has no output to compare.
        let again = match run.ending {
            Ending::OutOfTime => run.clone(),
            _ => runner.run(&text, run.took + self.stopwatch.short_timeout(runner))?,
        };
        let is_in_group = |run: &Run| group.has(run.ending, &run.gist(&text));
        Ok((is_in_group(&run) && is_in_group(&again)).then_some((shrunk, [run, again])))
    }

    fn finding(
        &self,
        failure: CommandFailure,
        input: &Input,
        [run, again]: &[Run; 2],
        origin: Option<Origin>,
    ) -> Finding {
        let text: Vec<_> = input.bytes().collect();
        let identity =
            format!("{:?} {}", run.ending, run.gist(&text).steady_words(&again.gist(&text)));
        let cut = |line: &str| line.trim().chars().take(LONGEST_LINE_SHOWN).collect::<String>();
        let mut lines: Vec<_> = telling_lines(&run.output).into_iter().map(cut).collect();
        // Python names the error on its last line, and most other programs on their first.
        let at = if run.output.starts_with("Traceback") { lines.len() - 1 } else { 0 };
        let headline = (at < lines.len()).then(|| lines.remove(at));
        let output =
            lines.into_iter().take(MOST_LINES_SHOWN).map(|line| ("output".to_owned(), line));
        let origin = origin.map(|origin| ("origin".to_owned(), origin.to_string()));
        let cause = FindingCause::Command { failure, headline };
        Finding {
            java: literal(input),
            values: output.chain(origin).collect(),
            ..Finding::new(&identity, cause, self.target.command.line(), self.target.location())
        }
    }

    pub fn explain_findings(&self, runner: &Runner<'_>) -> Result<Vec<Explanation>> {
        let explain = |(finding, input, group): &(Finding, Input, Group)| {
            let mut trial = Trial::new(runner, &self.stopwatch, group);
            let mut explanation = explain(finding, &self.target.unit, input, &mut trial)?;
            if group.ending == Ending::OutOfTime {
                let caveat = "A sample counts as hanging well before --timeout.";
                explanation.caveats.push(caveat.to_owned());
            }
            Ok(explanation)
        };
        lock(&self.found).iter().map(explain).collect()
    }

    fn note(&self, note: TriageNote, input: Option<&Input>) {
        let java = input.map(literal).unwrap_or_default();
        self.ledger.note_once(Note { java, ..Note::new(note, Some(self.target.location())) });
    }
}

fn literal(input: &Input) -> Vec<String> {
    vec![string_literal(String::from_utf8_lossy(&input.bytes().collect::<Vec<_>>()).encode_utf16())]
}
