use super::{TestedCall, restate};
use crate::contract::model::build::{
    METHOD, binary, element, example, expr, forall, i, indices, int, old, parameter, result,
    wrapping,
};
use crate::contract::model::{Expr, ExprKind, Role, SpecType};
use crate::input::{Names, Operand};

/// The statements before and after a call `m(x, y, a)`, in which `x` may be known.
fn restated(postcondition: Expr, x: Option<i64>) -> Option<(Vec<String>, Vec<String>)> {
    let (program, contracts) = example([(Role::Ensures, postcondition)]);
    let arguments = [("x", x), ("y", None), ("a", None)].map(|(java, integer)| Operand {
        java: java.to_owned(),
        mutable_type: None,
        literal: None,
        integer,
        length: None,
    });
    let call = TestedCall {
        program: &program,
        method: METHOD,
        receiver: None,
        arguments: &arguments,
        result: "result",
        package: "",
    };
    let restated = restate(&contracts, 0, None, call, &mut Names::beside(std::iter::empty()))?;
    Some((restated.before, restated.after))
}

fn assertion_that_the_result_is(expected: Expr, x: Option<i64>) -> String {
    restated(binary(expected, "==", result()), x).unwrap().1.concat()
}

#[test]
fn a_sum_is_only_widened_where_it_could_overflow() {
    let sum = |name| binary(parameter(name), "+", int(1));
    assert_eq!(assertion_that_the_result_is(sum("x"), Some(5)), "assertEquals(x + 1, result);");
    assert_eq!(assertion_that_the_result_is(sum("x"), None), "assertEquals((long) x + 1, result);");
    assert_eq!(
        assertion_that_the_result_is(wrapping(sum("x")), None),
        "assertEquals(x + 1, result);"
    );
    assert_eq!(
        assertion_that_the_result_is(sum("y"), None).replace("java.math.", ""),
        "assertEquals(BigInteger.valueOf(y).add(BigInteger.valueOf(1)), BigInteger.valueOf(result));"
    );
}

#[test]
fn a_forall_over_old_elements_becomes_a_copy_and_a_loop() {
    let unchanged = forall(indices(), binary(element(i()), "==", old(element(i()))));
    let (before, after) = restated(unchanged, None).unwrap();
    assert_eq!(before, ["int[] oldA = a.clone();"]);
    assert_eq!(
        after,
        ["for (int i = 0; i < a.length; i++) {", "    assertEquals(oldA[i], a[i]);", "}"]
    );
}

#[test]
fn an_implication_becomes_an_if() {
    let implication =
        binary(binary(parameter("x"), ">", int(0)), "==>", binary(result(), ">", int(0)));
    assert_eq!(
        restated(implication, None).unwrap().1,
        ["if (x > 0) {", "    assertTrue(result > 0);", "}"]
    );
}

#[test]
fn what_only_the_agent_can_see_is_not_restated() {
    let is_fresh =
        expr("\\fresh(a)", SpecType::named("boolean"), ExprKind::Fresh(vec![parameter("a")]));
    assert_eq!(restated(is_fresh, None), None);
}
