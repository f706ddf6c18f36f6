//! A *solo* searches for a normal return of one subject that takes text, such as a `parse` method.
//!
//! In a class's corpus the steps from `"1"` over `"1."` to `"1.0.0"` are seldom new, since other
//! methods and repeated calls have hit the parser's counters as often. So a solo starts without any
//! coverage, and each of its inputs calls the subject once.

use super::corpus::Entry;
use super::knowledge::Knowledge;
use crate::input::{CallTable, Kind};
use crate::project::Unit;
use std::collections::VecDeque;

/// A solo ends after this many batches without progress, and after this many in all.
const MOST_IDLE_BATCHES: u32 = 8;
const MOST_BATCHES: u32 = 96;

/// A subject may never return, so it is given up after this many solos.
const MOST_SOLOS: u32 = 3;

pub struct Solos<'a> {
    /// The subjects that are not known to have returned, each with the solos that it has had. The
    /// first is the current one.
    queue: VecDeque<(usize, u32)>,
    current: Option<Box<Solo<'a>>>,
}

pub struct Solo<'a> {
    pub subject: usize,
    pub knowledge: Knowledge<'a>,
    batches: u32,
    idle_batches: u32,
}

impl<'a> Solos<'a> {
    pub fn new(table: &CallTable) -> Self {
        let takes_text = |&subject: &usize| {
            let mut any = false;
            for operand in &table.callables[subject].operands {
                // An `Object` may be a string among many other things, and is not parsed.
                if operand.java != "java.lang.Object" && operand.grammar.is_none() {
                    operand.visit(&mut |schema| any |= matches!(schema.kind, Kind::String));
                }
            }
            any
        };
        let subjects = if table.is_chained && table.subjects > 1 { table.subjects } else { 0 };
        let queue = (0..subjects).filter(takes_text).map(|subject| (subject, 0)).collect();
        Self { queue, current: None }
    }

    pub fn has_any(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Strikes off the subjects that have returned in an entry's run.
    pub fn strike_returned(&mut self, entry: &Entry) {
        let calls = entry.input.calls.iter().zip(&entry.returned);
        calls
            .filter(|(_, has_returned)| **has_returned)
            .for_each(|(call, _)| self.strike(call.callable));
    }

    pub fn strike(&mut self, callable: usize) {
        self.queue.retain(|&(subject, _)| subject != callable);
        self.current.take_if(|solo| solo.subject == callable);
    }

    /// The solo that the next batch belongs to.
    pub fn current(&mut self, unit: &'a Unit) -> Option<&mut Solo<'a>> {
        let &(subject, _) = self.queue.front()?;
        Some(self.current.get_or_insert_with(|| {
            tracing::debug!(unit = unit.name, subject, "a solo starts");
            Box::new(Solo { subject, knowledge: Knowledge::new(unit), batches: 0, idle_batches: 0 })
        }))
    }

    /// Books a batch in which the subject has not returned.
    pub fn record(&mut self, is_progress: bool) {
        let Some(solo) = &mut self.current else { return };
        solo.batches += 1;
        solo.idle_batches = if is_progress { 0 } else { solo.idle_batches + 1 };
        if solo.batches == MOST_BATCHES || solo.idle_batches == MOST_IDLE_BATCHES {
            self.current = None;
            let again = self.queue.pop_front().map(|(subject, solos)| (subject, solos + 1));
            self.queue.extend(again.filter(|&(_, solos)| solos < MOST_SOLOS));
        }
    }
}
