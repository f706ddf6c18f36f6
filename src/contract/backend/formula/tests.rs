use super::precondition;
use crate::contract::model::build::{
    METHOD, binary, element, example, expr, forall, i, indices, int, parameter, wrapping,
};
use crate::contract::model::{Expr, ExprKind, Role, SpecType};
use crate::formula::{Fold, Functions, Term};

/// The number and the term of each conjunct that the formula knows.
fn terms(conjuncts: impl IntoIterator<Item = Expr>) -> Vec<(usize, Term)> {
    let (program, contracts) = example(conjuncts.into_iter().map(|it| (Role::Requires, it)));
    let known = precondition(&contracts, &program, &mut Functions::new(&program), METHOD);
    known.into_iter().flat_map(|it| it.cases).flatten().map(|it| (it.id, it.term)).collect()
}

#[test]
fn a_sum_is_only_cast_if_its_type_is_javas() {
    let sum = || binary(parameter("x"), "+", int(1));
    let shown = |sum| format!("{:?}", terms([binary(sum, ">", int(0))])[0].1);
    assert_eq!(shown(sum()), "Compare(Greater, Apply(Add, Parameter(0), Integer(1)), Integer(0))");
    assert_eq!(
        shown(wrapping(sum())),
        "Compare(Greater, Cast(Int, Apply(Add, Cast(Int, Parameter(0)), Integer(1))), Integer(0))"
    );
}

#[test]
fn a_range_becomes_the_ends_of_a_loop_and_is_not_tested_again() {
    let terms = terms([forall(indices(), binary(element(i()), ">", int(0)))]);
    let Term::Quantified(all) = &terms[0].1 else { panic!("{terms:?}") };
    assert!(matches!((all.fold, &all.first), (Fold::All, Term::Integer(0))), "{all:?}");
    assert!(all.last.any(&mut |term| matches!(term, Term::Length(_))), "{all:?}");
    assert!(all.guard.children().is_empty(), "{all:?}");
}

#[test]
fn an_unknown_conjunct_is_left_out_and_the_others_keep_their_numbers() {
    let unknown = || {
        expr(
            "\\invariant_for(a)",
            SpecType::named("boolean"),
            ExprKind::InvariantFor(parameter("a").into()),
        )
    };
    let known = terms([unknown(), binary(parameter("x"), ">", int(0))]);
    assert!(matches!(known[..], [(1, Term::Compare(..))]), "{known:?}");
    assert!(terms([unknown()]).is_empty());
}
