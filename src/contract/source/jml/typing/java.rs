//! Writes JML expressions as Java of the same type. That Java is only typed and never run, so it
//! need not mean the same: `a ==> b` becomes `a && b`, and `\old(e)` just `e`.

use crate::contract::model::{Conjunct, Quantifier, Role, around_selector};
use crate::contract::runtime::{BUILTINS, COMPUTED};
use crate::contract::source::jml::Draft;
use crate::contract::source::jml::syntax::{Expr, ExprKind};
use crate::contract::weave::{Code, Mark};
use crate::java::{BinaryOp, around_lengths, integer_literal};

/// Writes statements in which each expression and variable of a conjunct has its type.
pub fn write_statements(code: &mut Code, conjunct: &Conjunct, draft: Option<&Draft>) {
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
            write_java(code, target);
            if let Some(value) = value {
                code.push("; $t = ");
                write_java(code, value);
            }
            code.push("; }");
        }
        (ExprKind::Call { .. } | ExprKind::Builtin(..), Role::Set(_)) => {
            code.marked(Mark::Expression(expr.span), |code| write_unparenthesized(code, expr));
            code.push(";");
        }
        (ExprKind::Locations(_), _) | (_, Role::SameInput | Role::SameOutput) => {
            write_declaration(code, "java.lang.Object", expr);
        }
        (_, Role::Old) if let Some(local) = &draft.variable => {
            write_declaration(code, local.ty.nearest_java(), expr);
        }
        (_, Role::Variant) => write_declaration(code, "long", expr),
        _ => write_declaration(code, "boolean", expr),
    }
    // A quantifier is written as its body alone, so its range needs a statement of its own.
    for inner in expr.descendants() {
        match &inner.kind {
            ExprKind::Quantified(quantified) => {
                quantified.range.iter().for_each(|range| write_declaration(code, "boolean", range));
            }
            ExprKind::Let(local, value, _) => {
                write_declaration(code, local.ty.nearest_java(), value);
            }
            _ => {}
        }
    }
}

fn write_declaration(code: &mut Code, ty: &str, value: &Expr) {
    code.push(&format!("{{ {ty} $t = "));
    write_java(code, value);
    code.push("; }");
}

/// The expression as Java. It means the same only if it uses nothing of JML's own.
pub fn plain_java(expr: &Expr) -> String {
    let mut code = Code::default();
    write_java(&mut code, expr);
    code.text().to_owned()
}

fn write_java(code: &mut Code, expr: &Expr) {
    // A name may be that of a class, which must not be put in parentheses.
    let is_bare = matches!(expr.kind, ExprKind::Name(_) | ExprKind::Field(..));
    code.push(if is_bare { "" } else { "(" });
    code.marked(Mark::Expression(expr.span), |code| write_unparenthesized(code, expr));
    code.push(if is_bare { "" } else { ")" });
}

fn write_unparenthesized(code: &mut Code, expr: &Expr) {
    let mut pieces = |pieces: &[(&str, &Expr)], last: &str| {
        for (before, operand) in pieces {
            code.push(before);
            write_java(code, operand);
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
        | ExprKind::Let(_, _, operand)
        | ExprKind::Arithmetic { operand, .. } => {
            pieces(&[("(", operand)], ")");
        }
        ExprKind::Field(object, name) => pieces(&[("", object)], &format!(".{name}")),
        ExprKind::MethodReference(object, name) => pieces(&[("", object)], &format!("::{name}")),
        ExprKind::Index(array, index) => pieces(&[("", array), ("[(int) ", index)], "]"),
        ExprKind::Call { receiver, name, arguments } => {
            if let Some(receiver) = receiver {
                pieces(&[("", receiver)], ".");
            }
            write_list(code, &format!("{name}("), arguments, ")");
        }
        ExprKind::Builtin(builtin, operands) => {
            write_list(code, &format!("{BUILTINS}.{}(", builtin.method), operands, ")");
        }
        ExprKind::New(ty, lengths)
            if let Some((opening, closing)) = around_lengths(&ty.0, lengths.len()) =>
        {
            let openings = std::iter::once(&*opening).chain(std::iter::repeat("]["));
            pieces(&openings.zip(lengths).collect::<Vec<_>>(), &closing);
        }
        ExprKind::New(ty, arguments) => {
            write_list(code, &format!("new {}(", ty.nearest_java()), arguments, ")");
        }
        ExprKind::ArrayOf(ty, elements) => {
            write_list(code, &format!("new {} {{", ty.nearest_java()), elements, "}");
        }
        ExprKind::Unary(op, operand) => pieces(&[(&op.to_string(), operand)], ""),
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
            write_list(code, &format!("(boolean) {COMPUTED}.any("), expr.children(), ")");
        }
        ExprKind::Turns => pieces(&[], &format!("(int) {COMPUTED}.any()")),
        ExprKind::Slice { array, .. } => {
            pieces(&[("", array)], "");
            write_list(
                code,
                &format!("[(int) {COMPUTED}.any("),
                expr.children().into_iter().skip(1),
                ")]",
            );
        }
        ExprKind::AllFields(holder) => {
            pieces(&[(&format!("{COMPUTED}.classOrObject("), holder)], "::getClass)");
        }
        ExprKind::Locations(_) | ExprKind::Assignment(..) => {
            write_list(code, &format!("{COMPUTED}.any("), expr.children(), ")");
        }
        ExprKind::Quantified(quantified) => match quantified.quantifier {
            Quantifier::Forall | Quantifier::Exists => {
                pieces(&[("true && ", &quantified.body)], "");
            }
            Quantifier::Count => pieces(&[("", &quantified.body)], " ? 1 : 0"),
            Quantifier::Sum | Quantifier::Product | Quantifier::Min | Quantifier::Max => {
                pieces(&[("+", &quantified.body)], "");
            }
        },
    }
}

fn write_list<'e>(
    code: &mut Code,
    opening: &str,
    items: impl IntoIterator<Item = &'e Expr>,
    closing: &str,
) {
    code.push(opening);
    for (index, item) in items.into_iter().enumerate() {
        code.push(if index == 0 { "" } else { ", " });
        write_java(code, item);
    }
    code.push(closing);
}
