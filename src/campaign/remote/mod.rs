//! A campaign against running Kelinci servers, each with one input at a time.

mod failures;
mod lane;

use super::results::{Progress, Results, Status, TargetResult};
use super::supervise::Supervisor;
use super::timeline::Timeline;
use super::unsettled::Doubt;
use super::{Event, Observer, Settings};
use crate::finding::Finding;
use crate::input::{Callable, Dictionary, Form, Input, Strings};
use crate::java::{Location, MethodId};
use crate::kelinci::Client;
use crate::note::{Note, NoteKind};
use crate::project::Unit;
use crate::search::{RemoteSearch, SeenMap};
use crate::store::{Earlier, Record, Stats, Store};
use crate::sync::lock;
use crate::worker::Calls;
use anyhow::Result;
use lane::Lane;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A server that keeps dying must not fill the memory with notes.
const MOST_NOTES: usize = 1000;

#[derive(Clone)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

/// They must all run the same instrumented classes.
pub struct Servers {
    pub addresses: Vec<Address>,
    pub max_len: usize,
    pub dictionary: Dictionary,
}

struct Remote<'a> {
    /// The first server's, which stands for the program.
    name: String,
    unit: &'a Unit,
    settings: &'a Settings,
    store: &'a Store,
    events: Sender<Event>,
    has_failed: AtomicBool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    search: RemoteSearch<'a>,
    passing: SeenMap,
    crashing: SeenMap,
    timing_out: SeenMap,
    progress: Progress,
    /// Runs that have ended or are under way.
    claimed_runs: u64,
    /// The runs and the time when something new last came.
    last_news: (u64, Duration),
    servers_up: usize,
    /// When the latest one went down.
    lost_at: Instant,
    /// Why the run gave up, if it did.
    desertion: Option<anyhow::Error>,
    timeline: Timeline,
    earlier: Vec<Earlier>,
    /// The earlier findings that could not be judged.
    open: Vec<(Record, Doubt)>,
    fixed: Vec<Record>,
    findings: Vec<Finding>,
    notes: BTreeSet<Note>,
}

/// Gives an error beside the results if the run ended because no server was left.
pub fn run_remote(
    servers: &Servers,
    settings: &Settings,
    store: &Store,
    observer: &mut impl Observer,
) -> Result<(Results, Option<anyhow::Error>)> {
    let clients = servers.addresses.iter().map(|each| Client::to(&each.host, each.port));
    let mut clients = clients.collect::<Result<Vec<_>>>()?;
    let mut refusals: Vec<_> = clients.iter_mut().filter_map(|each| each.reach().err()).collect();
    if refusals.len() == clients.len() {
        return Err(refusals.swap_remove(0));
    }
    let driver = Callable::driver(MethodId { class: 0, index: 0 }, Form::Driver, "Driver", "main");
    let unit = &Unit::of_driver("server", Arc::new(driver), servers.max_len);
    let mut seeds = store.resume(unit, true)?;
    seeds.extend(settings.seeds.iter().filter_map(|bytes| unit.table.decode_exactly(bytes)));
    let seed = settings.seed_for(&unit.name);
    let search = RemoteSearch::new(&unit.table, &servers.dictionary, seed, seeds);
    let state = State::new(search, clients.len(), store);
    let (events, received) = mpsc::channel();
    let (name, has_failed) = (clients[0].name().to_owned(), AtomicBool::new(false));
    let remote = Remote { name, unit, settings, store, events, has_failed, state: state.into() };

    let clients: Vec<_> = clients.into_iter().map(Mutex::new).collect();
    let Remote { events, has_failed, state, .. } = &remote;
    let progress = || {
        let state = lock(state);
        (state.progress.clone(), state.findings.len())
    };
    let lane = |index: usize| Lane::run(&remote, &mut lock(&clients[index]));
    let supervisor = Supervisor { store, events, received: &received, has_failed };
    supervisor.run(clients.len(), lane, progress, observer)?;
    remote.write_stats(true)?;
    Ok(remote.results())
}

impl<'a> State<'a> {
    fn new(search: RemoteSearch<'a>, servers_up: usize, store: &Store) -> Self {
        Self {
            search,
            passing: SeenMap::default(),
            crashing: SeenMap::default(),
            timing_out: SeenMap::default(),
            progress: Progress::default(),
            claimed_runs: 0,
            last_news: (0, Duration::ZERO),
            servers_up,
            lost_at: Instant::now(),
            desertion: None,
            timeline: Timeline::default(),
            earlier: store.open_findings(),
            open: Vec::new(),
            fixed: Vec::new(),
            findings: Vec::new(),
            notes: BTreeSet::new(),
        }
    }
}

impl Remote<'_> {
    fn note(&self, kind: NoteKind, message: &str, input: Option<&Input>) {
        let java = input.map(|input| self.java(input)).unwrap_or_default();
        let notes = &mut lock(&self.state).notes;
        if notes.len() < MOST_NOTES || input.is_none() {
            notes.insert(Note { java, ..Note::new(kind, Some(self.location()), message) });
        }
    }

    /// Without the call, since only the server knows its driver's name.
    fn java(&self, input: &Input) -> Vec<String> {
        let mut statements = self.unit.table.to_java(input, Strings::Literals);
        statements.pop();
        statements
    }

    fn location(&self) -> Location {
        Location { file: self.name.clone(), line: None }
    }

    fn write_stats(&self, is_final: bool) -> Result<()> {
        let state = lock(&self.state);
        let figures = Stats {
            runs: state.progress.runs,
            entries_seen: state.passing.places_seen(),
            entries: state.passing.places(),
            timeout: self.settings.timeout,
            is_final,
        };
        drop(state);
        self.store.write_stats(self.unit, &figures)
    }

    fn results(&self) -> (Results, Option<anyhow::Error>) {
        let message = "a server tells no contracts, lines or branches, and a failure is only seen again in that same JVM";
        self.note(NoteKind::Unchecked, message, None);
        let mut state = lock(&self.state);
        let calls =
            Calls { all: state.progress.runs, valid: state.progress.runs, ..Calls::default() };
        let status = if calls.all > 0 { Status::Fuzzed } else { Status::NoValidInput };
        let results = Results {
            seed: self.settings.seed,
            progress: state.progress.clone(),
            timeline: std::mem::take(&mut state.timeline),
            targets: vec![TargetResult { name: self.name.clone(), status, calls }],
            findings: state.findings.clone(),
            kept_inputs: state.search.kept_inputs(),
            fixed: state.fixed.clone(),
            notes: state.notes.iter().cloned().chain(self.store.notes()).collect(),
            nodes: vec![self.store.node().to_owned()],
            ..Results::default()
        };
        (results.with_doubts(&state.open), state.desertion.take())
    }
}
