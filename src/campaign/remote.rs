//! A campaign against a running Kelinci server, one input at a time.

use super::results::{Calls, Progress, Results, Status, TargetResult};
use super::timeline::Timeline;
use super::{Observer, REFRESH, Settings};
use crate::finding::{Finding, FindingKind};
use crate::hash::stable_hash;
use crate::interrupt;
use crate::java::{Location, MethodId};
use crate::kelinci::{self, Client};
use crate::note::{Note, NoteKind};
use crate::project::DRIVER_FOLDER;
use crate::search::{RemoteSearch, SeenMap};
use crate::store::{Stats, Store};
use crate::value::{Callable, Dictionary, Form, Input, Menu, Oracle, Strings, shrink};
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Without a limit, the run ends after this many inputs in a row without anything new, or after as
/// long a wait, whichever comes first: servers differ a thousandfold in speed.
const QUIET_RUNS: u64 = 100_000;
const QUIET_TIME: Duration = Duration::from_mins(1);

const LONGEST_SHRINK: Duration = Duration::from_secs(10);
const STATS_PERIOD: Duration = Duration::from_secs(5);

pub struct Server {
    pub host: String,
    pub port: u16,
    pub max_len: usize,
    pub dictionary: Dictionary,
}

struct Remote<'a> {
    name: String,
    client: Client,
    menu: &'a Menu,
    settings: &'a Settings,
    store: &'a Store,
    passing: SeenMap,
    crashing: SeenMap,
    timing_out: SeenMap,
    progress: Progress,
    timeline: Timeline,
    findings: Vec<Finding>,
    notes: Vec<Note>,
}

pub fn run_remote(
    server: &Server,
    settings: &Settings,
    store: &Store,
    observer: &mut impl Observer,
) -> Result<Results> {
    let driver = Callable::driver(MethodId { class: 0, index: 0 }, Form::Driver, "Driver", "main");
    let menu = Menu::of_one(Arc::new(driver), server.max_len);
    let saved = store.saved_inputs(Path::new(DRIVER_FOLDER))?;
    let seeds = saved.iter().chain(&settings.seeds).filter_map(|bytes| menu.decode_exactly(bytes));
    let mut search = RemoteSearch::new(&menu, &server.dictionary, settings.seed, seeds.collect());
    let mut remote = Remote {
        name: format!("{}:{}", server.host, server.port),
        client: Client::connect(&server.host, server.port)?,
        menu: &menu,
        settings,
        store,
        passing: SeenMap::default(),
        crashing: SeenMap::default(),
        timing_out: SeenMap::default(),
        progress: Progress::default(),
        timeline: Timeline::default(),
        findings: Vec::new(),
        notes: Vec::new(),
    };
    remote.search(&mut search, observer)?;
    Ok(remote.results())
}

impl Remote<'_> {
    fn search(
        &mut self,
        search: &mut RemoteSearch<'_>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let mut last_news = (0, Duration::ZERO);
        let (mut shown_at, mut written_at) = (Duration::ZERO, Duration::ZERO);
        while !self.is_over(last_news) {
            let (started, input) = (Instant::now(), search.next_input());
            let run = run_once(&mut self.client, &input, self.settings.timeout)?;
            let took = started.elapsed();
            self.progress.runs += 1;
            self.progress.valid_runs += 1;
            self.progress.searched += took;
            if self.examine(&input, &run, took, observer)? {
                self.store.save_queued(Path::new(DRIVER_FOLDER), &self.menu.to_bytes(&input))?;
                search.keep(input);
                last_news = (self.progress.runs, self.progress.searched);
            }
            self.timeline.record(&self.progress, self.findings.len());
            if self.progress.searched >= shown_at + REFRESH {
                shown_at = self.progress.searched;
                observer.progress(&self.progress, self.findings.len());
            }
            if self.progress.searched >= written_at + STATS_PERIOD {
                written_at = self.progress.searched;
                self.write_stats()?;
            }
        }
        self.write_stats()
    }

    fn is_over(&self, (runs_then, time_then): (u64, Duration)) -> bool {
        let (Settings { time, runs, fail_fast, .. }, progress) = (self.settings, &self.progress);
        let is_dry =
            progress.runs >= runs_then + QUIET_RUNS || progress.searched >= time_then + QUIET_TIME;
        interrupt::requested()
            || time.is_some_and(|time| progress.searched >= time)
            || runs.is_some_and(|runs| progress.runs >= runs)
            || (time.is_none() && runs.is_none() && is_dry)
            || (*fail_fast && !self.findings.is_empty())
    }

    /// Tells whether the input is worth mutating. A server names no line, so, as in AFL, a failure
    /// is new if it reaches a place in the map that no other of its kind has.
    fn examine(
        &mut self,
        input: &Input,
        run: &kelinci::Run,
        took: Duration,
        observer: &mut impl Observer,
    ) -> Result<bool> {
        let seen = match run.status {
            kelinci::Status::Ok => &mut self.passing,
            kelinci::Status::Crash => &mut self.crashing,
            kelinci::Status::Timeout => &mut self.timing_out,
        };
        // The mark tells the first of a kind, even if its map is empty.
        let (places, buckets) = seen.add(&[&run.hits[..], &[(0, 1)]].concat());
        self.progress.features += buckets;
        match run.status {
            kelinci::Status::Ok => return Ok(buckets > 0),
            _ if places.is_empty() || interrupt::requested() => {}
            kelinci::Status::Crash => self.confirm_crash(input, &places, observer)?,
            kelinci::Status::Timeout if took >= self.settings.timeout => {
                let message = format!(
                    "hang: the call does not end within {}",
                    humantime::format_duration(self.settings.timeout)
                );
                self.record(FindingKind::Hang, &message, input, observer)?;
            }
            kelinci::Status::Timeout => self.note(
                NoteKind::Slow,
                "the server gave this input up before --timeout",
                Some(input),
            ),
        }
        // If every input crashes so far, the way on leads through those.
        Ok(run.status == kelinci::Status::Crash && !places.is_empty())
    }

    fn confirm_crash(
        &mut self,
        input: &Input,
        places: &[u16],
        observer: &mut impl Observer,
    ) -> Result<()> {
        let mut oracle = StillCrashes {
            client: &mut self.client,
            places,
            timeout: self.settings.timeout,
            started: Instant::now(),
        };
        if oracle.first_failing(std::slice::from_ref(input))?.is_none() {
            self.note(
                NoteKind::Flaky,
                "this input crashed, but not in the same way a second time",
                Some(input),
            );
            return Ok(());
        }
        let shrunk = shrink(self.menu, input.clone(), &mut oracle)?;
        self.record(FindingKind::Exception, "the server reports a crash", &shrunk, observer)
    }

    fn record(
        &mut self,
        kind: FindingKind,
        message: &str,
        input: &Input,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let java = self.java(input);
        let id = format!("{:06x}", stable_hash(&java.concat()) >> 8);
        let finding = Finding {
            input: Some(self.store.save_finding(
                Path::new(DRIVER_FOLDER),
                kind == FindingKind::Hang,
                &id,
                &self.menu.to_bytes(input),
            )?),
            id,
            kind,
            target: self.name.clone(),
            location: self.location(),
            message: message.to_owned(),
            source_line: None,
            java,
            values: Vec::new(),
        };
        observer.found(std::slice::from_ref(&finding));
        self.findings.push(finding);
        Ok(())
    }

    fn note(&mut self, kind: NoteKind, message: &str, input: Option<&Input>) {
        let java = input.map(|input| self.java(input)).unwrap_or_default();
        self.notes.push(Note { java, ..Note::new(kind, Some(self.location()), message) });
    }

    /// Without the call, since only the server knows its driver's name.
    fn java(&self, input: &Input) -> Vec<String> {
        let mut statements = self.menu.to_java(input, Strings::Literals);
        statements.pop();
        statements
    }

    fn location(&self) -> Location {
        Location { file: self.name.clone(), line: None }
    }

    fn write_stats(&self) -> Result<()> {
        let (entries_seen, entries) = (self.passing.places_seen(), self.passing.places());
        let stats = Stats {
            name: "server",
            runs: self.progress.runs,
            entries_seen,
            entries,
            timeout: self.settings.timeout,
        };
        self.store.write_stats(Path::new(DRIVER_FOLDER), &stats)
    }

    fn results(mut self) -> Results {
        let message = "a server tells no contracts, lines or branches, and a failure is only seen again in that same JVM";
        self.note(NoteKind::Unchecked, message, None);
        let calls = Calls { all: self.progress.runs, valid: self.progress.runs };
        let status = if calls.all > 0 { Status::Fuzzed } else { Status::NoValidInput };
        Results {
            seed: self.settings.seed,
            progress: self.progress,
            timeline: self.timeline,
            coverage: Vec::new(),
            site_counts: Vec::new(),
            targets: vec![TargetResult { name: self.name, status, calls }],
            findings: self.findings,
            notes: self.notes,
        }
    }
}

fn run_once(client: &mut Client, input: &Input, timeout: Duration) -> Result<kelinci::Run> {
    let (bytes, started): (Vec<_>, _) = (input.bytes().collect(), Instant::now());
    client.run(&bytes, || started.elapsed() < timeout && !interrupt::requested())
}

struct StillCrashes<'a> {
    client: &'a mut Client,
    /// What was new about the crash. An input that loses those places has slid to another.
    places: &'a [u16],
    timeout: Duration,
    started: Instant,
}

impl Oracle for StillCrashes<'_> {
    fn first_failing(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        for candidate in candidates {
            let run = run_once(self.client, candidate, self.timeout)?;
            let is_hit = |place: &u16| *place == 0 || run.hits.iter().any(|hit| hit.0 == *place);
            if run.status == kelinci::Status::Crash && self.places.iter().all(is_hit) {
                return Ok(Some(candidate.clone()));
            } else if !self.has_patience() {
                break;
            }
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.started.elapsed() < LONGEST_SHRINK && !interrupt::requested()
    }
}
