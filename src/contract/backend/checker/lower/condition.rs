//! Conditions: whether they hold, and for a precondition how far it is from holding. The search
//! keeps the inputs that bring that *distance* down, so it can reach `x == 1000` step by step.

use super::value::{Repr, Value};
use super::{Lowered, Lowering, arithmetic, comparison_key, elements, operand, quantifier, wishes};
use crate::contract::backend::checker::families::Phase;
use crate::contract::model::{Expr, ExprKind, Role, SpecType};
use crate::contract::runtime::{BEANS, CHECKED_CALL, COMPARISONS, DISTANCE, GENERATED, LIKENESS};
use crate::contract::weave::{emit, open};
use crate::java::{BinaryOp, Primitive, Shape, UnaryOp};
use crate::note::contract::Unchecked;

/// Added to a distance for each operand of `&&` that was not reached. It exceeds the distance of any
/// two longs, so getting past an operand always counts as progress.
const UNREACHED: u64 = 1 << 43;

/// How `||`, `&&`, `==>` or `<==` is evaluated.
#[derive(Clone, Copy)]
pub struct ShortCircuit {
    /// The value of the left operand that settles the whole.
    settled_by: bool,
    /// The value of the whole in that case.
    settled_as: bool,
    /// Whether the whole is otherwise the negation of the right operand.
    negates_right: bool,
}

impl ShortCircuit {
    pub fn of(op: BinaryOp) -> Option<Self> {
        let (settled_by, settled_as, negates_right) = match op {
            BinaryOp::Or => (true, true, false),
            BinaryOp::And => (false, false, false),
            BinaryOp::Implies => (false, true, false),
            BinaryOp::FollowsFrom => (true, true, true),
            _ => return None,
        };
        Some(Self { settled_by, settled_as, negates_right })
    }

    pub(super) fn value(
        self,
        lower: &mut Lowering<'_>,
        expr: &Expr,
        left: &Expr,
        right: &Expr,
    ) -> Lowered<Value> {
        let result = lower.java.variable("boolean", &self.settled_as.to_string());
        let first = lower.primitive(left)?;
        lower.count_trigger(expr, &first.to_string());
        open!(lower.java.code, "if ({first} != {})", self.settled_by);
        let second = lower.primitive(right)?;
        emit!(lower.java.code, "{result} = {}{second};", if self.negates_right { "!" } else { "" });
        lower.java.code.close();
        Ok(Value::new(result, Repr::Boolean))
    }

    fn distance(
        self,
        lower: &mut Lowering<'_>,
        expr: &Expr,
        [left, right]: [&Expr; 2],
        wanted: bool,
    ) -> Lowered<String> {
        let either_suffices = self.settled_as == wanted;
        let wanted_left = self.settled_by == either_suffices;
        let first = distance(lower, left, wanted_left)?;
        lower.count_trigger(expr, &format!("({first} == 0) == {wanted_left}"));
        let result = lower.java.variable("long", &first);
        open!(lower.java.code, "if ({result} {} 0)", if either_suffices { "!=" } else { "==" });
        let second = distance(lower, right, wanted != self.negates_right)?;
        let code = &mut lower.java.code;
        if either_suffices {
            emit!(code, "{result} = java.lang.Math.min({result}, {second});");
            code.close();
        } else {
            emit!(code, "{result} = {second};");
            code.close();
            let unreached = UNREACHED * right.conjuncts().len() as u64;
            emit!(code, "else {result} = {DISTANCE}.sum({result}, {unreached}L);");
        }
        Ok(result)
    }
}

/// Gives whether it holds, and Java for how far apart the operands are.
pub(super) fn comparison(
    lower: &mut Lowering<'_>,
    op: BinaryOp,
    left: &Expr,
    right: &Expr,
) -> Lowered<(Value, String)> {
    if let Some(holds) = elements::comparison(lower, op, [left, right])? {
        return Ok((holds, format!("{DISTANCE}.UNIT")));
    }
    let operands = operands(lower, op, left, right)?;
    Ok(compare(lower, op, &operands, right))
}

fn operands(
    lower: &mut Lowering<'_>,
    op: BinaryOp,
    left: &Expr,
    right: &Expr,
) -> Lowered<[Value; 2]> {
    // Only Java needs a box for a number in one of JML's collections.
    let is_element = |expr: &Expr| {
        matches!(expr.java_type().shape, Shape::Boxed { .. })
            && expr.descendants().any(|it| it.ty.is_typed_collection())
    };
    let are_numbers = [left, right].iter().all(|it| it.java_type().unboxed().is_some());
    let by_identity = !op.is_order()
        && left.java_type().is_reference()
        && right.java_type().is_reference()
        && !(are_numbers && (is_element(left) || is_element(right)));
    let evaluate = if by_identity { Lowering::value } else { Lowering::primitive };
    Ok([evaluate(lower, left)?, evaluate(lower, right)?])
}

fn compare(
    lower: &mut Lowering<'_>,
    op: BinaryOp,
    [first, second]: &[Value; 2],
    right: &Expr,
) -> (Value, String) {
    let (reprs, plain) = ([first.repr, second.repr], format!("{first} {op} {second}"));
    if reprs.contains(&Repr::Boolean) || reprs.contains(&Repr::Reference) {
        return (lower.java.temporary(&plain, Repr::Boolean), format!("{DISTANCE}.UNIT"));
    }
    // The keys of the program's own comparisons are not negative.
    let key = format!("~{}", comparison_key(right).start);
    let floating = [Primitive::Double, Primitive::Float]
        .into_iter()
        .find(|&it| reprs.contains(&Repr::Floating(it)));
    let (holds, log, operands) = if reprs.contains(&Repr::Real) {
        let (a, b) = (first.cast_to(Primitive::Double), second.cast_to(Primitive::Double));
        let holds = format!("{}.compare({}) {op} 0", first.real(), second.real());
        (holds, "floats", format!("{a}, {b}, {key}"))
    } else if let Some(ty) = floating {
        let (a, b) = (first.cast_to(ty), second.cast_to(ty));
        (format!("{a} {op} {b}"), "floats", format!("{a}, {b}, {key}"))
    } else {
        let wide = format!("{}.compare({}) {op} 0", first.wide(), second.wide());
        let operands = format!("{}, {}, {key}", first.saturated(), second.saturated());
        (if reprs.contains(&Repr::Wide) { wide } else { plain }, "integers", operands)
    };
    emit!(lower.java.code, "{COMPARISONS}.{log}({operands});");
    (lower.java.temporary(&holds, Repr::Boolean), format!("{DISTANCE}.between({operands})"))
}

pub(super) fn conditional(
    lower: &mut Lowering<'_>,
    ty: &SpecType,
    test: &Expr,
    branches: [&Expr; 2],
) -> Lowered<Value> {
    let (is_real, ty) = (ty.is_real(), ty.java());
    let test = lower.primitive(test)?;
    // How the result is held depends on both branches, so their code is placed afterwards.
    let mut branch = |branch: &Expr| {
        lower.aside(|lower| match ty.primitive() {
            _ if is_real => Ok(lower.primitive(branch)?.real()),
            Some(floating) if floating.is_floating() => {
                Ok(lower.primitive(branch)?.cast_to(floating))
            }
            Some(_) => lower.primitive(branch),
            None => arithmetic::converted(lower, branch, ty),
        })
    };
    let (then, otherwise) = (branch(branches[0])?, branch(branches[1])?);
    let repr = match (then.1.repr, otherwise.1.repr) {
        (Repr::Integer(first), Repr::Integer(second)) => Repr::Integer(first.union(second)),
        (Repr::Wide, _) | (_, Repr::Wide) => Repr::Wide,
        (Repr::Real, _) => Repr::Real,
        _ => Repr::of(ty),
    };
    let (declared, initial) = repr.declaration(ty);
    let result = lower.java.variable(declared, initial);
    for (head, (mut code, value)) in [(&*format!("if ({test})"), then), ("else", otherwise)] {
        emit!(code, "{result} = ({declared}) {};", value.held_as(repr));
        lower.java.code.block(head, &code);
    }
    Ok(Value::new(result, repr))
}

/// A long that is 0 if a condition has the wanted value, and grows with its distance from that.
pub(super) fn distance(lower: &mut Lowering<'_>, expr: &Expr, wanted: bool) -> Lowered<String> {
    let (holds, gap) = match &expr.kind {
        ExprKind::Unary(UnaryOp::Not, operand) => return distance(lower, operand, !wanted),
        ExprKind::Binary(op, left, right) if let Some(rule) = ShortCircuit::of(*op) => {
            return rule.distance(lower, expr, [left, right], wanted);
        }
        ExprKind::Binary(op, left, right)
            if op.is_comparison()
                && let Some(holds) = elements::comparison(lower, *op, [left, right])? =>
        {
            (holds, format!("{DISTANCE}.UNIT"))
        }
        ExprKind::Binary(op, left, right) if op.is_comparison() => {
            let values = operands(lower, *op, left, right)?;
            let (holds, gap) = compare(lower, *op, &values, right);
            if wanted && *op == BinaryOp::Equal && values.iter().all(|it| it.repr != Repr::Real) {
                wishes::of_numbers(lower, [(left, &values[0]), (right, &values[1])], &holds);
            }
            (holds, gap)
        }
        ExprKind::Call(call) if wanted => {
            let holds = lower.primitive(expr)?;
            wishes::of_objects(lower, call, &holds)?;
            (holds, format!("{DISTANCE}.UNIT"))
        }
        ExprKind::Quantified(all) if all.quantifier.is_logical() => {
            return quantifier::distance(lower, expr, all, wanted);
        }
        ExprKind::Conditional(test, then, otherwise) if expr.java_type().primitive().is_some() => {
            let (result, test) = (lower.java.variable("long", "0"), lower.primitive(test)?);
            for (head, branch) in [(&*format!("if ({test})"), then), ("else", otherwise)] {
                lower.java.code.open(head);
                emit!(lower.java.code, "{result} = {};", distance(lower, branch, wanted)?);
                lower.java.code.close();
            }
            return Ok(result);
        }
        ExprKind::Let(variable, value, body) => {
            let value = operand::initial_value(lower, variable, value)?;
            lower.variables.insert(variable.id, value);
            return distance(lower, body, wanted);
        }
        ExprKind::Valid(object) if wanted => return invalidity(lower, object),
        // Any other condition is just true or false.
        _ => (lower.primitive(expr)?, format!("{DISTANCE}.UNIT")),
    };
    Ok(lower.java.variable("long", &format!("{holds} == {wanted} ? 0 : {gap}")))
}

/// For `determines`: a long that is 0 if a value is alike in both calls, and else their distance.
pub(super) fn difference(lower: &mut Lowering<'_>, [first, second]: &[Expr; 2]) -> Lowered<String> {
    if first.ty.is_location_set() {
        return Err(Unchecked::LocationsAsValue);
    }
    let (a, b) = (lower.value(first)?, lower.value(second)?);
    let unit = format!("{DISTANCE}.UNIT");
    let between = format!("{DISTANCE}.between({a}, {b}, ~{})", comparison_key(first).start);
    let (is_alike, gap) = match (a.repr, &lower.conjunct.role) {
        (Repr::Boolean, _) => (format!("{a} == {b}"), unit),
        (Repr::Integer(_), _) => (format!("{a} == {b}"), between),
        (Repr::Wide | Repr::Real, _) => (format!("{a}.compare({b}) == 0"), unit),
        (Repr::Floating(_), _) => (format!("java.lang.Double.compare({a}, {b}) == 0"), between),
        (Repr::Reference, Role::SameInput) => (format!("{LIKENESS}.ofInputs({a}, {b})"), unit),
        (Repr::Reference, _) => (format!("{LIKENESS}.ofOutputs({a}, {b})"), unit),
    };
    Ok(format!("{is_alike} ? 0 : {gap}"))
}

/// A long that is 0 if an object is `@Valid`, and else the sum of its constraints' distances.
pub(super) fn invalidity(lower: &mut Lowering<'_>, operand: &Expr) -> Lowered<String> {
    let object = lower.value(operand)?;
    let result = lower.java.pass_on_cut(&format!("{BEANS}.distance($call, {object})"));
    lower.java.give_up_if(&format!("{result} < 0"));
    Ok(result)
}

/// Runs the object's invariants against a `CheckedCall` that reports nothing. Null meets them.
pub(super) fn invariant_for(lower: &mut Lowering<'_>, operand: &Expr) -> Lowered<Value> {
    let (cx, ty) = (lower.cx, operand.java_type());
    if ty.shape == Shape::Null {
        return Ok(Value::new("true", Repr::Boolean));
    }
    let class =
        cx.program.class_of(&ty.generic).filter(|&it| !cx.contracts.is_abandoned(cx.program, it));
    let class = class.ok_or(Unchecked::UnknownInvariants)?;
    let object = lower.value(operand)?;
    let java = &mut lower.java;
    let result = java.variable("long", "0");
    if cx.families.dispatches(class) {
        let probe = java.variable(
            CHECKED_CALL,
            &format!("{object} == null ? null : {CHECKED_CALL}.probe({object})"),
        );
        open!(java.code, "if ({probe} != null) try");
        emit!(java.code, "{object}.{GENERATED}{}({probe}, 0);", Phase::Invariants);
        java.code.chain("finally");
        emit!(java.code, "{result} = {probe}.endProbe();");
        java.code.close();
    }
    let result = java.pass_on_cut(&result);
    Ok(java.temporary(&format!("{result} == 0"), Repr::Boolean))
}
