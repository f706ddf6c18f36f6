//! What the tests of several modules here share.

use super::model::walk;
use super::mutate::{cross, mutate};
use super::samples::MAX_LEN;
use super::{
    CallTable, Comparisons, Dictionary, Expectation, Generator, Hints, Input, Language, Source,
    Strings,
};

/// An input after some mutations, with hints of every kind.
pub fn mutated(table: &CallTable, seed: u64) -> Input {
    let dictionary = Dictionary {
        integers: vec![i64::MIN, -1, 0, 77],
        floats: vec![1e300],
        strings: vec![vec![0xd800; 50]],
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut generator = Generator::new(table, &dictionary, &mut rng, MAX_LEN);
    let language = Language::of(Source::Regex(r"\W*é{30}".into(), 0));
    let compared = Comparisons {
        consumed: Vec::new(),
        integers: vec![(0, 30), (1, i64::MIN), (2, 500)],
        floats: vec![(0.0, f64::NAN)],
        strings: vec![(vec![], vec![97; 30])],
        arrays: vec![(vec![0], vec![-1, 1 << 40])],
        unequal: Vec::new(),
        expectations: vec![Expectation::new(language.unwrap(), Vec::new())],
        lookups: vec![(0, [i64::MAX].into())],
    };
    let mut input = generator.input();
    for _ in 0..seed % 40 {
        let hints = Hints::new(table, &input, compared.clone());
        if generator.rng.u8(..8) == 0 {
            let mate = generator.input();
            cross(&mut generator, &mut input, &mate);
        }
        mutate(&mut generator, &mut input, &hints);
    }
    input
}

/// The length of the longest string or array.
pub fn longest(table: &CallTable, input: &Input) -> usize {
    let mut longest = 0;
    walk::values(table, &mut input.clone(), |_, value, _| {
        longest = longest.max(value.length().unwrap_or(0));
    });
    longest
}

/// An input's Java on one line.
pub fn java(table: &CallTable, input: &Input) -> String {
    let lines = table.printer().to_java(input, Strings::Literals);
    lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
}

/// Decoding mends whatever is ill-formed, so only a well-formed input survives a round trip.
#[track_caller]
pub fn assert_well_formed(table: &CallTable, input: &Input) {
    assert_eq!(table.codec().decode(&table.codec().to_bytes(input)), *input);
}
