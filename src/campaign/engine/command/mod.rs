//! The engine for `--command`: any program, one process for each input, and inputs from a grammar.
//!
//! Nothing guides the search, so each input follows from the seed and the input's number alone, and
//! `jmlfuzz grammar generate` can make it again.

mod search;
mod triage;
mod trial;

use super::unit_of_bytes;
use crate::campaign::ledger::Ledger;
use crate::campaign::recall::Recall;
use crate::campaign::rerun::{fail_if_interrupted, show_findings};
use crate::campaign::run::Campaign;
use crate::campaign::{Observer, Rerun, Results, Settings};
use crate::command::{Command, Ending, Runner};
use crate::explain::Explanation;
use crate::grammar::Grammar;
use crate::input::Input;
use crate::java::Location;
use crate::project::Unit;
use crate::store::{CheckOptions, OpenFinding, Register, RunningNode, Store};
use anyhow::Result;
use search::CommandEngine;
use std::sync::Arc;
use triage::Triage;

/// A command with the grammar of its input.
pub struct CommandTarget {
    pub command: Command,
    pub unit: Unit,
    grammar: Arc<Grammar>,
    /// Whether `--pattern` has narrowed the grammar, so that saved inputs may lie outside it.
    has_pattern: bool,
}

impl CommandTarget {
    pub fn new(command: Command, grammar: Arc<Grammar>, max_len: usize, has_pattern: bool) -> Self {
        let mut unit = unit_of_bytes("command", max_len);
        unit.table.give_grammar(0, 0, &grammar);
        Self { command, unit, grammar, has_pattern }
    }

    pub fn checks(&self) -> CheckOptions {
        let command @ Command { invalid_statuses, memory_limit, .. } = &self.command;
        let flags = format!("--command={} {invalid_statuses:?} {memory_limit}", command.line());
        CheckOptions::new(&[flags], &[])
    }

    pub fn fuzz(
        &self,
        settings: &Settings,
        node: &RunningNode,
        observer: &mut impl Observer,
    ) -> Result<Results> {
        let campaign = Campaign::new(settings, node);
        campaign.run(&CommandEngine::new(self, &campaign), observer)
    }

    /// Runs each input once, and tells what has become of some open findings. With a store, the
    /// inputs that fail are shrunk and saved.
    pub fn rerun(
        &self,
        inputs: &[Input],
        earlier: Vec<OpenFinding>,
        (store, register): (Option<&Store>, &Register),
        observer: &mut impl Observer,
    ) -> Result<Rerun<'_>> {
        let (ledger, runner) = (Ledger::new(store, register), Runner::new(&self.command)?);
        let triage = Triage::new(self, &ledger, store.is_some());
        let rerun = self.run_each(&triage, &runner, inputs, observer)?;
        let recall = Recall::new(&ledger, earlier);
        while recall.replay_next(|earlier| triage.replay(&runner, earlier))? {
            fail_if_interrupted()?;
            show_findings(&ledger, observer);
        }
        rerun.close(&ledger, &recall)
    }

    /// Explains each failure that some inputs show.
    pub fn explain(
        &self,
        inputs: &[Input],
        shrinks: bool,
        observer: &mut impl Observer,
    ) -> Result<Vec<Explanation>> {
        let register = Register::default();
        let (ledger, runner) = (Ledger::new(None, &register), Runner::new(&self.command)?);
        let triage = Triage::new(self, &ledger, shrinks);
        self.run_each(&triage, &runner, inputs, observer)?;
        triage.explain_findings(&runner)
    }

    fn run_each(
        &self,
        triage: &Triage<'_>,
        runner: &Runner<'_>,
        inputs: &[Input],
        observer: &mut impl Observer,
    ) -> Result<Rerun<'_>> {
        let mut rerun = Rerun::default();
        for input in inputs {
            let (run, _) = triage.run(runner, input, None)?;
            fail_if_interrupted()?;
            show_findings(triage.ledger, observer);
            if run.ending == Ending::Invalid {
                rerun.invalid += 1;
            } else {
                rerun.valid.push((&self.unit, input.clone()));
            }
        }
        Ok(rerun)
    }

    /// A command has no source lines, so its findings and notes name the program.
    fn location(&self) -> Location {
        Location { file: self.command.words[0].clone(), line: None }
    }
}
