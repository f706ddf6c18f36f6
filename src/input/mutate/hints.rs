//! What a traced run has shown about an input, kept to guide its mutations.

use crate::input::model::scalar::to_float;
use crate::input::model::{CallTable, Input, walk};
use crate::java::Primitive;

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
        keep_some(&mut compared.integers);
        keep_some(&mut compared.floats);
        keep_some(&mut compared.unequal);
        let mut hints = Self { compared, ..Self::default() };
        let mut input = input.clone();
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
