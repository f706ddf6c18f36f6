//! What a traced run has shown about an input, kept to guide its mutations.

use super::expected::{Fit, best_fit};
use crate::input::language::{Language, Span};
use crate::input::model::scalar::to_float;
use crate::input::model::{CallTable, Input, walk};
use crate::input::model::{Consumed, Portion};
use crate::java::Primitive;
use std::sync::Arc;

/// How many of an input's own values are kept, for copying to its other operands.
const MOST_PEERS: usize = 48;

/// The most compared pairs of each type that are kept. A corpus has thousands of entries, and a
/// parser's run makes as many comparisons.
const MOST_PAIRS: usize = 128;

/// The pairs of operands that a run compared.
#[derive(Clone, Debug, Default)]
pub struct Comparisons {
    pub integers: Vec<(i64, i64)>,
    pub floats: Vec<(f64, f64)>,
    /// Strings, and arrays of characters.
    pub strings: Vec<(Vec<i64>, Vec<i64>)>,
    pub arrays: Vec<(Vec<i64>, Vec<i64>)>,
    /// For each comparison whose operands have never been seen equal, its nearest operands in this
    /// run.
    pub unequal: Vec<Gap>,
    pub expectations: Vec<Expectation>,
    /// Each number that was looked up in a collection, with the keys of that collection.
    pub lookups: Vec<(i64, Arc<[i64]>)>,
    /// What the run took from a `FuzzedDataProvider`.
    pub consumed: Vec<Consumed>,
}

/// A text that a run matched against a regular expression, or looked up among some keys.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub language: Arc<Language>,
    pub found: Vec<i64>,
    /// Empty unless the text is in the language.
    pub spans: Vec<Span>,
}

impl Expectation {
    pub fn new(language: Arc<Language>, found: Vec<i64>) -> Self {
        Self { spans: language.spans(&found), language, found }
    }
}

/// How far apart the operands of a comparison were.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Names the comparison. In code, it is the counter for equal operands. In a specification, it
    /// is negative.
    pub site: i32,
    /// 0 if they were equal.
    pub distance: u64,
    pub operands: Pair,
}

/// The two operands of a comparison of numbers.
#[derive(Clone, Copy, Debug)]
pub enum Pair {
    Integers(i64, i64),
    Floats(f64, f64),
}

impl Comparisons {
    pub fn only(pair: Pair) -> Self {
        match pair {
            Pair::Integers(a, b) => Self { integers: vec![(a, b)], ..Self::default() },
            Pair::Floats(a, b) => Self { floats: vec![(a, b)], ..Self::default() },
        }
    }
}

/// A value that may have come from the input, and the value to put in its stead.
#[derive(Clone, Copy)]
pub enum Hint<'h> {
    Numbers(Pair),
    Strings(&'h [i64], &'h [i64]),
    Arrays(&'h [i64], &'h [i64]),
}

/// What guides the mutations of one input: the operands that its run compared, and its own values.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub compared: Comparisons,
    /// The input's own integers and lengths.
    pub integers: Vec<i64>,
    pub floats: Vec<f64>,
    /// Whether the input holds a string or an array.
    pub has_sequences: bool,
    /// Whether two of its operands may be able to share one array or collection.
    pub has_sharable: bool,
    /// Whether the texts of all its expectations are seen to come from the input.
    pub is_held_to_languages: bool,
    /// The languages that a whole string of the input was held to.
    pub languages: Vec<Arc<Language>>,
}

impl Hints {
    pub fn new(table: &CallTable, input: &Input, mut compared: Comparisons) -> Self {
        compared.integers.sort_unstable();
        compared.integers.dedup();
        compared.unequal.retain(|gap| gap.site >= 0);
        for pairs in [&mut compared.strings, &mut compared.arrays] {
            pairs.retain(|(first, second)| first != second);
            pairs.sort_unstable();
            pairs.dedup();
        }
        compared.consumed.truncate(MOST_PAIRS);
        compared.consumed.shrink_to_fit();
        // The input's own bytes tell the texts and the arrays.
        for each in compared.consumed.iter_mut().filter(|it| it.portion != Portion::Number) {
            each.scalars = Vec::new();
        }
        keep_some(&mut compared.integers);
        keep_some(&mut compared.floats);
        keep_some(&mut compared.unequal);
        let mut hints = Self { compared, ..Self::default() };
        let mut input = input.clone();
        hints.sift_expectations(table, &mut input);
        let mut sharable = 0;
        walk::values(table, &mut input, |schema, value, _| {
            sharable +=
                usize::from(schema.pool.is_some_and(|pool| table.pools[pool].holder.is_some()));
            hints.integers.extend(value.length().map(|length| length as i64));
        });
        hints.has_sharable = sharable > 1;
        hints.has_sequences = !hints.integers.is_empty();
        hints.integers.truncate(MOST_PEERS / 4);
        walk::scalars(table, &mut input, |primitive, &mut scalar| match primitive {
            Primitive::Boolean => {}
            Primitive::Float | Primitive::Double => hints.floats.push(to_float(scalar)),
            _ => hints.integers.push(scalar),
        });
        thin_out(&mut hints.integers);
        thin_out(&mut hints.floats);
        hints
    }

    /// A program also matches and looks up texts of its own. Those are dropped if any other text is
    /// seen to come from the input.
    fn sift_expectations(&mut self, table: &CallTable, input: &mut Input) {
        let all = std::mem::take(&mut self.compared.expectations);
        let fits: Vec<_> = all.iter().map(|each| best_fit(table, input, &each.found)).collect();
        self.is_held_to_languages = fits.iter().any(|&(fit, _)| fit > Fit::Unrelated);
        for (expectation, (fit, strings)) in all.into_iter().zip(fits) {
            self.languages.extend((fit == Fit::Whole).then(|| Arc::clone(&expectation.language)));
            if strings > 0 && (fit > Fit::Unrelated || !self.is_held_to_languages) {
                self.compared.expectations.push(expectation);
            }
        }
    }
}

/// Keeps an even sample.
fn keep_some<T>(pairs: &mut Vec<T>) {
    let (count, mut index) = (pairs.len(), 0);
    pairs.retain(|_| {
        index += 1;
        index * MOST_PAIRS % count < MOST_PAIRS
    });
    pairs.shrink_to_fit();
}

/// Keeps both ends of an input's own values: the lengths come first, and the operands after a long
/// array last.
fn thin_out<T>(peers: &mut Vec<T>) {
    if peers.len() > MOST_PEERS {
        peers.drain(MOST_PEERS / 2..peers.len() - MOST_PEERS / 2);
        peers.shrink_to_fit();
    }
}
