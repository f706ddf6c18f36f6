//! The constants that a unit's inputs draw on. They grow as its runs reach the classes of
//! dependencies, and as its corpus shows languages and objects.

use super::corpus::Entry;
use crate::input::{CallTable, Dictionary, Generator, Learnt};
use crate::project::Unit;
use crate::worker::Dependencies;
use fastrand::Rng;
use std::collections::HashSet;

#[derive(Default)]
pub struct Vocabulary {
    /// The unit's own constants and those of `classes`. None until there is such a class.
    widened: Option<Dictionary>,
    /// The classes of dependencies whose constants have been added.
    classes: HashSet<usize>,
    /// The counters that have been reached since the last widening.
    reached: Vec<usize>,
    learnt: Learnt,
}

impl Vocabulary {
    pub fn reach(&mut self, counter: usize) {
        self.reached.push(counter);
    }

    pub fn learn_from(&mut self, table: &CallTable, entry: &Entry) {
        entry.hints.languages.iter().for_each(|language| self.learnt.add_language(language));
        self.learnt.add_objects(table, &entry.input, &entry.returned);
    }

    /// Adds the constants of the classes that runs have newly reached. A driver is the only unit,
    /// so it takes those of every loaded class, even one that only holds a table.
    pub fn widen(&mut self, unit: &Unit, dependencies: &Dependencies) {
        if self.reached.is_empty() {
            return;
        }
        let loaded = self.classes.len()..if unit.table.tests_other_code() {
            dependencies.class_count()
        } else {
            0
        };
        let reached = self.reached.drain(..).filter_map(|counter| dependencies.class_with(counter));
        let (mut found, known) = (Dictionary::default(), self.classes.len());
        for class in loaded.chain(reached) {
            if self.classes.insert(class) {
                dependencies.add_constants(class, &mut found);
            }
        }
        if self.classes.len() > known {
            self.widened.get_or_insert_with(|| unit.dictionary.clone()).merge(&found);
        }
    }

    /// Half of the batches keep to the unit's own constants and the user's tokens, which those of a
    /// large library would drown.
    pub fn generator<'a>(
        &'a self,
        unit: &'a Unit,
        rng: &'a mut Rng,
        reach: usize,
    ) -> Generator<'a> {
        let dictionary = self.widened.as_ref().filter(|_| rng.bool()).unwrap_or(&unit.dictionary);
        let mut generator = Generator::new(&unit.table, dictionary, rng, reach);
        generator.learnt = &self.learnt;
        generator
    }
}
