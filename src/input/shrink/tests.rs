use super::bytes::{simplify_bytes, trim_bytes};
use super::simplicity::complexity;
use super::vary::{Scale, vary};
use super::{Oracle, Shrinker, calls, pairs, sentences, shrink, values};
use crate::grammar::Grammar;
use crate::grammar::shrink::{cuts, reductions};
use crate::input::samples::table;
use crate::input::testing::{assert_well_formed, java, mutated};
use crate::input::{Call, CallTable, Callable, Form, Input, Pairing, Strings, Value};
use crate::java::MethodId;
use anyhow::Result;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::Arc;

/// Accepts the inputs that pass a test.
struct Scripted<F>(F);

impl<F: Fn(&Input) -> bool> Oracle for Scripted<F> {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        Ok(candidates.iter().find(|candidate| self.0(candidate)).cloned())
    }

    fn has_patience(&self) -> bool {
        true
    }
}

/// Runs one pass, and gives the Java for what it leaves.
fn after(
    pass: impl Fn(&mut Shrinker<'_>) -> Result<()>,
    table: &CallTable,
    input: Input,
    fails: impl Fn(&Input) -> bool,
) -> String {
    assert!(fails(&input));
    let oracle = &mut Scripted(fails);
    let mut shrinker = Shrinker::new(table, input, oracle);
    pass(&mut shrinker).unwrap();
    assert_well_formed(table, &shrinker.best);
    java(table, &shrinker.best)
}

fn lone(operands: Vec<Value>) -> Input {
    Input { calls: vec![Call::new(0, operands)] }
}

fn ints(numbers: &[i64]) -> Input {
    lone(numbers.iter().copied().map(Value::Scalar).collect())
}

/// The scalars among the operands of one call, with those in its arrays.
fn numbers(call: &Call) -> Vec<i64> {
    let of = |value: &Value| match value {
        Value::Scalars(all) => all.clone(),
        other => other.scalar().into_iter().collect(),
    };
    call.operands.iter().flat_map(of).collect()
}

#[test]
fn removing_elements_keeps_an_index_on_its_element() {
    let table = table(&[(Form::Static, "int[] int")], false);
    let input = lone(vec![Value::Scalars(vec![1, 2, 3, 77, 5]), Value::Scalar(3)]);
    let fails = |input: &Input| match &input.calls[0].operands[..] {
        [Value::Scalars(all), Value::Scalar(index)] => all.get(*index as usize) == Some(&77),
        _ => false,
    };
    assert_eq!(after(values::remove_elements, &table, input, fails), "A.f(new int[] {77}, 0);");
}

#[test]
fn replacing_values_finds_the_first_constant_that_fails_and_the_simplest_of_the_rest() {
    let table = table(&[(Form::Static, "Day String")], true);
    let input = lone(vec![Value::Scalar(2), Value::Null]);
    let fails = |input: &Input| input.calls[0].operands[0] != Value::Scalar(0);
    assert_eq!(after(values::replace_values, &table, input, fails), r#"A.f(Day.TUE, "");"#);
}

#[test]
fn numbers_are_simplified_together_in_their_order() {
    let table = table(&[(Form::Static, "int int int")], false);
    let fails = |input: &Input| matches!(numbers(&input.calls[0])[..], [a, b, c] if b < a && a < c && b >= 0);
    assert_eq!(
        after(values::simplify_together, &table, ints(&[500, 70, 9000]), fails),
        "A.f(1, 0, 2);"
    );
}

#[test]
fn a_scalar_stops_at_its_boundary_and_takes_its_twin_along() {
    let table = table(&[(Form::Static, "int int")], false);
    let fails =
        |input: &Input| matches!(numbers(&input.calls[0])[..], [a, b] if a == b && a > 1234);
    assert_eq!(
        after(values::simplify_scalars, &table, ints(&[99_999; 2]), fails),
        "A.f(1235, 1235);"
    );
}

#[test]
fn two_integers_move_at_once_where_their_difference_matters() {
    let table = table(&[(Form::Static, "int int")], false);
    let fails = |input: &Input| matches!(numbers(&input.calls[0])[..], [a, b] if b - a == 7);
    let pass = |shrinker: &mut Shrinker<'_>| values::simplify_two_at_once(shrinker).map(drop);
    assert_eq!(after(pass, &table, ints(&[1000, 1007]), fails), "A.f(0, 7);");
}

const METHOD: usize = 0;
const PLAIN_CONSTRUCTOR: usize = 1;
const OTHER_CONSTRUCTOR: usize = 2;

fn class() -> CallTable {
    table(
        &[(Form::Instance, "int"), (Form::Constructor, "int"), (Form::Constructor, "long")],
        false,
    )
}

fn new(constructor: usize, argument: i64) -> Call {
    Call::new(constructor, vec![Value::Scalar(argument)])
}

fn method(object: usize, argument: i64, times: usize) -> Call {
    Call { times, ..Call::new(METHOD, vec![Value::Result(object), Value::Scalar(argument)]) }
}

fn method_calls(input: &Input) -> usize {
    input.calls.iter().filter(|call| call.callable == METHOD).map(|call| call.times).sum()
}

#[test]
fn dropping_calls_keeps_the_object_that_the_failing_call_needs() {
    let calls = vec![new(1, 1), method(0, 4, 1), new(1, 2), method(2, 5, 1), method(2, 6, 1)];
    let fails = |input: &Input| {
        java(&class(), input).contains(".f(5)") && java(&class(), input).contains("A(2)")
    };
    assert_eq!(
        after(calls::drop_calls, &class(), Input { calls }, fails),
        "A a = new A(2); a.f(5);"
    );
}

#[test]
fn a_loop_gets_the_fewest_turns_that_fail() {
    let input = Input { calls: vec![new(1, 0), Call { counter: Some(1), ..method(0, 0, 25) }] };
    let shrunk = after(calls::repeat_less, &class(), input, |input| method_calls(input) >= 7);
    assert_eq!(shrunk, "A a = new A(0); for (int i = 0; i < 7; i++) { a.f(0); }");
}

#[test]
fn calls_of_one_method_are_folded_into_a_loop() {
    let calls = vec![new(1, 0), method(0, 3, 1), method(0, 3, 1), method(0, 3, 1)];
    let pass =
        |shrinker: &mut Shrinker<'_>| calls::at_each_call(shrinker, calls::folded_into_others);
    let shrunk = after(pass, &class(), Input { calls }, |input| method_calls(input) == 3);
    assert_eq!(shrunk, "A a = new A(0); for (int i = 0; i < 3; i++) { a.f(3); }");
}

#[test]
fn an_object_comes_from_the_simplest_call_of_another_constructor() {
    let calls = vec![new(OTHER_CONSTRUCTOR, 9), method(0, 3, 1)];
    let pass = |shrinker: &mut Shrinker<'_>| calls::at_each_call(shrinker, calls::made_otherwise);
    assert_eq!(after(pass, &class(), Input { calls }, |_| true), "A a = new A(0); a.f(3);");
}

#[test]
fn an_earlier_object_stands_in_for_a_later_one() {
    let calls = vec![new(PLAIN_CONSTRUCTOR, 1), new(PLAIN_CONSTRUCTOR, 2), method(1, 3, 1)];
    let pass = |shrinker: &mut Shrinker<'_>| calls::at_each_call(shrinker, calls::bound_earlier);
    assert_eq!(after(pass, &class(), Input { calls }, |_| true), "A a = new A(1); a.f(3);");
}

#[test]
fn a_shared_array_is_written_out_unless_the_sharing_matters() {
    let table = table(&[(Form::Static, "int[] int[]")], false);
    let held = Call::new(1, vec![Value::Scalars(vec![4])]);
    let input = Input { calls: vec![held, Call::new(0, vec![Value::Result(0); 2])] };
    let pass = |shrinker: &mut Shrinker<'_>| calls::at_each_call(shrinker, calls::written_out);
    assert_eq!(after(pass, &table, input.clone(), |_| true), "A.f(new int[] {4}, new int[] {4});");
    let shares = |input: &Input| input.calls.len() == 2;
    assert_eq!(after(pass, &table, input, shares), "int[] values = {4}; A.f(values, values);");
}

fn paired(mut table: CallTable) -> CallTable {
    let is_free = vec![true; table.callables[0].operands.len()];
    table.pairing = Some(Pairing { clause: 0, conjunct: 0, is_free, given: None });
    table
}

/// Applies a test to the numbers of a pair's two compared calls.
fn sides_pass(test: impl Fn(&[i64], &[i64]) -> bool) -> impl Fn(&Input) -> bool {
    move |input| {
        let last = |side: Input| numbers(side.calls.last().unwrap());
        input.sides().map(|sides| sides.map(last)).is_some_and(|[one, other]| test(&one, &other))
    }
}

#[test]
fn both_sides_of_a_pair_lose_the_same_elements() {
    let table = paired(table(&[(Form::Static, "int[]")], false));
    let pair = Input::of_sides([8, 9].map(|own| lone(vec![Value::Scalars(vec![1, 2, own, 4])])));
    let fails = sides_pass(|one, other| one.len() == other.len() && one != other);
    let shrunk = after(pairs::shorten_both_sides, &table, pair, fails);
    assert_eq!(shrunk, "A.f(new int[] {8}); A.f(new int[] {9});");
}

#[test]
fn both_sides_of_a_pair_are_simplified_in_step() {
    let table = paired(table(&[(Form::Static, "int int")], false));
    let pair = Input::of_sides([ints(&[500, 40]), ints(&[500, 43])]);
    let fails =
        sides_pass(|one, other| one[0] == other[0] && other[1] - one[1] == 3 && one[1] >= 0);
    assert_eq!(after(pairs::simplify_both_sides, &table, pair, fails), "A.f(0, 0); A.f(0, 3);");
}

#[test]
fn flattening_leaves_only_zeros_and_ones() {
    let table = paired(table(&[(Form::Static, "int int")], false));
    let pair = Input::of_sides([ints(&[500, 40]), ints(&[500, 43])]);
    let fails = sides_pass(|one, other| one[0] > 0 && one[1] < other[1]);
    assert_eq!(after(pairs::flatten_both_sides, &table, pair, fails), "A.f(1, 0); A.f(1, 1);");
}

#[test]
fn the_sides_of_a_pair_end_next_to_a_boundary() {
    let table = paired(table(&[(Form::Static, "int")], false));
    let pair = Input::of_sides([ints(&[0]), ints(&[5000])]);
    let fails = sides_pass(|one, other| one[0] < 100 && other[0] >= 100);
    assert_eq!(after(pairs::narrow_gaps, &table, pair, fails), "A.f(99); A.f(100);");
}

#[test]
fn a_sentence_shrinks_within_its_grammar() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        r#"{"<start>": ["<d>", "(<start>)", "<d>+<start>"], "<d>": ["0", "1", "2"]}"#,
    )
    .unwrap();
    let (grammar, mut table) =
        (Arc::new(Grammar::read(file.path()).unwrap()), table(&[(Form::Static, "String")], false));
    table.give_grammar(0, 0, &grammar);
    let input = lone(vec![grammar.parse(b"1+2+((2+1))").unwrap().into()]);
    let pass = |shrinker: &mut Shrinker<'_>| {
        sentences::shrink_sentences(shrinker, cuts)?;
        sentences::shrink_sentences(shrinker, reductions)
    };
    let is_nested = |input: &Input| java(&table, input).contains("((");
    assert_eq!(after(pass, &table, input, is_nested), r#"A.f("((0))");"#);
}

#[test]
fn bytes_are_lowered_as_a_big_endian_number() {
    let driver = Callable::driver(MethodId { class: 0, index: 0 }, Form::MAIN, "A", "main");
    let table = CallTable::of_one(driver.into(), 16);
    let value = |input: &Input| input.bytes().fold(0, |sum, byte| sum << 8 | u32::from(byte));
    let oracle = &mut Scripted(|input: &Input| value(input) >= 200);
    let mut shrinker = Shrinker::new(&table, Input::of_bytes(&[1, 0]), oracle);
    simplify_bytes(&mut shrinker).unwrap();
    assert_eq!(shrinker.best, Input::of_bytes(&[0, 200]));
}

#[test]
fn trimming_drops_the_bytes_that_do_not_matter() {
    let oracle = &mut Scripted(|input: &Input| input.bytes().any(|byte| byte == b'!'));
    assert_eq!(trim_bytes(&Input::of_bytes(b"abcde!gh"), oracle).unwrap(), Input::of_bytes(b"!"));
}

#[test]
fn varying_makes_numbers_distinct_where_the_oracle_allows_it() {
    let table = table(&[(Form::Static, "int int int")], false);
    let oracle = &mut Scripted(|input: &Input| numbers(&input.calls[0])[2] == 0);
    let varied = vary(&table, ints(&[1, 1, 0]), Scale::Small, oracle).unwrap();
    assert_eq!(java(&table, &varied), "A.f(5, 3, 0);");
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
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        Ok(candidates.iter().find(|candidate| Self::fails(candidate)).cloned())
    }

    fn has_patience(&self) -> bool {
        true
    }
}

/// Fails once `f(int)` has been called five times on one object, with any other calls between.
struct FifthCall;

impl Oracle for FifthCall {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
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
    fn a_sequence_shrinks_to_one_object_and_a_loop(seed: u64) {
        let table = table(&[(Form::Instance, "int"), (Form::Constructor, "long"), (Form::Constructor, "A"), (Form::Static, "A[] int[]")], false);
        let mut inputs = (0..).map(|attempt| mutated(&table, seed.wrapping_add(attempt)));
        let failing = inputs.find_map(|input| FifthCall.first_accepted(&[input]).unwrap()).unwrap();
        let shrunk = shrink(&table, failing, &mut FifthCall).unwrap();
        prop_assert_eq!(table.printer().to_java(&shrunk, Strings::Literals), ["A a = new A(0L);", "for (int i = 0; i < 5; i++) {", "    a.f(0);", "}"]);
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
        let mut input = table.codec().decode(&[]);
        input.calls[0].operands = vec![Value::Scalars(array), Value::Scalar(index)];

        let shrunk = shrink(&table, input.clone(), &mut SortedSearch).unwrap();
        prop_assert!(SortedSearch::fails(&shrunk) && complexity(&table, &shrunk) <= complexity(&table, &input));
        let java = table.printer().to_java(&shrunk, Strings::Literals).concat();
        prop_assert!(["A.f(new int[] {0, 101}, 1);", "A.f(new int[] {101, 102}, 0);"].contains(&java.as_str()), "{java}");
    }
}
