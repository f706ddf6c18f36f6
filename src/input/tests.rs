use super::model::{Call, Value};
use super::samples::{EVERY_TYPE, MAX_CALLS, MAX_LEN, table};
use super::{
    CallTable, Comparisons, Dictionary, Family, Form, Generator, Hints, Input, Oracle, Strings,
    Template, complexity, shrink, walk,
};
use crate::worker::Batch;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// An input after some mutations, with hints of every kind.
fn mutated(table: &CallTable, seed: u64) -> Input {
    let dictionary = Dictionary {
        integers: vec![i64::MIN, -1, 0, 77],
        floats: vec![1e300],
        strings: vec![vec![0xd800; 50]],
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut generator = Generator::new(table, &dictionary, &mut rng, MAX_LEN);
    let compared = Comparisons {
        integers: vec![(0, 30), (1, i64::MIN), (2, 500)],
        floats: vec![(0.0, f64::NAN)],
        strings: vec![(vec![], vec![97; 30])],
        arrays: vec![(vec![0], vec![-1, 1 << 40])],
        unequal: Vec::new(),
    };
    let mut input = generator.input();
    for _ in 0..seed % 40 {
        let hints = Hints::new(table, &input, compared.clone());
        if generator.rng.u8(..8) == 0 {
            let mate = generator.input();
            generator.cross(&mut input, &mate);
        }
        generator.mutate(&mut input, &hints);
    }
    input
}

fn longest(table: &CallTable, input: &Input) -> usize {
    let mut longest = 0;
    walk::values(table, &mut input.clone(), |_, value, _| {
        longest = longest.max(value.length().unwrap_or(0));
    });
    longest
}

/// Fails for the valid inputs of a search: a sorted array, and the index of an element above 100.
struct SortedSearch;

impl SortedSearch {
    fn fails(input: &Input) -> bool {
        let [Value::Scalars(array), Value::Scalar(index)] = &input.calls[0].operands[..] else {
            return false;
        };
        let element = usize::try_from(*index).ok().and_then(|index| array.get(index));
        array.len() >= 2
            && array.is_sorted_by(|a, b| a < b)
            && element.is_some_and(|&element| element > 100)
    }
}

impl Oracle for SortedSearch {
    fn first_failing(&mut self, candidates: &[Input]) -> anyhow::Result<Option<Input>> {
        Ok(candidates.iter().find(|candidate| Self::fails(candidate)).cloned())
    }

    fn has_patience(&self) -> bool {
        true
    }
}

/// Fails once `f(int)` has been called five times on one object, with any other calls between.
struct FifthCall;

impl Oracle for FifthCall {
    fn first_failing(&mut self, candidates: &[Input]) -> anyhow::Result<Option<Input>> {
        let fails = |input: &&Input| {
            (0..input.calls.len()).any(|object| {
                let is_on_it =
                    |call: &&Call| call.callable == 0 && call.operands[0] == Value::Result(object);
                input.calls.iter().filter(is_on_it).map(|call| call.times).sum::<usize>() >= 5
            })
        };
        Ok(candidates.iter().find(fails).cloned())
    }

    fn has_patience(&self) -> bool {
        true
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_decode_to_a_bounded_input_with_a_stable_encoding(
        bytes in prop::collection::vec(prop_oneof![0..3_u8, any::<u8>()], 0..400),
        nullable: bool,
    ) {
        let table = table(&EVERY_TYPE, nullable);
        let input = table.decode(&bytes);
        prop_assert!((1..=MAX_CALLS).contains(&input.total_calls()) && longest(&table, &input) <= MAX_LEN);
        prop_assert_eq!(table.decode_exactly(&table.to_bytes(&input)), Some(input));
    }

    #[test]
    fn mutated_inputs_stay_within_their_types_and_round_trip(seed: u64, nullable: bool) {
        let table = table(&EVERY_TYPE, nullable);
        let input = mutated(&table, seed);
        prop_assert!(longest(&table, &input) <= MAX_LEN && input.total_calls() <= MAX_CALLS);
        prop_assert!(nullable || !table.to_java(&input, Strings::Literals).concat().contains("null"));
        prop_assert_eq!(table.decode(&table.to_bytes(&input)), input);
    }

    #[test]
    fn adding_a_method_does_not_change_what_an_input_means(seed: u64) {
        let before = table(&EVERY_TYPE, false);
        let after = table(&[&[(Form::Constructor, "long"), (Form::Instance, "int")], &EVERY_TYPE[..]].concat(), false);
        let input = mutated(&before, seed);
        prop_assert_eq!(after.to_java(&after.decode(&before.to_bytes(&input)), Strings::Literals), before.to_java(&input, Strings::Literals));
    }

    #[test]
    fn a_sequence_shrinks_to_one_object_and_a_loop(seed: u64) {
        let table = table(&[(Form::Instance, "int"), (Form::Constructor, "long"), (Form::Constructor, "A"), (Form::Static, "A[] int[]")], false);
        let mut inputs = (0..).map(|attempt| mutated(&table, seed.wrapping_add(attempt)));
        let failing = inputs.find_map(|input| FifthCall.first_failing(&[input]).unwrap()).unwrap();
        let shrunk = shrink(&table, failing, &mut FifthCall).unwrap();
        prop_assert_eq!(table.to_java(&shrunk, Strings::Literals), ["A a = new A(0L);", "for (int i = 0; i < 5; i++) {", "    a.f(0);", "}"]);
    }

    #[test]
    fn shrinking_keeps_validity_and_reaches_the_simplest_input(
        below in prop::collection::btree_set(any::<i32>(), 1..30),
        large in 101..i32::MAX,
    ) {
        let table = table(&[(Form::Static, "int[] int")], false);
        let mut array: Vec<i64> = below.into_iter().chain([large, i32::MAX]).map(i64::from).collect();
        array.sort_unstable();
        array.dedup();
        let index = array.binary_search(&large.into()).unwrap() as i64;
        let mut input = table.decode(&[]);
        input.calls[0].operands = vec![Value::Scalars(array), Value::Scalar(index)];

        let shrunk = shrink(&table, input.clone(), &mut SortedSearch).unwrap();
        prop_assert!(SortedSearch::fails(&shrunk) && complexity(&table, &shrunk) <= complexity(&table, &input));
        let java = table.to_java(&shrunk, Strings::Literals).concat();
        prop_assert!(["A.f(new int[] {0, 101}, 1);", "A.f(new int[] {101, 102}, 0);"].contains(&java.as_str()), "{java}");
    }
}

#[test]
fn a_patched_input_differs_from_its_parent_only_in_scalars() {
    let (table, dictionary) = (table(&EVERY_TYPE, true), Dictionary::default());
    let outline = |input: &Input| {
        let mut input = input.clone();
        walk::scalars(&table, &mut input, |_, scalar| *scalar = 0);
        input
    };
    let (mut rng, mut changed) = (fastrand::Rng::with_seed(1), 0);
    for parent in (0..200).map(|seed| table.decode(&table.to_bytes(&mutated(&table, seed)))) {
        let (template, mut family) = (Template::new(&table, &parent, &mut rng), Family::default());
        let mut batch = Batch::default();
        if Generator::new(&table, &dictionary, &mut rng, MAX_LEN).patch(
            &template,
            &Hints::default(),
            &mut family,
        ) {
            batch.push_family(&table, &family, parent.calls.len(), 7);
        }
        for index in 0..batch.len() {
            let child = batch.input(&table, index);
            assert_eq!(table.to_bytes(&child), batch.encoded(index));
            assert_eq!(outline(&child), outline(&parent));
            changed += usize::from(child != parent);
        }
    }
    assert!(changed > 500, "{changed}");
}
