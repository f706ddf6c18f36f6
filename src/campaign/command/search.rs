//! A campaign against a command. Nothing guides it, so each input follows from the seed and its number.

use super::Subject;
use super::triage::Triage;
use crate::campaign::results::{NOT_TESTED, Progress, Results, Status, TargetResult};
use crate::campaign::supervise::Supervisor;
use crate::campaign::timeline::Timeline;
use crate::campaign::unsettled::Doubt;
use crate::campaign::{Event, Observer, Settings};
use crate::command::{Ending, Runner};
use crate::hash::stable_hash;
use crate::input::Input;
use crate::interrupt;
use crate::note::NoteKind;
use crate::store::{Fate, Record, Store};
use crate::sync::lock;
use crate::worker::Calls;
use anyhow::Result;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

/// Without a limit, the run ends after this many inputs in a row without a new finding, or after as
/// long a wait, whichever comes first.
const QUIET_RUNS: u64 = 10_000;
const QUIET_TIME: Duration = Duration::from_mins(1);

struct Search<'a> {
    triage: Triage<'a>,
    settings: &'a Settings,
    store: &'a Store,
    seed: u64,
    /// They run before the generated inputs.
    seeds: Vec<Input>,
    events: Sender<Event>,
    has_failed: AtomicBool,
    claimed_runs: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    progress: Progress,
    passed: u64,
    /// The runs and the time at the latest finding.
    last_news: (u64, Duration),
    timeline: Timeline,
    fixed: Vec<Record>,
    /// The earlier findings that could not be judged.
    open: Vec<(Record, Doubt)>,
}

impl Subject {
    pub fn fuzz(
        &self,
        settings: &Settings,
        store: &Store,
        observer: &mut impl Observer,
    ) -> Result<Results> {
        let (events, received) = mpsc::channel();
        let node = settings.named_node.as_deref().map_or(0, stable_hash);
        let search = Search {
            triage: Triage {
                subject: self,
                shrinks: true,
                store: Some(store),
                ledger: Mutex::default(),
            },
            settings,
            store,
            // A scheduler starts all nodes with the same options.
            seed: settings.seed ^ (u64::from(node) << 32),
            seeds: settings
                .seeds
                .iter()
                .filter_map(|bytes| self.unit.table.read_seed(bytes))
                .collect(),
            events,
            has_failed: AtomicBool::new(false),
            claimed_runs: AtomicU64::new(0),
            state: Mutex::default(),
        };
        search.recall()?;
        let Search { events, has_failed, state, triage, .. } = &search;
        let progress = || {
            let findings = lock(&triage.ledger).found.len();
            (lock(state).progress.clone(), findings)
        };
        let supervisor = Supervisor { store, events, received: &received, has_failed };
        supervisor.run(settings.workers, |_| search.lane(), progress, observer)?;
        Ok(search.results())
    }
}

impl Search<'_> {
    /// Runs the inputs of earlier findings.
    fn recall(&self) -> Result<()> {
        let Self { triage, store, .. } = self;
        let runner = Runner::new(&triage.subject.command)?;
        for earlier in store.open_findings() {
            let input = triage.subject.input_of(&earlier);
            let record = earlier.record;
            let input = match input {
                Ok(input) if !interrupt::requested() => input,
                other => {
                    let doubt = other.err().unwrap_or(Doubt::NotReplayed);
                    lock(&self.state).open.push((record, doubt));
                    continue;
                }
            };
            let (run, found) = triage.run(&runner, &input, "an earlier run")?;
            let is_there = lock(&triage.ledger).found.iter().any(|it| it.finding.id == record.id);
            if let Some(finding) = found {
                let _ = self.events.send(Event::Found(vec![finding]));
            }
            if interrupt::requested() {
                lock(&self.state).open.push((record, Doubt::NotReplayed));
            } else if !run.ending.is_failure() {
                let fixed = Record { state: Fate::Fixed, ..record };
                store.write_record(fixed.clone())?;
                let _ = self.events.send(Event::Fixed(fixed.clone().into()));
                lock(&self.state).fixed.push(fixed);
            } else if lock(&triage.ledger).found.is_empty() {
                lock(&self.state).open.push((record, Doubt::NoVerdict));
            } else if !is_there {
                store.write_record(Record { state: Fate::Changed, ..record })?;
            }
        }
        Ok(())
    }

    fn lane(&self) -> Result<()> {
        let subject = self.triage.subject;
        let (runner, mut searched) = (Runner::new(&subject.command)?, Duration::ZERO);
        while let Some(number) = self.claim(searched) {
            let (input, origin) = match number.checked_sub(self.seeds.len() as u64) {
                None => (self.seeds[number as usize].clone(), "a seed file".to_owned()),
                Some(index) => {
                    let made =
                        subject.grammar.generate_nth(self.seed, index, subject.unit.table.max_len);
                    (Input::of_raw(made.into()), format!("input {index} of seed {}", self.seed))
                }
            };
            let (run, found) = self.triage.run(&runner, &input, &origin)?;
            searched += run.took;
            let findings = lock(&self.triage.ledger).found.len();
            let State { progress, passed, last_news, timeline, .. } = &mut *lock(&self.state);
            if run.ending != Ending::Interrupted {
                progress.runs += 1;
                progress.valid_runs += u64::from(run.ending != Ending::Invalid);
                *passed += u64::from(run.ending == Ending::Passed);
            }
            progress.searched = progress.searched.max(searched);
            timeline.record(progress, findings);
            if let Some(finding) = found {
                *last_news = (progress.runs, progress.searched);
                let _ = self.events.send(Event::Found(vec![finding]));
            }
        }
        Ok(())
    }

    /// The number of the next run, for a lane that has searched so long. None at the end.
    fn claim(&self, searched: Duration) -> Option<u64> {
        let Settings { time, runs, fail_fast, .. } = *self.settings;
        let has_finding = !lock(&self.triage.ledger).found.is_empty();
        let State { progress, last_news, .. } = &*lock(&self.state);
        let is_dry =
            progress.runs >= last_news.0 + QUIET_RUNS || searched >= last_news.1 + QUIET_TIME;
        let is_over = interrupt::requested()
            || self.has_failed.load(Relaxed)
            || time.is_some_and(|time| searched >= time)
            || (time.is_none() && runs.is_none() && is_dry)
            || (fail_fast && has_finding);
        let number = (!is_over).then(|| self.claimed_runs.fetch_add(1, Relaxed));
        number.filter(|&number| runs.is_none_or(|runs| number < runs))
    }

    fn results(&self) -> Results {
        let State { progress, passed, timeline, mut fixed, open, .. } =
            std::mem::take(&mut *lock(&self.state));
        let calls = Calls { all: progress.runs, valid: progress.valid_runs, ..Calls::default() };
        if calls.valid == 0 && calls.all > 0 {
            let message =
                format!("the command{NOT_TESTED} it called all {} inputs invalid", calls.all);
            self.triage.note(NoteKind::NoValidInput, &message, None);
        } else if passed == 0 && calls.valid > 1 {
            let message = "no input has passed: unless that is the aim, check the command and --invalid-status";
            self.triage.note(NoteKind::Unchecked, message, None);
        }
        if !cfg!(target_os = "linux") {
            self.triage.note(NoteKind::Unchecked, "memory is only limited on Linux", None);
        }
        let ledger = lock(&self.triage.ledger);
        let status = if calls.valid > 0 { Status::Fuzzed } else { Status::NoValidInput };
        let mut findings = ledger.findings();
        findings.sort_by(|one, other| one.id.cmp(&other.id));
        fixed.retain(|record| findings.iter().all(|finding| finding.id != record.id));
        Results {
            seed: self.settings.seed,
            progress,
            timeline,
            targets: vec![TargetResult { name: self.triage.subject.command.line(), status, calls }],
            findings,
            fixed,
            notes: ledger.notes.iter().cloned().chain(self.store.notes()).collect(),
            nodes: vec![self.store.node().to_owned()],
            is_of_command: true,
            ..Results::default()
        }
        .with_doubts(&open)
    }
}
