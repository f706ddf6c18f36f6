//! A command with the grammar of its input, and what can be done with the two.

mod search;
mod triage;

use super::unsettled::{Doubt, Unsettled};
use super::{Observer, Rerun};
use crate::command::{Command, Ending, Runner};
use crate::explain::Explanation;
use crate::grammar::Grammar;
use crate::input::{Callable, Form, Input};
use crate::interrupt;
use crate::java::{Location, MethodId};
use crate::project::Unit;
use crate::store::{Earlier, Store};
use crate::sync::lock;
use anyhow::{Result, ensure};
use std::sync::{Arc, Mutex};
use triage::Triage;

pub struct Subject {
    pub command: Command,
    grammar: Arc<Grammar>,
    /// Its inputs are stored and shrunk as a driver's are.
    pub unit: Unit,
    /// Whether the grammar has been narrowed, so that saved inputs may lie outside.
    has_pattern: bool,
}

impl Subject {
    pub fn new(command: Command, grammar: Arc<Grammar>, max_len: usize, has_pattern: bool) -> Self {
        let mut driver = Callable::driver(MethodId { class: 0, index: 0 }, Form::Driver, "", "");
        driver.operand_names = vec!["the input".to_owned()];
        let mut unit = Unit::of_driver("command", Arc::new(driver), max_len);
        unit.table.give_grammar(0, 0, &grammar);
        Self { command, grammar, unit, has_pattern }
    }

    fn location(&self) -> Location {
        Location { file: self.command.words[0].clone(), line: None }
    }

    /// The input of an earlier finding, or why this command cannot judge it.
    fn input_of(&self, earlier: &Earlier) -> Result<Input, Doubt> {
        let table = &self.unit.table;
        let whole = earlier.saved.as_ref().filter(|saved| saved.bytes.len() <= table.max_len);
        match whole.and_then(|saved| table.read_seed(&saved.bytes)) {
            _ if !earlier.has_same_checks => Err(Doubt::OtherOptions),
            None if self.has_pattern => Err(Doubt::OutsidePattern),
            input => input.ok_or(Doubt::Unfit),
        }
    }

    /// Runs each input once. With a store, those that fail are reduced and saved.
    pub fn rerun(
        &self,
        inputs: &[Input],
        earlier: &[Earlier],
        store: Option<&Store>,
        observer: &mut impl Observer,
    ) -> Result<Rerun<'_>> {
        let triage =
            Triage { subject: self, shrinks: store.is_some(), store, ledger: Mutex::default() };
        let mut rerun = self.rerun_under(&triage, inputs, observer)?;
        let doubted = |each: &Earlier| Some((each.record.clone(), self.input_of(each).err()?));
        let open =
            Unsettled::of(&earlier.iter().filter_map(doubted).collect::<Vec<_>>(), &rerun.findings);
        rerun.notes.extend(open.notes);
        Ok(Rerun { unsettled: open.records, ..rerun })
    }

    /// Of each failure that some inputs show.
    pub fn explain(
        &self,
        inputs: &[Input],
        shrinks: bool,
        observer: &mut impl Observer,
    ) -> Result<Vec<Explanation>> {
        let triage = Triage { subject: self, shrinks, store: None, ledger: Mutex::default() };
        self.rerun_under(&triage, inputs, observer)?;
        let (runner, found) =
            (Runner::new(&self.command)?, std::mem::take(&mut lock(&triage.ledger).found));
        found.iter().map(|found| triage.explain(&runner, found)).collect()
    }

    fn rerun_under(
        &self,
        triage: &Triage<'_>,
        inputs: &[Input],
        observer: &mut impl Observer,
    ) -> Result<Rerun<'_>> {
        let (runner, mut rerun) = (Runner::new(&self.command)?, Rerun::default());
        for input in inputs {
            let (run, found) = triage.run(&runner, input, "")?;
            ensure!(!interrupt::requested(), "interrupted before every input had run");
            if let Some(finding) = found {
                observer.found(&[finding]);
            }
            if run.ending == Ending::Invalid {
                rerun.invalid += 1;
            } else {
                rerun.valid.push((&self.unit, input.clone()));
            }
        }
        let ledger = lock(&triage.ledger);
        Ok(Rerun {
            findings: ledger.findings(),
            notes: ledger.notes.iter().cloned().collect(),
            ..rerun
        })
    }
}
