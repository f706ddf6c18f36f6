use super::Generated;
use super::{compile, readable_copies};
use crate::contract::model::build::{
    binary, element, example, forall, i, indices, int, old, parameter, result, wrapping,
};
use crate::contract::model::{Body, Expr, Role};
use crate::java::CompileError;
use crate::note::contract::{Unchecked, Uncompiled};

fn checker(role: Role, condition: Expr) -> String {
    let (program, contracts) = example([(role, condition)]);
    readable_copies(&contracts, &program).remove(0).1
}

fn problem(role: Role, condition: Expr) -> Option<Unchecked> {
    let (program, mut contracts) = example([(role, condition)]);
    compile(&mut contracts, &program, 0, |_| Ok(Vec::new())).unwrap();
    contracts.conjuncts[0].problem.take().map(|problem| problem.reason)
}

fn is_positive(number: Expr) -> Expr {
    binary(number, ">", int(0))
}

#[test]
fn exact_arithmetic_uses_the_narrowest_type_that_cannot_overflow() {
    let of =
        |name, op, right| checker(Role::Ensures, is_positive(binary(parameter(name), op, right)));
    assert!(of("x", "/", int(2)).contains("(int) $t1 / (int) (2)"));
    assert!(of("x", "+", int(2)).contains("(long) $t1 + (long) (2)"));
    assert!(of("y", "+", int(2)).contains("Wide.of($t1).add(Wide.of((2)))"));
}

#[test]
fn arithmetic_of_a_java_type_wraps() {
    let java = checker(Role::Ensures, is_positive(wrapping(binary(parameter("x"), "+", int(2)))));
    assert!(java.contains("((int) $t1) + ((int) (2))"), "{java}");
}

#[test]
fn a_divisor_is_only_tested_if_it_may_be_zero() {
    let by = |divisor| checker(Role::Ensures, is_positive(binary(result(), "/", divisor)));
    assert!(by(parameter("x")).contains("division by zero"));
    assert!(!by(int(2)).contains("division by zero"));
}

#[test]
fn only_a_precondition_measures_its_distance_from_true() {
    assert!(
        checker(Role::Requires, is_positive(parameter("x")))
            .contains("Distance.between($t1, (0), ")
    );
    assert!(!checker(Role::Ensures, is_positive(parameter("x"))).contains("Distance"));
}

#[test]
fn old_elements_under_a_quantifier_come_from_one_copy_of_the_array() {
    let java = checker(Role::Ensures, forall(indices(), is_positive(old(element(i())))));
    assert_eq!(java.matches("Snapshots.array(").count(), 1, "{java}");
    assert!(!java.contains("Snapshots.table"), "{java}");
}

#[test]
fn what_cannot_be_lowered_gets_its_reason() {
    let unbounded = || forall(is_positive(i()), is_positive(i()));
    assert_eq!(
        problem(Role::Ensures, old(unbounded())),
        Some(Unchecked::NoFiniteRange("i".to_owned()))
    );
    assert!(checker(Role::Ensures, unbounded()).contains("Samples.integers("));
    assert_eq!(problem(Role::Ensures, forall(indices(), is_positive(i()))), None);
}

#[test]
fn a_conjunct_that_never_got_its_body_is_refused_and_not_taken_for_false() {
    for role in [Role::Requires, Role::Ensures] {
        let (program, mut contracts) = example([(role, is_positive(int(1)))]);
        contracts.conjuncts[0].body = Body::Pending;
        compile(&mut contracts, &program, 0, |_| Ok(Vec::new())).unwrap();
        let problem = contracts.conjuncts[0].problem.take();
        assert_eq!(problem.map(|it| it.reason), Some(Unchecked::NoBody));
    }
}

#[test]
fn the_woven_copy_keeps_its_line_numbers() {
    let (program, mut contracts) =
        example([(Role::Ensures, forall(indices(), is_positive(element(i()))))]);
    let mut lines = Vec::new();
    let count_lines = |generated: Generated<'_>| {
        let (Generated::Woven(copies) | Generated::Companions(copies, _)) = generated;
        lines.push(copies.texts()[0].1.lines().count());
        Ok(Vec::new())
    };
    compile(&mut contracts, &program, 0, count_lines).unwrap();
    assert_eq!(lines, [program.files[0].text.lines().count()]);
}

/// Compiles two postconditions with a javac that refuses any copy with some text in it.
fn problems_if_javac_refuses(text: &str) -> Vec<Option<Unchecked>> {
    let (program, mut contracts) =
        example([int(11), int(22)].map(|it| (Role::Ensures, is_positive(it))));
    let error = |offset| CompileError {
        file: Some(0),
        offset,
        code: String::new(),
        message: "no".to_owned(),
    };
    compile(&mut contracts, &program, 0, |generated| {
        let (Generated::Woven(copies) | Generated::Companions(copies, _)) = generated;
        Ok(copies.texts()[0].1.find(text).map(error).into_iter().collect())
    })
    .unwrap();
    contracts.conjuncts.all().map(|it| Some(it.problem.clone()?.reason)).collect()
}

#[test]
fn an_error_in_one_conjunct_spares_the_others() {
    let refused = Unchecked::Javac { message: "no".to_owned(), meant: None };
    assert_eq!(problems_if_javac_refuses("(22)"), [None, Some(refused)]);
}

#[test]
fn an_error_in_no_conjunct_gives_up_the_file() {
    let refused = Some(Unchecked::DoesNotCompile(Uncompiled::File, "no".to_owned()));
    assert_eq!(problems_if_javac_refuses("$jml$enter0"), [refused.clone(), refused]);
}
