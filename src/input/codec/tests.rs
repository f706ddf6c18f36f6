use super::{HELD_VALUE, REPEAT, SECOND_SETUP, Tag};
use crate::input::samples::{EVERY_TYPE, MAX_CALLS, MAX_LEN, table};
use crate::input::testing::{longest, mutated};
use crate::input::{Form, Strings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::fmt::Write;
use strum::IntoEnumIterator;

/// Each number of the encoding, by its name in the agent.
fn numbers() -> Vec<(String, u32)> {
    let marks = [("HELD_VALUE", HELD_VALUE), ("REPEAT", REPEAT), ("SECOND_SETUP", SECOND_SETUP)];
    let tags = Tag::iter().map(|tag| (format!("TAG_{}", <&str>::from(tag)), tag as u32));
    marks.map(|(name, number)| (name.to_owned(), number)).into_iter().chain(tags).collect()
}

#[test]
fn the_agent_decodes_by_the_same_numbers() {
    let mut java =
        "/** The numbers in an encoded input. */\npublic final class Encoding {\n".to_owned();
    for (name, number) in numbers() {
        writeln!(java, "    public static final int {name} = {number};").unwrap();
    }
    java.push_str("\n    private Encoding() {}\n}\n");
    crate::generated::expect_current("Encoding", "src/input/codec/mod.rs", &java);
}

#[test]
fn the_numbers_in_stored_inputs_keep_their_meanings() {
    let format_1 = "HELD_VALUE=0 REPEAT=1 SECOND_SETUP=0 TAG_VALUE=0 TAG_NULL=1 TAG_RESULT=2 \
                    TAG_NAMED=4 TAG_MADE=5 TAG_STRING=6 TAG_BOOLEAN=8 TAG_BYTE=9 TAG_SHORT=10 \
                    TAG_CHARACTER=11 TAG_INTEGER=12 TAG_LONG=13 TAG_FLOAT=14 TAG_DOUBLE=15";
    let now: Vec<_> = numbers().iter().map(|(name, number)| format!("{name}={number}")).collect();
    for pinned in format_1.split(' ') {
        assert!(now.iter().any(|each| each == pinned), "{pinned}");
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
        let input = table.codec().decode(&bytes);
        prop_assert!((1..=MAX_CALLS).contains(&input.total_calls()) && longest(&table, &input) <= MAX_LEN);
        prop_assert_eq!(table.codec().decode_exactly(&table.codec().to_bytes(&input)), Some(input));
    }

    #[test]
    fn mutated_inputs_stay_within_their_types_and_round_trip(seed: u64, nullable: bool) {
        let table = table(&EVERY_TYPE, nullable);
        let input = mutated(&table, seed);
        prop_assert!(longest(&table, &input) <= MAX_LEN && input.total_calls() <= MAX_CALLS);
        prop_assert!(nullable || !table.printer().to_java(&input, Strings::Literals).concat().contains("null"));
        prop_assert_eq!(table.codec().decode(&table.codec().to_bytes(&input)), input);
    }

    #[test]
    fn adding_a_method_does_not_change_what_an_input_means(seed: u64) {
        let before = table(&EVERY_TYPE, false);
        let after = table(&[&[(Form::Constructor, "long"), (Form::Instance, "int")], &EVERY_TYPE[..]].concat(), false);
        let input = mutated(&before, seed);
        prop_assert_eq!(after.printer().to_java(&after.codec().decode(&before.codec().to_bytes(&input)), Strings::Literals), before.printer().to_java(&input, Strings::Literals));
    }
}
