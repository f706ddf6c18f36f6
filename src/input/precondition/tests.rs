use super::{Repairer, Rules};
use crate::formula::{Conjunct, Fold, Operator, Precondition, Quantified, Relation, Term};
use crate::input::samples::{MAX_LEN, may_admit, table};
use crate::input::testing::assert_well_formed;
use crate::input::{Dictionary, Form, Generator, Value};
use fastrand::Rng;
use std::sync::Arc;

const INPUTS: usize = 500;

fn compare(left: Term, relation: Relation, right: Term) -> Term {
    Term::Compare(relation, left.into(), right.into())
}

fn apply(left: Term, operator: Operator, right: Term) -> Term {
    Term::Apply(operator, left.into(), right.into())
}

fn length() -> Term {
    Term::Length(Term::Parameter(0).into())
}

fn element(index: Term) -> Term {
    Term::Element(Term::Parameter(0).into(), index.into())
}

/// For each index of the first parameter from `first` on, in the variable with some number.
fn for_all(variable: usize, first: Term, body: Term) -> Term {
    let (last, guard) =
        (apply(length(), Operator::Subtract, Term::Integer(1)), Term::All(Vec::new()));
    Term::Quantified(Quantified { fold: Fold::All, variable, first, last, guard, body }.into())
}

/// The arguments of random calls after their repair, which must have made each valid.
fn repaired(parameters: &str, cases: Vec<Vec<Term>>) -> Vec<Vec<Value>> {
    let mut table = table(&[(Form::Static, parameters)], false);
    let conjuncts =
        |case: Vec<Term>| case.into_iter().map(|term| Conjunct { id: 0, term }).collect();
    let (operands, cases) =
        (&table.callables[0].operands, cases.into_iter().map(conjuncts).collect());
    let precondition = Precondition { parameters: operands.len(), bound_variables: 2, cases };
    table.rules = vec![Some(Arc::new(Rules::new(precondition, operands)))];
    let (dictionary, mut rng) = (Dictionary::default(), Rng::with_seed(1));
    let (mut generator, mut repairer) =
        (Generator::new(&table, &dictionary, &mut rng, MAX_LEN), Repairer::default());
    let one = |_| {
        let mut input = generator.input();
        repairer.repair(&mut generator, &mut input);
        assert_well_formed(&table, &input);
        assert!(may_admit(&table, &input), "{input:?}");
        input.calls.remove(0).operands
    };
    (0..INPUTS).map(one).collect()
}

fn scalars(value: &Value) -> &[i64] {
    match value {
        Value::Scalars(all) => all,
        Value::Scalar(one) => std::slice::from_ref(one),
        other => panic!("{other:?}"),
    }
}

#[test]
fn values_out_of_a_range_are_spread_over_it_and_not_piled_at_its_ends() {
    let limit = |relation, limit| compare(Term::Parameter(0), relation, Term::Integer(limit));
    let all = repaired("int", vec![vec![limit(Relation::AtLeast, 0), limit(Relation::Less, 1000)]]);
    let values: Vec<_> = all.iter().map(|arguments| scalars(&arguments[0])[0]).collect();
    assert!(values.iter().all(|value| (0..1000).contains(value)));
    assert!(values.iter().filter(|&&value| value == 999).count() < INPUTS / 20);
}

#[test]
fn arithmetic_is_undone_to_meet_an_equation() {
    let sum = apply(Term::Parameter(0), Operator::Add, Term::Integer(5));
    let all = repaired("long", vec![vec![compare(sum, Relation::Equal, Term::Integer(123_456))]]);
    assert!(all.iter().all(|arguments| arguments[0] == Value::Scalar(123_451)));
}

#[test]
fn an_array_is_resized_and_an_index_is_moved_into_it() {
    let index = |relation, limit| compare(Term::Parameter(1), relation, limit);
    let case = vec![
        compare(length(), Relation::Equal, Term::Integer(9)),
        index(Relation::AtLeast, Term::Integer(0)),
        index(Relation::Less, length()),
    ];
    for arguments in repaired("int[] int", vec![case]) {
        assert_eq!(scalars(&arguments[0]).len(), 9);
        assert!((0..9).contains(&scalars(&arguments[1])[0]));
    }
}

#[test]
fn an_array_that_must_rise_is_sorted_and_not_flattened() {
    let before = element(apply(Term::Bound(0), Operator::Subtract, Term::Integer(1)));
    let rises =
        for_all(0, Term::Integer(1), compare(before, Relation::AtMost, element(Term::Bound(0))));
    let all = repaired("int[]", vec![vec![rises]]);
    assert!(all.iter().all(|arguments| scalars(&arguments[0]).is_sorted()));
    let is_varied = |arguments: &&Vec<Value>| scalars(&arguments[0]).chunk_by(i64::eq).count() >= 3;
    assert!(all.iter().filter(is_varied).count() > INPUTS / 3);
}

#[test]
fn repeated_elements_are_made_distinct() {
    let differs = compare(element(Term::Bound(0)), Relation::NotEqual, element(Term::Bound(1)));
    let later = apply(Term::Bound(0), Operator::Add, Term::Integer(1));
    for arguments in
        repaired("int[]", vec![vec![for_all(0, Term::Integer(0), for_all(1, later, differs))]])
    {
        let all = scalars(&arguments[0]);
        assert!((0..all.len()).all(|at| !all[..at].contains(&all[at])), "{all:?}");
    }
}

#[test]
fn each_spec_case_gets_its_share_of_the_repairs() {
    let case = |value| vec![compare(Term::Parameter(0), Relation::Equal, Term::Integer(value))];
    let all = repaired("int", vec![case(4711), case(-815)]);
    let first = all.iter().filter(|arguments| arguments[0] == Value::Scalar(4711)).count();
    assert!((INPUTS / 3..2 * INPUTS / 3).contains(&first), "{first}");
}
