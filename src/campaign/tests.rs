//! The loop, the ledger and the recall, with an engine that follows a script and needs no JVM.

use super::engine::{Engine, Lane, Step, unit_of_bytes};
use super::meter::{Meter, QuietLimit, Work};
use super::recall::{Replay, Successor};
use super::run::Campaign;
use super::{Observer, Progress, Results, Settings};
use crate::finding::{Finding, FindingCause};
use crate::input::Input;
use crate::java::Location;
use crate::note::gap::Doubt;
use crate::note::{Cause, GapNote};
use crate::store::{
    CheckOptions, FindingState, Identity, OpenFinding, Record, RunningNode, Survey,
};
use anyhow::{Result, ensure};
use std::path::Path;
use std::time::Duration;
use tempfile::TempDir;

/// Each step of a lane claims this many runs, makes one fewer, and takes a second of the lane's time.
const BATCH: u64 = 8;

type MakeReplay = fn() -> Replay;

/// A finding is known by its line.
#[derive(Clone, Copy, Default)]
struct Script {
    /// The numbers of the runs that fail, with their lines.
    failures: &'static [(u64, usize)],
    /// What the input of an earlier finding does, and the line at which it fails now.
    replay: Option<(MakeReplay, Option<usize>)>,
    broken_lane: Option<usize>,
}

struct Scripted<'a> {
    campaign: &'a Campaign<'a>,
    script: Script,
}

struct ScriptedLane<'a> {
    engine: &'a Scripted<'a>,
    meter: &'a Meter<'a>,
    number: usize,
}

fn at(line: usize) -> Location {
    Location { file: "A.java".to_owned(), line: Some(line) }
}

impl Scripted<'_> {
    fn fail_at(&self, line: usize) -> Result<()> {
        let cause = FindingCause::Postcondition("b".to_owned());
        let finding = Finding::new(&line.to_string(), cause, "A#f()".to_owned(), at(line));
        let (ledger, input) = (&self.campaign.ledger, Input::of_bytes(&[line as u8]));
        ledger.announce(ledger.enter(finding, &unit_of_bytes("scripted", 8), &input)?);
        Ok(())
    }
}

impl Engine for Scripted<'_> {
    fn lanes(&self) -> usize {
        self.campaign.settings.workers
    }

    fn quiet_limit(&self) -> Option<QuietLimit> {
        Some(QuietLimit { runs: 70, time: Duration::from_hours(1) })
    }

    fn open_lane<'l>(&'l self, number: usize, meter: &'l Meter<'l>) -> Result<impl Lane> {
        Ok(ScriptedLane { engine: self, meter, number })
    }

    fn conclude(&self) -> Result<Results> {
        Ok(Results::default())
    }
}

impl Lane for ScriptedLane<'_> {
    fn replay(&mut self, _: &OpenFinding) -> Result<Replay> {
        let (replay, line) = self.engine.script.replay.unwrap();
        line.map(|line| self.engine.fail_at(line)).transpose()?;
        Ok(replay())
    }

    fn search(&mut self) -> Result<Step> {
        ensure!(self.engine.script.broken_lane != Some(self.number), "the lane is broken");
        let claimed = self.meter.claim_runs(BATCH);
        let runs = (claimed.end - claimed.start).min(BATCH - 1);
        self.meter.give_back_runs(claimed.end - claimed.start - runs);
        let mut is_news = false;
        for &(number, line) in self.engine.script.failures {
            if (claimed.start..claimed.start + runs).contains(&number) {
                self.engine.fail_at(line)?;
                is_news = true;
            }
        }
        self.meter.spend(Duration::from_secs(1));
        self.meter.count(Work { runs, valid_runs: runs, new_features: 0, is_news });
        Ok(if runs == 0 { Step::Idle } else { Step::Searched })
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Also asserts that each finding is on the disk by the time that it is shown.
struct Screen<'a> {
    folder: &'a Path,
    lines: Vec<String>,
}

impl Observer for Screen<'_> {
    fn found(&mut self, findings: &[Finding]) {
        for finding in findings {
            assert!(
                Survey::of(self.folder).unwrap().records().iter().any(|it| it.id == finding.id)
            );
            assert!(self.folder.join(finding.input.as_ref().unwrap()).is_file());
            self.lines.push(format!("found {}", finding.location));
        }
    }

    fn fixed(&mut self, finding: &Record) {
        self.lines.push(format!("fixed {}", finding.location()));
    }

    fn progress(&mut self, _: &Progress, _: usize) {}
    fn warn(&mut self, _: &str) {}
}

/// An output folder, in which one campaign can follow another.
struct Folder {
    root: TempDir,
    checks: Vec<String>,
}

impl Folder {
    fn empty() -> Self {
        Self { root: TempDir::new().unwrap(), checks: Vec::new() }
    }

    fn with_findings(failures: &'static [(u64, usize)]) -> Self {
        let folder = Self::empty();
        folder.run(&runs(10), Script { failures, ..Script::default() }).unwrap();
        folder
    }

    /// Also gives what the screen showed.
    fn run(&self, settings: &Settings, script: Script) -> Result<(Results, Vec<String>)> {
        let identity = Identity::new(None, true, CheckOptions::new(&self.checks, &[]));
        let node = RunningNode::claim(self.root.path(), &identity)?;
        let mut screen = Screen { folder: self.root.path(), lines: Vec::new() };
        let campaign = &Campaign::new(settings, &node);
        Ok((campaign.run(&Scripted { campaign, script }, &mut screen)?, screen.lines))
    }

    fn recall(&self, replay: MakeReplay, fails_at: Option<usize>) -> (Results, Vec<String>) {
        self.run(&runs(10), Script { replay: Some((replay, fails_at)), ..Script::default() })
            .unwrap()
    }

    /// In the order of their lines.
    fn states(&self) -> Vec<FindingState> {
        Survey::of(self.root.path()).unwrap().records().iter().map(|record| record.state).collect()
    }
}

fn unlimited() -> Settings {
    Settings { workers: 1, ..Settings::new(Duration::from_secs(1)) }
}

fn runs(runs: u64) -> Settings {
    Settings { runs: Some(runs), ..unlimited() }
}

fn doubts(results: &Results) -> Vec<Doubt> {
    let doubt = |cause: &Cause| match cause {
        Cause::Gap(GapNote::StaysOpen { doubt, .. }) => *doubt,
        other => panic!("{other}"),
    };
    results.notes.iter().map(|note| doubt(&note.cause)).collect()
}

fn runs_made(settings: &Settings, failures: &'static [(u64, usize)]) -> u64 {
    Folder::empty().run(settings, Script { failures, ..Script::default() }).unwrap().0.progress.runs
}

#[test]
fn many_lanes_make_exactly_the_runs_that_were_asked_for() {
    assert_eq!(runs_made(&Settings { workers: 5, ..runs(1003) }, &[]), 1003);
}

#[test]
fn each_lane_searches_for_the_whole_time() {
    let settings = Settings { workers: 3, time: Some(Duration::from_secs(20)), ..unlimited() };
    assert_eq!(runs_made(&settings, &[]), 3 * 20 * (BATCH - 1));
}

#[test]
fn without_a_limit_a_campaign_ends_some_runs_after_its_last_news() {
    assert_eq!([runs_made(&unlimited(), &[]), runs_made(&unlimited(), &[(60, 1)])], [70, 63 + 70]);
}

#[test]
fn fail_fast_ends_a_campaign_after_the_batch_with_the_first_finding() {
    assert_eq!(runs_made(&Settings { fail_fast: true, ..runs(1000) }, &[(10, 1), (500, 2)]), 14);
}

#[test]
fn an_error_in_one_lane_stops_the_others_and_is_the_result() {
    let script = Script { broken_lane: Some(1), ..Script::default() };
    let ended = Folder::empty().run(&Settings { workers: 3, ..runs(u64::MAX) }, script);
    assert_eq!(ended.err().unwrap().to_string(), "the lane is broken");
}

#[test]
fn a_finding_is_saved_before_it_is_shown_and_is_shown_once() {
    let script = Script { failures: &[(0, 9), (8, 2), (20, 9)], ..Script::default() };
    let (results, shown) = Folder::empty().run(&runs(30), script).unwrap();
    assert_eq!(shown, ["found A.java:9", "found A.java:2"]);
    assert_eq!(
        results.findings.iter().map(|it| it.location.clone()).collect::<Vec<_>>(),
        [at(2), at(9)]
    );
    assert_eq!(results.timeline.samples.last().unwrap().findings, 2);
}

#[test]
fn an_earlier_finding_whose_input_passes_is_fixed_once() {
    let folder = Folder::with_findings(&[(0, 1)]);
    let (results, shown) = folder.recall(|| Replay::Passed(None), None);
    assert_eq!((results.fixed.len(), shown), (1, vec!["fixed A.java:1".to_owned()]));
    assert_eq!(folder.states(), [FindingState::Fixed]);
    assert!(folder.recall(|| Replay::Passed(None), None).0.fixed.is_empty());
}

#[test]
fn an_earlier_finding_that_another_input_still_shows_is_not_fixed() {
    let folder = Folder::with_findings(&[(0, 1)]);
    let script = Script {
        failures: &[(3, 1)],
        replay: Some((|| Replay::Passed(None), None)),
        broken_lane: None,
    };
    let (results, _) = folder.run(&runs(10), script).unwrap();
    assert_eq!((results.fixed.len(), results.findings.len()), (0, 1));
    assert_eq!(folder.states(), [FindingState::Open]);
}

#[test]
fn an_input_that_passes_under_other_options_fixes_nothing_and_fails_nothing() {
    let folder =
        Folder { checks: vec!["--checker=none".to_owned()], ..Folder::with_findings(&[(0, 1)]) };
    let (results, _) = folder.recall(|| Replay::Passed(None), None);
    assert_eq!((doubts(&results), results.unsettled.len()), (vec![Doubt::OtherOptions], 0));
    assert_eq!(folder.states(), [FindingState::Open]);
}

#[test]
fn an_earlier_finding_is_replaced_only_if_its_successor_has_come() {
    let (folder, moved) =
        (Folder::with_findings(&[(0, 1)]), || Replay::Failed(vec![Successor::FindingAt(at(2))]));
    let (results, _) = folder.recall(moved, None);
    assert_eq!((doubts(&results), results.unsettled.len()), (vec![Doubt::NoVerdict], 1));
    assert!(folder.recall(moved, Some(2)).0.notes.is_empty());
    assert_eq!(folder.states(), [FindingState::Changed, FindingState::Open]);
}

#[test]
fn an_earlier_finding_whose_input_no_longer_fits_stays_open_and_is_marked() {
    let folder = Folder::with_findings(&[(0, 1)]);
    assert_eq!(folder.recall(|| Replay::NotRun(Doubt::Unfit), None).0.unsettled.len(), 1);
    assert_eq!(folder.states(), [FindingState::Unfit]);
}

#[test]
fn a_run_that_is_cut_short_replaces_no_finding_and_names_those_that_it_left() {
    let folder = Folder::with_findings(&[(0, 1), (1, 2)]);
    let script = Script {
        replay: Some((|| Replay::Failed(vec![Successor::Certain]), Some(3))),
        ..Script::default()
    };
    let (results, _) = folder.run(&Settings { fail_fast: true, ..runs(10) }, script).unwrap();
    assert_eq!((doubts(&results), results.progress.runs), (vec![Doubt::NotReplayed; 2], 0));
    assert_eq!(folder.states(), [FindingState::Open; 3]);
}
