use super::bytes::{BYTES_MUTATIONS, BytesMutation};
use super::calls::{CALLS_MUTATIONS, CallsMutation};
use super::hints::{Comparisons, Hints, Pair};
use super::pairs::PairMutator;
use super::patch::{Family, Template};
use super::sequences::{
    ITEMS_MUTATIONS, ItemsMutation, REARRANGEMENTS, Rearrangement, SCALARS_MUTATIONS,
    ScalarsMutation,
};
use super::values::{FLOAT_MUTATIONS, FloatMutation, INTEGER_MUTATIONS, IntegerMutation};
use super::walks::{Trail, Walker};
use super::{MUTATIONS, Mutation, cross};
use crate::input::generate::{Dictionary, Generator, bind};
use crate::input::model::scalar::to_float;
use crate::input::model::{Call, CallTable, Form, Input, Pairing, Value, walk};
use crate::input::samples::{EVERY_TYPE, MAX_LEN, schema, table};
use crate::input::testing::{assert_well_formed, java, mutated};
use crate::java::Primitive;
use crate::random::Weighted;
use fastrand::Rng;
use std::fmt::Debug;

const SEEDS: u64 = 200;

/// The only string and the only integer in the dictionary.
const WORD: [u8; 3] = *b"key";
const CONSTANT: i64 = 77;

/// Gives the share of the seeds for which a test holds.
fn share(table: &CallTable, mut test: impl FnMut(&mut Generator<'_>) -> bool) -> f64 {
    let strings = vec![WORD.map(u16::from).to_vec()];
    let dictionary = Dictionary { integers: vec![CONSTANT], floats: Vec::new(), strings };
    let holds = |&seed: &u64| {
        test(&mut Generator::new(table, &dictionary, &mut Rng::with_seed(seed), MAX_LEN))
    };
    (0..SEEDS).filter(holds).count() as f64 / SEEDS as f64
}

/// Checks that each mutation of a table does what it says, for at least the share of the seeds that
/// `least` gives.
#[track_caller]
fn each<M: Copy + Debug + PartialEq>(
    mutations: &Weighted<M>,
    table: &CallTable,
    least: impl Fn(M) -> f64,
    mut does_its_job: impl FnMut(M, &mut Generator<'_>) -> bool,
) {
    for mutation in mutations.slots().chunk_by(M::eq).map(|slots| slots[0]) {
        let share = share(table, |generator| does_its_job(mutation, generator));
        assert!(share >= least(mutation), "{mutation:?}: {share}");
    }
}

fn always<M>(_: M) -> f64 {
    1.0
}

fn plain() -> CallTable {
    table(&[(Form::Static, "int")], false)
}

fn holds<T: PartialEq>(whole: &[T], piece: &[T]) -> bool {
    whole.windows(piece.len()).any(|window| window == piece)
}

#[test]
fn each_integer_mutation_does_what_it_says() {
    const OLD: i64 = 1_000_000;
    let hints = Hints { integers: vec![-500], ..Hints::default() };
    each(&INTEGER_MUTATIONS, &plain(), always, |mutation, generator| {
        let new = mutation.apply(generator, OLD, Primitive::Int, &hints);
        let step = (new - OLD).abs();
        i32::try_from(new).is_ok()
            && match mutation {
                IntegerMutation::StepByOne => step == 1,
                IntegerMutation::SmallStep => (2..=16).contains(&step),
                IntegerMutation::ProportionalStep => (0..12).any(|shift| OLD >> shift == step),
                IntegerMutation::StepByPowerOfTwo => step.count_ones() == 1,
                IntegerMutation::FlipBitOrSign => {
                    new == -OLD || ((new ^ OLD) as u32).is_power_of_two()
                }
                IntegerMutation::CopyOwn => (-501..=-499).contains(&new),
                IntegerMutation::UseConstant => step == CONSTANT || new == OLD - OLD % CONSTANT,
                IntegerMutation::Replace => new != OLD,
            }
    });
}

#[test]
fn each_float_mutation_does_what_it_says() {
    const OLD: f64 = 100.25;
    let hints = Hints { floats: vec![-3.5], ..Hints::default() };
    each(&FLOAT_MUTATIONS, &plain(), always, |mutation, generator| {
        let new = to_float(mutation.apply(generator, OLD, Primitive::Double, &hints));
        match mutation {
            FloatMutation::StepByOne => [99.25, 101.25].contains(&new),
            FloatMutation::StepToNeighbour => [OLD.next_down(), OLD.next_up()].contains(&new),
            FloatMutation::ProportionalStep => (0.0..2.0 * OLD).contains(&new),
            FloatMutation::FractionalStep => (new - OLD).abs() < 1.0,
            FloatMutation::Scale => [200.5, 50.125, 1002.5, OLD * 0.1, -OLD].contains(&new),
            FloatMutation::Round => [100.0].contains(&new),
            FloatMutation::CopyOwn => hints.floats.contains(&new),
            FloatMutation::Replace => ![OLD].contains(&new),
        }
    });
}

const ELEMENTS: [i64; 5] = [300, 100, 500, 200, 400];

fn differences<T: PartialEq>(old: &[T], new: &[T]) -> Option<usize> {
    (old.len() == new.len()).then(|| old.iter().zip(new).filter(|(old, new)| old != new).count())
}

/// Whether `long` is `short` with one run of elements put in.
fn extends<T: PartialEq>(long: &[T], short: &[T]) -> bool {
    let splits = |at| long.starts_with(&short[..at]) && long.ends_with(&short[at..]);
    long.len() > short.len() && (0..=short.len()).any(splits)
}

#[test]
fn each_rearrangement_does_what_it_says() {
    each(&REARRANGEMENTS, &plain(), always, |mutation, generator| {
        let (old, mut new) = (&ELEMENTS[..], ELEMENTS.to_vec());
        mutation.apply(generator, &mut new);
        let reverses = |(from, to)| {
            let mut reversed = ELEMENTS;
            reversed[from..=to].reverse();
            reversed[..] == new
        };
        match mutation {
            Rearrangement::RemoveOne => new.len() == 4 && extends(old, &new),
            Rearrangement::RemoveRun => extends(old, &new),
            Rearrangement::Swap => {
                matches!(differences(old, &new), Some(0 | 2))
                    && old.iter().all(|it| new.contains(it))
            }
            Rearrangement::ReverseRun => {
                (0..5).flat_map(|to| (0..=to).map(move |from| (from, to))).any(reverses)
            }
            Rearrangement::RepeatRun => new.starts_with(old) && holds(old, &new[5..]),
            Rearrangement::RepeatOne => new.len() == 6 && new.chunk_by(i64::eq).count() == 5,
        }
    });
}

#[test]
fn each_mutation_of_a_string_does_what_it_says() {
    let least = |mutation| match mutation {
        ScalarsMutation::InsertWord | ScalarsMutation::Progression => 0.3,
        _ => 1.0,
    };
    each(&SCALARS_MUTATIONS, &plain(), least, |mutation, generator| {
        let (old, mut new) = (&ELEMENTS[..], ELEMENTS.to_vec());
        mutation.apply(generator, &mut new, Primitive::Char, &Hints::default());
        assert!(new.len() <= MAX_LEN && new.iter().all(|&unit| u16::try_from(unit).is_ok()));
        let are_near = new.iter().all(|new| old.iter().any(|old| old.abs_diff(*new) <= 1));
        match mutation {
            ScalarsMutation::InsertWord => extends(&new, old) && holds(&new, &WORD.map(i64::from)),
            ScalarsMutation::ChangeOne => matches!(differences(old, &new), Some(0 | 1)),
            ScalarsMutation::CopyNear => matches!(differences(old, &new), Some(0 | 1)) && are_near,
            ScalarsMutation::Insert => new.len() == 6 && extends(&new, old),
            ScalarsMutation::InsertNear => new.len() == 6 && extends(&new, old) && are_near,
            ScalarsMutation::Sort => new == [100, 200, 300, 400, 500],
            ScalarsMutation::Resize => new.starts_with(old) || old.starts_with(&new),
            ScalarsMutation::Progression => {
                new.len() == 5 && new.windows(3).all(|it| it[1] - it[0] == it[2] - it[1])
            }
            ScalarsMutation::Rearrange => new.iter().all(|each| old.contains(each)),
        }
    });
}

#[test]
fn each_mutation_of_an_array_of_references_does_what_it_says() {
    let (old, element) = (ELEMENTS.map(|unit| Value::Scalars(vec![unit])), schema("String", false));
    each(&ITEMS_MUTATIONS, &plain(), always, |mutation, generator| {
        let mut new = old.to_vec();
        mutation.apply(generator, &mut new, &element, &Hints::default());
        let (changed, are_old) =
            (differences(&old, &new), new.iter().all(|each| old.contains(each)));
        new.len() <= MAX_LEN
            && match mutation {
                ItemsMutation::ChangeOne => matches!(changed, Some(0 | 1)),
                ItemsMutation::Insert => new.len() == 6 && extends(&new, &old),
                ItemsMutation::Copy => matches!(changed, Some(0 | 1)) && are_old,
                ItemsMutation::Resize => new.starts_with(&old) || old.starts_with(&new),
                ItemsMutation::Rearrange => are_old,
            }
    });
}

#[test]
fn each_mutation_of_bytes_does_what_it_says() {
    let (old, mate) = (0x1122_3344_5566_7788_u64.to_be_bytes(), [0xee; 4]);
    let compared = Comparisons::only(Pair::Integers(0x5566_7788, 0x0bad_cafe));
    let hints = Hints { compared, ..Hints::default() };
    let least = |mutation| match mutation {
        // It must guess the direction, the width and the byte order, and not step to a neighbour.
        BytesMutation::FollowHint => 0.04,
        BytesMutation::InsertWord | BytesMutation::Havoc => 0.7,
        _ => 1.0,
    };
    each(&BYTES_MUTATIONS, &plain(), least, |mutation, generator| {
        let mut new = old.to_vec();
        mutation.apply(generator, &mut new, &hints, &mate, 24);
        assert!(new.len() <= MAX_LEN);
        match mutation {
            BytesMutation::FollowHint => new == 0x1122_3344_0bad_cafe_u64.to_be_bytes(),
            BytesMutation::ChangeNumber => new.len() == old.len(),
            BytesMutation::AppendNumbers => new.starts_with(&old) && (9..=24).contains(&new.len()),
            BytesMutation::InsertWord => holds(&new, &WORD),
            BytesMutation::Splice => {
                new.contains(&0xee) && new.iter().all(|it| *it == 0xee || old.contains(it))
            }
            BytesMutation::Havoc => new != old,
        }
    });
}

/// A method, and two constructors.
fn class() -> CallTable {
    table(
        &[(Form::Instance, "int"), (Form::Constructor, "int"), (Form::Constructor, "long")],
        false,
    )
}

fn object_with_calls(arguments: &[i64]) -> Input {
    let method = |&argument| Call::new(0, vec![Value::Result(0), Value::Scalar(argument)]);
    let constructor = Call::new(1, vec![Value::Scalar(1000)]);
    Input { calls: [constructor].into_iter().chain(arguments.iter().map(method)).collect() }
}

#[test]
fn each_mutation_of_calls_does_what_it_says() {
    let (table, old) = (class(), object_with_calls(&[1001, 1002, 1003]));
    // Inserting and removing calls renumbers the receivers, so those are left out.
    let outline = |input: &Input| -> Vec<_> {
        input.calls.iter().map(|call| (call.callable, call.operands.last().cloned())).collect()
    };
    let least = |mutation| match mutation {
        // Only one of the four calls makes an object, and a loop may get its one turn again.
        CallsMutation::ChangeProducer => 0.05,
        CallsMutation::ChangeTimes => 0.5,
        _ => 1.0,
    };
    each(&CALLS_MUTATIONS, &table, least, |mutation, generator| {
        let mut input = old.clone();
        mutation.apply(generator, &mut input, &Hints::default());
        let (old, new, total) = (outline(&old), outline(&input), input.total_calls());
        let has_one_more = new.len() == 5 && extends(&new, &old);
        let methods = new.iter().filter(|(callable, _)| *callable == 0).count();
        bind(generator, &mut input);
        assert_well_formed(&table, &input);
        match mutation {
            CallsMutation::AppendSubject => has_one_more && new.starts_with(&old),
            CallsMutation::InsertSubject | CallsMutation::Copy => has_one_more,
            CallsMutation::AddMethod => has_one_more && methods == 4 && input.calls.len() <= 5,
            CallsMutation::Remove => new.len() == 3 && extends(&old, &new),
            CallsMutation::ReplaceLast => new.len() == 4 && new[..3] == old[..3],
            CallsMutation::Move => new.len() == 4 && old.iter().all(|call| new.contains(call)),
            CallsMutation::ChangeProducer => new[0].0 == 2 && new[1..] == old[1..],
            CallsMutation::ChangeTimes => new == old && total > 4,
        }
    });
}

#[test]
fn each_mutation_of_an_input_does_what_it_says() {
    let table = table(&[(Form::Static, "int[] int[] int"), (Form::Static, "long")], false);
    let operands = vec![Value::Scalars(vec![1]), Value::Scalars(vec![2, 3]), Value::Scalar(4711)];
    let old = Input { calls: vec![Call::new(0, operands)] };
    let hints = Hints::new(&table, &old, Comparisons::only(Pair::Integers(4711, 987_654)));
    let least = |mutation| match mutation {
        Mutation::FollowHint | Mutation::ShareValue => 0.1,
        Mutation::ResizeTogether | Mutation::ChangeCalls => 0.5,
        Mutation::ChangeOperand => 0.7,
    };
    each(&MUTATIONS, &table, least, |mutation, generator| {
        let mut new = old.clone();
        mutation.apply(generator, &mut new, &hints);
        bind(generator, &mut new);
        assert_well_formed(&table, &new);
        let operands = &new.calls.last().unwrap().operands;
        match mutation {
            Mutation::FollowHint => operands[2] == Value::Scalar(987_654),
            Mutation::ShareValue => {
                java(&table, &new) == "int[] values = {1}; A.f(values, values, 4711);"
            }
            Mutation::ResizeTogether => operands[0].length() == operands[1].length(),
            Mutation::ChangeCalls => new.total_calls() > 1,
            Mutation::ChangeOperand => differences(&old.calls[0].operands, operands) == Some(1),
        }
    });
}

#[test]
fn a_compared_string_is_put_where_the_other_operand_was() {
    let (table, units) = (table(&[(Form::Static, "String")], false), |text: &str| {
        text.bytes().map(i64::from).collect()
    });
    let old = Input { calls: vec![Call::new(0, vec![Value::Scalars(units("a=xy;"))])] };
    let compared =
        Comparisons { strings: vec![(units("xy"), units("admin"))], ..Comparisons::default() };
    let hints = Hints::new(&table, &old, compared);
    let share = share(&table, |generator| {
        let mut new = old.clone();
        Mutation::FollowHint.apply(generator, &mut new, &hints);
        java(&table, &new) == r#"A.f("a=admin;");"#
    });
    assert!(share > 0.1, "{share}");
}

#[test]
fn a_crossover_mostly_goes_on_with_the_first_parents_object() {
    let table = class();
    let share = share(&table, |generator| {
        let mut input = object_with_calls(&[1]);
        cross(generator, &mut input, &object_with_calls(&[2]));
        assert_well_formed(&table, &input);
        input == object_with_calls(&[1, 2])
    });
    assert!((0.5..0.8).contains(&share), "{share}");
}

#[test]
fn derived_sides_differ_only_where_they_may() {
    let mut table = table(&[(Form::Static, "int int")], false);
    let pairing = &Pairing { clause: 0, conjunct: 0, is_free: vec![false, true], given: None };
    table.pairing = Some(pairing.clone());
    let sides = [5, 6]
        .map(|own| Input { calls: vec![Call::new(0, vec![Value::Scalar(1), Value::Scalar(own)])] });
    let share = share(&table, |generator| {
        let mut mutator =
            PairMutator { generator, repairer: None, pairing, hints: &Hints::default() };
        let derived = mutator.derive(sides.clone(), &sides);
        assert_well_formed(&table, &derived);
        assert!(derived.calls.iter().all(|call| call.operands[0] == derived.calls[0].operands[0]));
        derived.has_difference()
    });
    assert!(share > 0.75, "{share}");
}

#[test]
fn a_walk_is_an_input_like_any_other() {
    let (table, hints) = (table(&EVERY_TYPE, true), Hints::default());
    let trail = |seed| {
        let input = mutated(&table, seed);
        Trail::new(&table, &input, &vec![true; input.calls.len()], &mut Rng::with_seed(seed))
    };
    let (trails, mut walker): (Vec<_>, _) = ((0..40).map(trail).collect(), Walker::default());
    let is_long = share(&table, |generator| {
        let any = |rng: &mut Rng| &trails[rng.usize(..trails.len())];
        let start = any(generator.rng);
        if !walker.walk(generator, (start, &hints), |rng| Some((any(rng).any_move(rng)?, &hints))) {
            return false;
        }
        let walk = table.codec().decode_exactly(&walker.bytes).unwrap();
        assert_eq!(walk.calls.len(), walker.calls);
        assert!(walk.total_calls() <= table.max_calls);
        2 * walk.total_calls() > table.max_calls
    });
    assert!(is_long > 0.3, "{is_long}");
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
    for parent in
        (0..200).map(|seed| table.codec().decode(&table.codec().to_bytes(&mutated(&table, seed))))
    {
        let (template, mut family) = (Template::new(&table, &parent, &mut rng), Family::default());
        template.patch(
            &mut Generator::new(&table, &dictionary, &mut rng, MAX_LEN),
            &Hints::default(),
            &mut family,
            32,
        );
        for word in family.words.iter().take(7) {
            let mut bytes = family.base.clone();
            bytes[family.offset..][..family.size]
                .copy_from_slice(&word.to_le_bytes()[..family.size]);
            let child = table.codec().decode(&bytes);
            assert_eq!(table.codec().to_bytes(&child), bytes);
            assert_eq!(outline(&child), outline(&parent));
            changed += usize::from(child != parent);
        }
    }
    assert!(changed > 500, "{changed}");
}
