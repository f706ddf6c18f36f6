//! The lanes of a campaign against a command: first the seed files, then generated inputs.

use super::CommandTarget;
use super::triage::{Origin, Triage, Triaged};
use crate::campaign::engine::{Engine, Lane, Step};
use crate::campaign::meter::{Meter, QuietLimit, Work};
use crate::campaign::recall::Replay;
use crate::campaign::run::Campaign;
use crate::campaign::{Results, TargetResult};
use crate::command::{Ending, Runner};
use crate::input::Input;
use crate::note::gap::Untested;
use crate::note::{CampaignNote, Cause, GapNote, Note};
use crate::store::OpenFinding;
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Only a new finding is news, since there is no coverage.
const QUIET_LIMIT: QuietLimit = QuietLimit { runs: 10_000, time: Duration::from_mins(1) };

pub struct CommandEngine<'a> {
    target: &'a CommandTarget,
    campaign: &'a Campaign<'a>,
    triage: Triage<'a>,
    seeds: Vec<Input>,
    has_any_passed: AtomicBool,
}

struct CommandLane<'a> {
    engine: &'a CommandEngine<'a>,
    meter: &'a Meter<'a>,
    runner: Runner<'a>,
}

impl<'a> CommandEngine<'a> {
    pub fn new(target: &'a CommandTarget, campaign: &'a Campaign<'a>) -> Self {
        let seeds = campaign.settings.seeds.iter();
        let seeds = seeds.filter_map(|bytes| target.unit.table.codec().read_seed(bytes)).collect();
        let triage = Triage::new(target, &campaign.ledger, true);
        Self { target, campaign, triage, seeds, has_any_passed: AtomicBool::new(false) }
    }

    fn input(&self, number: u64) -> (Input, Origin) {
        let Some(index) = number.checked_sub(self.seeds.len() as u64) else {
            return (self.seeds[number as usize].clone(), Origin::SeedFile);
        };
        let seed = self.campaign.settings.seed ^ self.campaign.settings.node_salt();
        let sentence =
            self.target.grammar.generate_nth(seed, index, self.target.unit.table.max_len);
        (Input::of_raw(sentence.into()), Origin::Generated { index, seed })
    }
}

impl Engine for CommandEngine<'_> {
    const RECALLS_BEFORE_ANY_SEARCH: bool = true;

    fn lanes(&self) -> usize {
        self.campaign.settings.workers
    }

    fn quiet_limit(&self) -> Option<QuietLimit> {
        Some(QUIET_LIMIT)
    }

    fn open_lane<'l>(&'l self, _: usize, meter: &'l Meter<'l>) -> Result<impl Lane> {
        Ok(CommandLane { engine: self, meter, runner: Runner::new(&self.target.command)? })
    }

    fn conclude(&self) -> Result<Results> {
        let (progress, mut causes) = (self.campaign.progress(), Vec::<Cause>::new());
        if progress.valid_runs == 0 && progress.runs > 0 {
            let why = Untested::CommandRejectedAll { inputs: progress.runs };
            causes.push(GapNote::NotTested { target: "the command".to_owned(), why }.into());
        } else if progress.valid_runs > 1 && !self.has_any_passed.load(Relaxed) {
            causes.push(CampaignNote::CommandNeverPassed.into());
        }
        if !cfg!(target_os = "linux") {
            causes.push(CampaignNote::MemoryUnlimited.into());
        }
        Ok(Results {
            targets: vec![TargetResult::of_program(self.target.command.line(), progress)],
            notes: causes
                .into_iter()
                .map(|it| Note::new(it, Some(self.target.location())))
                .collect(),
            is_of_command: true,
            ..Results::default()
        })
    }
}

impl Lane for CommandLane<'_> {
    fn replay(&mut self, earlier: &OpenFinding) -> Result<Replay> {
        self.engine.triage.replay(&self.runner, earlier)
    }

    fn search(&mut self) -> Result<Step> {
        let Some(number) = self.meter.claim_runs(1).next() else { return Ok(Step::Idle) };
        let (input, origin) = self.engine.input(number);
        let (run, triaged) = self.engine.triage.run(&self.runner, &input, Some(origin))?;
        self.engine.has_any_passed.fetch_or(run.ending == Ending::Passed, Relaxed);
        self.meter.spend(run.took);
        self.meter.count(Work {
            runs: u64::from(run.ending != Ending::Interrupted),
            valid_runs: u64::from(!matches!(run.ending, Ending::Interrupted | Ending::Invalid)),
            new_features: 0,
            is_news: triaged == Triaged::New,
        });
        Ok(Step::Searched)
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
