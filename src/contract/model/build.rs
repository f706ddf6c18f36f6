//! Builds contracts directly, for the tests of the back ends. It needs no JML text and no JVM.

use super::{
    Binder, Body, Clause, ConjunctId, Contracts, Expr, ExprId, ExprKind, Origin, Quantified,
    Quantifier, Role, Run, Scope, Signature, SpecCase, SpecType, Variable, VariableId,
};
use crate::java::{BinaryOp, Class, MethodId, Primitive, Program, SourceFile, Span, Type};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const METHOD: MethodId = MethodId { class: 0, index: 0 };

const SOURCE: &str = "class Example {\n    static int m(int x, long y, int[] a) { return x; }\n}\n";
const PARAMETERS: [(&str, &str); 3] = [("x", "int"), ("y", "long"), ("a", "int[]")];

/// The program in [`SOURCE`], whose method has one spec case with these conjuncts. Their numbers
/// count from 0.
pub fn example(conjuncts: impl IntoIterator<Item = (Role, Expr)>) -> (Program, Contracts) {
    let program = Program::new(vec![SourceFile::new("Example.java".into(), SOURCE)], vec![class()]);
    let signature = Signature::of(program.method(METHOD)).into();
    let scope = Scope { class: 0, method: Some(METHOD), signature };
    let (mut contracts, mut case) = (Contracts::default(), SpecCase::default());
    for (role, expr) in conjuncts {
        let clause = Clause {
            id: contracts.clause_ids.fresh(),
            origin: Origin::Jml,
            file: 0,
            span: Span::default(),
            place: None,
            text: (&*expr.text).into(),
        };
        let conjunct = contracts.conjuncts.add(clause, scope.clone(), role, Body::Value(expr));
        let id: ConjunctId = conjunct.id;
        if conjunct.role.is_precondition() {
            case.entry.push(id);
        } else {
            case.ensures.push(vec![id]);
        }
    }
    case.conjuncts = contracts.conjuncts.ids().collect();
    let spec = contracts.methods.entry(METHOD).or_default();
    (spec.conjuncts, spec.cases) = (case.conjuncts.clone(), vec![case]);
    (program, contracts)
}

/// As the agent would describe it.
fn class() -> Class {
    let (object, whole) = (
        json!({"text": "Example", "shape": "object"}),
        json!({"start": 0, "end": SOURCE.len() - 1}),
    );
    let parameters = PARAMETERS.map(|(name, ty)| json!({"name": name, "type": object, "erased": ty, "modifiers": {"words": []}}));
    let method = json!({
        "name": "m", "descriptor": "(IJ[I)I", "origin": "source", "span": whole, "body": whole,
        "modifiers": {"words": ["static"]}, "type_parameters": [], "own_type_parameters": 0,
        "parameters": parameters, "result": object, "throws": [], "overrides": [],
    });
    let class = json!({
        "binary_name": "Example", "name": "Example", "type": object, "kind": "class", "span": whole,
        "nesting": "top_level", "modifiers": {"words": []}, "supertypes": [], "fields": [], "methods": [method],
    });
    let mut class: Class = serde_json::from_value(class).unwrap();
    class.methods[0].result = Type::named("int");
    for parameter in &mut class.methods[0].parameters {
        parameter.ty = Type::named(&parameter.erased);
    }
    class
}

pub fn expr(text: impl Into<String>, ty: SpecType, kind: ExprKind) -> Expr {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let id = ExprId(MADE.fetch_add(1, Ordering::Relaxed));
    Expr { id, ty, text: text.into(), span: None, trigger: None, kind }
}

pub fn int(value: i64) -> Expr {
    expr(value.to_string(), SpecType::named("int"), ExprKind::Integer(value, Primitive::Int))
}

pub fn parameter(name: &str) -> Expr {
    let index = PARAMETERS.iter().position(|(own, _)| *own == name).unwrap();
    let kind = ExprKind::Parameter { name: name.to_owned(), index: Some(index), run: Run::First };
    expr(name, SpecType::named(PARAMETERS[index].1), kind)
}

pub fn result() -> Expr {
    expr("\\result", SpecType::named("int"), ExprKind::Result(Run::First))
}

pub fn old(operand: Expr) -> Expr {
    expr(format!("\\old({})", operand.text), operand.ty.clone(), ExprKind::Old(operand.into()))
}

/// `a.length`
pub fn length() -> Expr {
    expr("a.length", SpecType::named("int"), ExprKind::Length(parameter("a").into()))
}

/// `a[index]`
pub fn element(index: Expr) -> Expr {
    expr(
        format!("a[{}]", index.text),
        SpecType::named("int"),
        ExprKind::Index(parameter("a").into(), index.into()),
    )
}

/// Arithmetic is exact, as it is in JML, and has the Java type of its left operand.
pub fn binary(left: Expr, symbol: &str, right: Expr) -> Expr {
    let op: BinaryOp = symbol.parse().unwrap();
    let ty = match op.arithmetic_method() {
        Some(_) => SpecType::Unbounded(left.java_type().clone().into()),
        None => SpecType::named("boolean"),
    };
    expr(
        format!("{} {op} {}", left.text, right.text),
        ty,
        ExprKind::Binary(op, left.into(), right.into()),
    )
}

/// The same operation in Java's arithmetic.
pub fn wrapping(exact: Expr) -> Expr {
    Expr { ty: exact.java_type().into(), ..exact }
}

fn variable_i() -> Arc<Variable> {
    let (name, ty) = ("i".to_owned(), SpecType::named("int"));
    Variable { id: VariableId(1), text: name.clone(), name, ty, binder: Binder::Quantifier }.into()
}

/// The variable of [`forall`].
pub fn i() -> Expr {
    expr("i", SpecType::named("int"), ExprKind::Variable(variable_i()))
}

/// `0 <= i && i < a.length`
pub fn indices() -> Expr {
    binary(binary(int(0), "<=", i()), "&&", binary(i(), "<", length()))
}

pub fn forall(range: Expr, body: Expr) -> Expr {
    let text = format!("\\forall int i; {}; {}", range.text, body.text);
    let (quantifier, variables) = (Quantifier::Forall, vec![variable_i()]);
    let all = Quantified { quantifier, variables, range: Some(range), body, wraps: false };
    expr(text, SpecType::named("boolean"), ExprKind::Quantified(all.into()))
}
