use super::model::Value;
use super::{
    Callable, Comparisons, Dictionary, Form, Generator, Hints, Input, Menu, Oracle, Schema,
    Strings, complexity, shrink, walk,
};
use crate::java::{MethodId, Type};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::sync::Arc;

const MAX_LEN: usize = 40;

fn schema(name: &str, nullable: bool) -> Schema {
    fn describe(name: &str) -> serde_json::Value {
        match (name, name.strip_suffix("[]")) {
            (_, Some(element)) => {
                json!({"text": name, "shape": "array", "element": describe(element)})
            }
            ("String", _) => json!({"text": name, "shape": "string"}),
            ("Day", _) => {
                json!({"text": name, "shape": "enum", "constants": ["MON", "TUE", "WED"]})
            }
            ("Float", _) => json!({"text": name, "shape": "boxed", "primitive": "float"}),
            _ => json!({"text": name, "shape": "primitive", "primitive": name}),
        }
    }
    Schema::of(&serde_json::from_value::<Type>(describe(name)).unwrap(), nullable).unwrap()
}

fn menu(signatures: &[(Form, &str)], nullable: bool) -> Menu {
    let callable = |(index, &(form, parameters)): (usize, &(Form, &str))| {
        let receiver = (form == Form::Instance).then(|| Schema::object("A"));
        Arc::new(Callable {
            index,
            method: MethodId { class: 0, index },
            signature: crate::hash::stable_hash(parameters),
            form,
            class: "A".to_owned(),
            name: "f".to_owned(),
            operands: receiver
                .into_iter()
                .chain(parameters.split(' ').map(|name| schema(name, nullable)))
                .collect(),
            is_target: true,
        })
    };
    Menu::new(signatures.iter().enumerate().map(callable).collect(), MAX_LEN)
}

const EVERY_TYPE: [(Form, &str); 4] = [
    (Form::Instance, "boolean byte short char long"),
    (Form::Constructor, "int String"),
    (Form::Instance, "float double Float Day"),
    (Form::Instance, "int[][] String[] Day[] float[] Float[]"),
];

/// An input after some mutations, with hints of every kind.
fn mutated(menu: &Menu, seed: u64) -> Input {
    let dictionary = Dictionary {
        integers: vec![i64::MIN, -1, 0, 77],
        floats: vec![1e300],
        strings: vec![vec![0xd800; 50]],
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut generator = Generator::new(menu, &dictionary, &mut rng, MAX_LEN);
    let compared = Comparisons {
        integers: vec![(0, 30), (1, i64::MIN), (2, 500)],
        floats: vec![(0.0, f64::NAN)],
        strings: vec![(vec![], vec![97; 30])],
    };
    let mut input = generator.input();
    for _ in 0..seed % 40 {
        let hints = Hints::new(menu, &input, compared.clone());
        generator.mutate(&mut input, &hints);
    }
    input
}

fn longest(menu: &Menu, input: &Input) -> usize {
    let mut longest = 0;
    walk::values(menu, &mut input.clone(), |_, value, _| {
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_decode_to_a_bounded_input_with_a_stable_encoding(
        bytes in prop::collection::vec(prop_oneof![0..3_u8, any::<u8>()], 0..400),
        nullable: bool,
    ) {
        let menu = menu(&EVERY_TYPE, nullable);
        let input = menu.decode(&bytes);
        prop_assert!((1..=2).contains(&input.calls.len()) && longest(&menu, &input) <= MAX_LEN);
        prop_assert_eq!(menu.decode_exactly(&menu.to_bytes(&input)), Some(input));
    }

    #[test]
    fn mutated_inputs_stay_within_their_types_and_round_trip(seed: u64, nullable: bool) {
        let menu = menu(&EVERY_TYPE, nullable);
        let input = mutated(&menu, seed);
        prop_assert!(longest(&menu, &input) <= MAX_LEN);
        prop_assert!(nullable || !menu.to_java(&input, Strings::Literals).concat().contains("null"));
        prop_assert_eq!(menu.decode(&menu.to_bytes(&input)), input);
    }

    #[test]
    fn adding_a_method_does_not_change_what_an_input_means(seed: u64) {
        let before = menu(&EVERY_TYPE, false);
        let after = menu(&[&[(Form::Constructor, "long"), (Form::Instance, "int")], &EVERY_TYPE[..]].concat(), false);
        let input = mutated(&before, seed);
        prop_assert_eq!(after.to_java(&after.decode(&before.to_bytes(&input)), Strings::Literals), before.to_java(&input, Strings::Literals));
    }

    #[test]
    fn shrinking_keeps_validity_and_reaches_the_simplest_input(
        below in prop::collection::btree_set(any::<i32>(), 1..30),
        large in 101..i32::MAX,
    ) {
        let menu = menu(&[(Form::Static, "int[] int")], false);
        let mut array: Vec<i64> = below.into_iter().chain([large, i32::MAX]).map(i64::from).collect();
        array.sort_unstable();
        array.dedup();
        let index = array.binary_search(&large.into()).unwrap() as i64;
        let mut input = menu.decode(&[]);
        input.calls[0].operands = vec![Value::Scalars(array), Value::Scalar(index)];

        let shrunk = shrink(&menu, input.clone(), &mut SortedSearch).unwrap();
        prop_assert!(SortedSearch::fails(&shrunk) && complexity(&menu, &shrunk) <= complexity(&menu, &input));
        let java = menu.to_java(&shrunk, Strings::Literals).concat();
        prop_assert!(["A.f(new int[] {0, 101}, 1);", "A.f(new int[] {101, 102}, 0);"].contains(&java.as_str()), "{java}");
    }
}
