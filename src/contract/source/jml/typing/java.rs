//! Writes JML expressions as Java of the same type. That Java is only typed and never run, so it
//! need not mean the same: `a ==> b` becomes `a && b`, and `\old(e)` just `e`.

use crate::contract::model::{Builtin, Conjunct, Quantifier, Role, around_selector};
use crate::contract::runtime::{COMPUTED, LOC_SET, SEQ};
use crate::contract::source::jml::Draft;
use crate::contract::source::jml::syntax::{Expr, ExprKind};
use crate::contract::weave::{Code, Mark};
use crate::java::{BinaryOp, around_lengths, integer_literal};

/// Writes statements in which each expression and variable of a conjunct has its type.
/// `has_elements` admits sequences where Java wants arrays, which makes javac's messages less clear.
pub fn write_statements(
    code: &mut Code,
    conjunct: &Conjunct,
    draft: Option<&Draft>,
    has_elements: bool,
) {
    if let Role::Thrown(exceptions) = &conjunct.role {
        for exception in exceptions {
            code.push(&format!("{{ boolean $t = $thrown instanceof {}; }}", exception.written));
        }
    }
    let Some(draft @ Draft { expr, .. }) = draft else { return };
    for local in draft.variables() {
        let (ty, name) = (local.ty.nearest_java(), local.java_name());
        code.push(&format!("{ty} {name} = {COMPUTED}.any(); {COMPUTED}.any("));
        code.marked(Mark::Expression(local.span), |code| code.push(&name));
        code.push(");");
    }
    match (&expr.kind, &conjunct.role) {
        (ExprKind::Assignment(target, value), _) => {
            code.push("{ var $t = ");
            write_java(code, has_elements, target);
            if let Some(value) = value {
                code.push("; $t = ");
                write_java(code, has_elements, value);
            }
            code.push("; }");
        }
        (ExprKind::Call { .. } | ExprKind::Builtin(..), Role::Set(_)) => {
            code.marked(Mark::Expression(expr.span), |code| {
                write_unparenthesized(code, has_elements, expr);
            });
            code.push(";");
        }
        (ExprKind::Locations(_), _) | (_, Role::SameInput | Role::SameOutput) => {
            write_declaration(code, has_elements, "java.lang.Object", expr);
        }
        (_, Role::Old) if let Some(local) = &draft.variable => {
            write_declaration(code, has_elements, local.ty.nearest_java(), expr);
        }
        (_, Role::Variant | Role::Measure) => write_declaration(code, has_elements, "long", expr),
        _ => write_declaration(code, has_elements, "boolean", expr),
    }
    // A quantifier is written as its body alone, so its range needs a statement of its own.
    for inner in expr.descendants() {
        match &inner.kind {
            ExprKind::Quantified(quantified) => {
                quantified
                    .range
                    .iter()
                    .for_each(|range| write_declaration(code, has_elements, "boolean", range));
            }
            ExprKind::Let(local, value, _) => {
                write_declaration(code, has_elements, local.ty.nearest_java(), value);
            }
            _ => {}
        }
    }
}

fn write_declaration(code: &mut Code, has_elements: bool, ty: &str, value: &Expr) {
    code.push(&format!("{{ {ty} $t = "));
    write_java(code, has_elements, value);
    code.push("; }");
}

/// The expression as Java. It means the same only if it uses nothing of JML's own.
pub fn plain_java(expr: &Expr) -> String {
    let mut code = Code::default();
    write_java(&mut code, false, expr);
    code.text().to_owned()
}

fn write_java(code: &mut Code, has_elements: bool, expr: &Expr) {
    // A name may be that of a class, which must not be put in parentheses.
    let is_bare = matches!(expr.kind, ExprKind::Name(_) | ExprKind::Field(..));
    code.push(if is_bare { "" } else { "(" });
    code.marked(Mark::Expression(expr.span), |code| {
        write_unparenthesized(code, has_elements, expr);
    });
    code.push(if is_bare { "" } else { ")" });
}

fn write_unparenthesized(code: &mut Code, has_elements: bool, expr: &Expr) {
    let mut pieces = |pieces: &[(&str, &Expr)], last: &str| {
        for (before, operand) in pieces {
            code.push(before);
            write_java(code, has_elements, operand);
        }
        code.push(last);
    };
    match &expr.kind {
        ExprKind::Integer(value, ty) => pieces(&[], &integer_literal(*value, *ty)),
        ExprKind::Literal(literal) => pieces(&[], &literal.to_string()),
        ExprKind::Name(name) => pieces(&[], name),
        ExprKind::Unsupported(_) => pieces(&[], "null"),
        ExprKind::Local(local) => pieces(&[], &local.java_name()),
        ExprKind::Result => pieces(&[], "$result"),
        ExprKind::Old(operand)
        | ExprKind::Other(operand)
        | ExprKind::OldAt(operand, _)
        | ExprKind::Let(_, _, operand)
        | ExprKind::Arithmetic { operand, .. } => {
            pieces(&[("(", operand)], ")");
        }
        ExprKind::Field(object, name) => pieces(&[("", object)], &format!(".{name}")),
        ExprKind::MethodReference(object, name) => pieces(&[("", object)], &format!("::{name}")),
        ExprKind::Index(array, index) if has_elements => {
            pieces(&[(&format!("{SEQ}.indexed("), array), (")[(int) ", index)], "]");
        }
        ExprKind::Index(array, index) => pieces(&[("", array), ("[(int) ", index)], "]"),
        ExprKind::Call { receiver, name, arguments } => {
            if let Some(receiver) = receiver {
                pieces(&[("", receiver)], ".");
            }
            write_list(code, has_elements, &format!("{name}("), arguments, ")");
        }
        ExprKind::Builtin(Builtin { class, method, .. }, operands) => {
            write_list(code, has_elements, &format!("{class}.{method}("), operands, ")");
        }
        ExprKind::New(ty, lengths)
            if let Some((opening, closing)) = around_lengths(&ty.0, lengths.len()) =>
        {
            let openings = std::iter::once(&*opening).chain(std::iter::repeat("]["));
            pieces(&openings.zip(lengths).collect::<Vec<_>>(), &closing);
        }
        ExprKind::New(ty, arguments) => {
            write_list(code, has_elements, &format!("new {}(", ty.nearest_java()), arguments, ")");
        }
        ExprKind::ArrayOf(ty, elements) => {
            write_list(code, has_elements, &format!("new {} {{", ty.nearest_java()), elements, "}");
        }
        ExprKind::Unary(op, operand) => pieces(&[(&op.to_string(), operand)], ""),
        // An element may be compared with a number, which Java's `Object` may not.
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, right)
            if has_elements && (may_be_element(left) || may_be_element(right)) =>
        {
            write_as(code, has_elements, "boolean", expr);
        }
        ExprKind::Binary(op, left, right) => {
            let symbol = if op.is_in_java() { *op } else { BinaryOp::And };
            pieces(&[("", left), (&format!(" {symbol} "), right)], "");
        }
        ExprKind::Conditional(test, then, otherwise) => {
            pieces(&[("", test), (" ? ", then), (" : ", otherwise)], "");
        }
        ExprKind::Cast(ty, operand) => {
            pieces(&[(&format!("({}) ", ty.nearest_java()), operand)], "");
        }
        ExprKind::InstanceOf(operand, ty) => {
            pieces(&[("", operand)], &format!(" instanceof {}", ty.nearest_java()));
        }
        ExprKind::IsCase(selector, labels) => {
            let (opening, closing) = around_selector(labels);
            pieces(&[(opening, selector)], &closing);
        }
        ExprKind::Lambda(parameters, body) => {
            pieces(&[(&format!("({}) -> ", parameters.join(", ")), body)], "");
        }
        ExprKind::Fresh(_) | ExprKind::Unmodified(_) | ExprKind::InvariantFor(_) => {
            write_as(code, has_elements, "boolean", expr);
        }
        ExprKind::Turns => pieces(&[], &format!("(int) {COMPUTED}.any()")),
        ExprKind::Slice { array, .. } => {
            let opening = if has_elements { format!("{SEQ}.sliced(") } else { "(".to_owned() };
            pieces(&[(&opening, array)], ")");
            let ends = expr.children().into_iter().skip(1);
            write_list(code, has_elements, &format!("[(int) {COMPUTED}.any("), ends, ")]");
        }
        ExprKind::AllFields(holder) => {
            pieces(&[(&format!("{COMPUTED}.classOrObject("), holder)], "::getClass)");
        }
        ExprKind::LocationSet { .. } => write_as(code, has_elements, LOC_SET, expr),
        ExprKind::Locations(_) | ExprKind::Assignment(..) => {
            write_list(code, has_elements, &format!("{COMPUTED}.any("), expr.children(), ")");
        }
        ExprKind::Quantified(quantified) => {
            let (before, after) = around_body(quantified.quantifier);
            pieces(&[(&before, &quantified.body)], after);
        }
    }
}

/// Java around the body of a quantifier, which gives it the type of the whole.
fn around_body(quantifier: Quantifier) -> (String, &'static str) {
    match quantifier {
        Quantifier::Forall | Quantifier::Exists => ("true && ".to_owned(), ""),
        Quantifier::Count => (String::new(), " ? 1 : 0"),
        Quantifier::Sum | Quantifier::Product | Quantifier::Min | Quantifier::Max => {
            ("+".to_owned(), "")
        }
        Quantifier::Union => (String::new(), ""),
        Quantifier::Sequence => (format!("{SEQ}.of("), ")"),
    }
}

/// Writes an expression that has a type whatever those of its operands are.
fn write_as(code: &mut Code, has_elements: bool, ty: &str, expr: &Expr) {
    write_list(code, has_elements, &format!("({ty}) {COMPUTED}.any("), expr.children(), ")");
}

fn may_be_element(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Index(..) => true,
        ExprKind::Builtin(builtin, _) => builtin.method == "get",
        ExprKind::Old(_) | ExprKind::OldAt(..) | ExprKind::Conditional(..) => {
            expr.children().into_iter().any(may_be_element)
        }
        _ => false,
    }
}

fn write_list<'e>(
    code: &mut Code,
    has_elements: bool,
    opening: &str,
    items: impl IntoIterator<Item = &'e Expr>,
    closing: &str,
) {
    code.push(opening);
    for (index, item) in items.into_iter().enumerate() {
        code.push(if index == 0 { "" } else { ", " });
        write_java(code, has_elements, item);
    }
    code.push(closing);
}
