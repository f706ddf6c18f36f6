//! The engine for `--connect`: running Kelinci servers, each with one input at a time.
//!
//! A server mostly makes its client wait, so one lane drives many servers through tokio, and there
//! are at most as many lanes as cores. A server that dies is tried again while the others go on.

mod attendance;
mod crash;
mod lane;
mod pool;

use super::{Engine, Lane, unit_of_bytes};
use crate::campaign::meter::{Meter, QuietLimit};
use crate::campaign::run::Campaign;
use crate::campaign::{Observer, Results, Settings, TargetResult};
use crate::finding::{Finding, FindingCause};
use crate::input::{Dictionary, Input, Strings};
use crate::java::Location;
use crate::note::{CampaignNote, Cause, Note};
use crate::project::Unit;
use crate::search::RemoteSearch;
use crate::store::{RunningNode, Stats};
use crate::sync::lock;
use anyhow::{Context, Result};
use attendance::Attendance;
use lane::KelinciLane;
use pool::Pool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// News is an input that is kept for its coverage.
const QUIET_LIMIT: QuietLimit = QuietLimit { runs: 100_000, time: Duration::from_mins(1) };

#[derive(Clone, derive_more::Display)]
#[display("{host}:{port}")]
pub struct Address {
    pub host: String,
    pub port: u16,
}

/// The servers must all run the same instrumented classes, since they share one coverage map.
pub struct Servers {
    pub addresses: Vec<Address>,
    pub max_len: usize,
    pub dictionary: Dictionary,
}

struct KelinciEngine<'a> {
    campaign: &'a Campaign<'a>,
    /// The first server's address, which stands for the program in findings and notes.
    name: String,
    unit: &'a Arc<Unit>,
    lanes: usize,
    /// One for each lane that has not started yet.
    pools: Mutex<Vec<Pool>>,
    search: Mutex<RemoteSearch<'a>>,
    attendance: Attendance,
}

/// If the run ends because no server is left, its results are still valid, and come with the error.
pub fn fuzz_servers(
    servers: &Servers,
    settings: &Settings,
    node: &RunningNode,
    observer: &mut impl Observer,
) -> Result<(Results, Option<anyhow::Error>)> {
    let pools = Pool::connect(&servers.addresses, crate::host::cores(), settings.timeout)?;
    let (campaign, unit) =
        (&Campaign::new(settings, node), &Arc::new(unit_of_bytes("server", servers.max_len)));
    let mut seeds = campaign.inputs().resume(unit, true)?;
    seeds
        .extend(settings.seeds.iter().filter_map(|bytes| unit.table.codec().decode_exactly(bytes)));
    let seed = settings.seed_for(&unit.name);
    let engine = KelinciEngine {
        campaign,
        name: servers.addresses[0].to_string(),
        unit,
        lanes: pools.len(),
        pools: pools.into(),
        search: RemoteSearch::new(&unit.table, &servers.dictionary, seed, seeds).into(),
        attendance: Attendance::of(servers.addresses.len()),
    };
    let results = campaign.run(&engine, observer)?;
    Ok((results, engine.attendance.desertion()))
}

impl Engine for KelinciEngine<'_> {
    fn lanes(&self) -> usize {
        self.lanes
    }

    fn quiet_limit(&self) -> Option<QuietLimit> {
        Some(QUIET_LIMIT)
    }

    fn open_lane<'l>(&'l self, _: usize, meter: &'l Meter<'l>) -> Result<impl Lane> {
        let pool = lock(&self.pools).pop().context("a lane has no servers")?;
        Ok(KelinciLane::new(self, meter, pool))
    }

    fn conclude(&self) -> Result<Results> {
        self.write_stats(true)?;
        Ok(Results {
            targets: vec![TargetResult::of_program(self.name.clone(), self.campaign.progress())],
            kept_inputs: lock(&self.search).kept_inputs(),
            notes: vec![Note::new(CampaignNote::ServerTellsLittle, Some(self.location()))],
            ..Results::default()
        })
    }
}

impl KelinciEngine<'_> {
    /// A server names no line, so a finding is known by its input.
    fn report(&self, cause: FindingCause, input: &Input) -> Result<()> {
        let java = self.java(input);
        let finding = Finding::new(&java.concat(), cause, self.name.clone(), self.location());
        let ledger = &self.campaign.ledger;
        ledger.announce(ledger.enter(Finding { java, ..finding }, self.unit, input)?);
        Ok(())
    }

    fn note(&self, cause: impl Into<Cause>, input: Option<&Input>) {
        let java = input.map(|input| self.java(input)).unwrap_or_default();
        self.campaign.ledger.note(Note { java, ..Note::new(cause, Some(self.location())) });
    }

    /// The statements that make the input. The call is left out, since only the server knows the
    /// name of its driver.
    fn java(&self, input: &Input) -> Vec<String> {
        let mut statements = self.unit.table.printer().to_java(input, Strings::Literals);
        statements.pop();
        statements
    }

    fn location(&self) -> Location {
        Location { file: self.name.clone(), line: None }
    }

    fn write_stats(&self, is_final: bool) -> Result<()> {
        let (entries_seen, entries) = lock(&self.search).map_density();
        let (runs, timeout) = (self.campaign.progress().runs, self.campaign.settings.timeout);
        let stats = Stats { runs, entries_seen, entries, timeout, is_final };
        self.campaign.inputs().write_stats(self.unit, &stats)
    }
}
