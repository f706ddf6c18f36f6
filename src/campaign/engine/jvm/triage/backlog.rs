//! Failures that a searching lane has handed over, so that another lane judges them meanwhile.

use super::history::History;
use super::{Symptom, Witness};
use crate::input::Input;
use crate::project::Unit;
use crate::worker::Batch;
use std::collections::BTreeSet;
use std::sync::Arc;

/// With so many symptoms waiting, a lane judges the next one itself. That bounds the wait after
/// Ctrl-C, and what a crash of this process can lose.
const MOST_SYMPTOMS: usize = 8;

/// A copy of what had run when some inputs of one batch failed.
pub struct Past {
    pub batch: Batch,
    pub corpus: Vec<Input>,
}

/// One failure, with all that is needed to judge it later.
pub struct Case<'a> {
    pub unit: &'a Unit,
    pub symptom: Symptom,
    pub witness: Witness,
    /// The place of the input in its batch.
    pub index: usize,
    pub past: Arc<Past>,
}

impl Case<'_> {
    pub fn with_history<T>(&self, work: impl FnOnce(History<'_>) -> T) -> T {
        let corpus: Vec<_> = self.past.corpus.iter().collect();
        work(History { batch: &self.past.batch, index: self.index, corpus: &corpus })
    }
}

/// The items are a symptom each, with whatever shows it. Several may have one symptom, since the
/// first can turn out to be flaky. Only one of those is given out at a time.
pub struct Backlog<T> {
    waiting: Vec<(Symptom, T)>,
    in_hand: BTreeSet<Symptom>,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self { waiting: Vec::new(), in_hand: BTreeSet::new() }
    }
}

impl<T> Backlog<T> {
    /// Whether an item with this symptom waits, or has been taken and is not put down yet.
    pub fn knows(&self, symptom: &Symptom) -> bool {
        self.in_hand.contains(symptom) || self.count(symptom) > 0
    }

    /// Adds an item, unless `most` with its symptom are waiting. False if there is no room for a
    /// new symptom.
    pub fn add(&mut self, symptom: &Symptom, most: usize, item: impl FnOnce() -> T) -> bool {
        let symptoms = || self.waiting.iter().map(|(each, _)| each).collect::<BTreeSet<_>>().len();
        if !self.knows(symptom) && symptoms() >= MOST_SYMPTOMS {
            return false;
        }
        if self.count(symptom) < most {
            self.waiting.push((symptom.clone(), item()));
        }
        true
    }

    /// The oldest item that is wanted, and whose symptom nobody has in hand.
    pub fn take(&mut self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let is_free =
            |(symptom, item): &(Symptom, T)| !self.in_hand.contains(symptom) && is_wanted(item);
        let (symptom, item) = self.waiting.remove(self.waiting.iter().position(is_free)?);
        self.in_hand.insert(symptom);
        Some(item)
    }

    /// Ends the work on an item. If its symptom is settled, the other items with it are dropped.
    pub fn put_down(&mut self, symptom: &Symptom, is_settled: bool) {
        self.in_hand.remove(symptom);
        self.waiting.retain(|(each, _)| !is_settled || each != symptom);
    }

    fn count(&self, symptom: &Symptom) -> usize {
        self.waiting.iter().filter(|(each, _)| each == symptom).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::FindingKind;
    use crate::java::Location;

    fn at(line: usize) -> Symptom {
        Symptom {
            class: FindingKind::Exception.into(),
            location: Location { file: "A.java".to_owned(), line: Some(line) },
            detail: String::new(),
            unconfirmed: false,
        }
    }

    #[test]
    fn a_second_input_with_a_symptom_is_given_out_only_if_the_first_settles_nothing() {
        let mut backlog = Backlog::default();
        for (line, input) in [(1, "a"), (1, "b"), (1, "c"), (1, "too many"), (2, "d")] {
            assert!(backlog.add(&at(line), 3, || input));
        }
        assert_eq!([(); 3].map(|()| backlog.take(|_| true)), [Some("a"), Some("d"), None]);
        backlog.put_down(&at(1), false);
        assert_eq!(backlog.take(|_| true), Some("b"));
        backlog.put_down(&at(1), true);
        assert!(backlog.take(|_| true).is_none() && !backlog.knows(&at(1)));
    }

    #[test]
    fn a_full_backlog_refuses_only_new_symptoms() {
        let mut backlog = Backlog::default();
        assert!((0..MOST_SYMPTOMS).all(|line| backlog.add(&at(line), 3, || ())));
        assert!(!backlog.add(&at(MOST_SYMPTOMS), 3, || ()));
        assert!(backlog.add(&at(0), 3, || ()));
    }
}
