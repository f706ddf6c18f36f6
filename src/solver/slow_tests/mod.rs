//! The formula of a precondition, in Rust and in Z3, against the real checker in a JVM.

mod clauses;

use super::{Allowance, Bounds, Problem, Solver, Z3};
use crate::formula::{Conjunct, Relation, Term};
use crate::input::{CallTable, Generator, Input, Kind, Schema, Value, samples};
use crate::java::Primitive;
use crate::project::Project;
use crate::worker::{Batch, Budget, Mode, Variant, Workers};
use std::time::{Duration, Instant};

const METHODS: usize = 60;
const INPUTS: usize = 60;

/// Terms that hold of just this value.
fn pin(place: Term, schema: &Schema, value: &Value, terms: &mut Vec<Term>) {
    let is = |place: Term, scalar: i64| match schema.primitive() {
        Some(Primitive::Boolean) => place.compare(Relation::Equal, Term::Boolean(scalar != 0)),
        Some(ty) if ty.is_floating() => match f64::from_bits(scalar as u64) {
            nan if nan.is_nan() => place.clone().compare(Relation::NotEqual, place),
            number => place.compare(Relation::Equal, Term::Float(number, ty)),
        },
        _ => place.compare(Relation::Equal, Term::Integer(scalar.into())),
    };
    let element = |index: usize| place.clone().element(Term::Integer(index as i128));
    let length = value.length().map(|length| Term::Integer(length as i128));
    terms.extend(length.map(|length| place.clone().length().compare(Relation::Equal, length)));
    match (value, &schema.kind) {
        (Value::Scalar(scalar), _) => terms.push(is(place, *scalar)),
        (Value::Scalars(all), _) => {
            terms.extend(all.iter().enumerate().map(|(at, &each)| is(element(at), each)));
        }
        (Value::Items(items), Kind::Array(schema)) => {
            items.iter().enumerate().for_each(|(at, item)| pin(element(at), schema, item, terms));
        }
        _ => terms.push(Term::IsNull(place.into())),
    }
}

fn z3_refutes(table: &CallTable, input: &Input) -> bool {
    let (call, schemas) = (&input.calls[0], &table.callables[0].operands);
    let mut case = table.rules_of(call).unwrap().precondition.cases[0].clone();
    let mut terms = Vec::new();
    for (index, (schema, value)) in schemas.iter().zip(&call.operands).enumerate() {
        pin(Term::Parameter(index), schema, value, &mut terms);
    }
    case.extend(terms.into_iter().map(|term| Conjunct { id: 0, term }));
    let problem = Problem::new(&case, schemas, Bounds { longest: 8, reach: 8 }).unwrap();
    let z3 = &Z3::find().expect("this test needs z3 on PATH");
    let allowance =
        Allowance { work: 3_000_000, deadline: Instant::now() + Duration::from_mins(1) };
    Solver { z3, allowance, seed: 0 }.refutes(&problem, &problem.conjuncts, false).unwrap()
}

/// `JMLFUZZ_ROUNDS` tries more classes.
#[test]
fn a_valid_call_is_never_ruled_out_and_an_invalid_one_mostly_is() {
    for seed in 0..std::env::var("JMLFUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap()) {
        compare_with_checker(seed);
    }
}

fn compare_with_checker(seed: u64) {
    let ((text, clauses), folder) = (clauses::class(seed, METHODS), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("Random.java"), &text).unwrap();
    let project = Project::for_test(folder.path()).unwrap();
    assert_eq!(project.notes, [], "{text}");
    let workers = Workers { executable: &project.executable, external_checker: None };
    let mut worker = workers.start(Variant::Checked, Duration::from_mins(1)).unwrap();
    let mut rng = fastrand::Rng::with_seed(seed);
    // The invalid calls that were tried, and those that were ruled out: in Rust, and by Z3.
    let (mut evaluated, mut solved) = ([0; 2], [0; 2]);
    for unit in project.targets.units.iter().filter(|unit| unit.name.starts_with("Random.m")) {
        let table = &unit.table;
        let clause = &clauses[table.callables[0].name[1..].parse::<usize>().unwrap()];
        let mut generator = Generator::new(table, &unit.dictionary, &mut rng, 6);
        let inputs: Vec<_> = (0..INPUTS).map(|_| generator.input()).collect();
        let result =
            worker.run(&Batch::of(table, &inputs), Mode::Judge, Budget::FULL, None).unwrap();
        let mut has_asked = [false; 2];
        for outcome in result.outcomes.iter().filter(|outcome| outcome.failures.is_empty()) {
            let (input, is_valid) = (&inputs[outcome.index], !outcome.made.is_empty());
            let judge = |is_ruled_out: bool, who, tally: &mut [usize; 2]| {
                assert!(!(is_valid && is_ruled_out), "{who} rules out {input:?} for {clause}");
                *tally = [tally[0] + usize::from(!is_valid), tally[1] + usize::from(is_ruled_out)];
            };
            judge(!samples::may_admit(table, input), "Rust", &mut evaluated);
            if table.rules[0].is_some()
                && !std::mem::replace(&mut has_asked[usize::from(is_valid)], true)
            {
                judge(z3_refutes(table, input), "Z3", &mut solved);
            }
        }
    }
    for [invalid, ruled_out] in [evaluated, solved] {
        assert!(invalid > METHODS / 2 && 10 * ruled_out > 8 * invalid, "{ruled_out} of {invalid}");
    }
}
