//! Asks javac for the types in specifications, through Java that is compiled and never run.

use super::ast::{BinaryOp, Expr, ExprKind, Local, Problem, Quantifier, TypeName, UnaryOp};
use super::contract::{Part, PartId, Role};
use super::weave::{Code, Header, Mark, Visibility};
use crate::java::{FileId, Primitive, Program, Span, TypedExpression, char_literal};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// What javac said about each JML expression and variable, by its file and span.
#[derive(Default)]
pub struct Types(HashMap<(FileId, Span), TypedExpression>);

impl Types {
    pub fn new(copies: &BTreeMap<FileId, Code>, expressions: Vec<TypedExpression>) -> Self {
        let generated: HashMap<_, _> =
            expressions.into_iter().map(|e| ((e.file, e.span), e)).collect();
        let mut types = HashMap::new();
        for (&file, copy) in copies {
            for &(at, mark) in &copy.marks {
                if let (Mark::Expression(span), Some(typed)) = (mark, generated.get(&(file, at))) {
                    types.insert((file, span), typed.clone());
                }
            }
        }
        Self(types)
    }

    pub fn get(&self, file: FileId, span: Span) -> Option<&TypedExpression> {
        self.0.get(&(file, span))
    }
}

/// The variables of a part, which its probe takes as parameters.
fn locals(part: &Part) -> BTreeMap<Span, &Arc<Local>> {
    let mut locals = Vec::new();
    if let Role::Old(local) | Role::Signals(Some(local)) = &part.role {
        locals.push(local);
    }
    for expr in part.expr.iter().flat_map(Expr::descendants) {
        match &expr.kind {
            ExprKind::Local(local) | ExprKind::Let(local, ..) => locals.push(local),
            ExprKind::Quantified(quantified) => locals.extend(&quantified.variables),
            _ => {}
        }
    }
    locals.into_iter().map(|local| (local.span, local)).collect()
}

/// The first thing in a part that Java has no counterpart for.
pub fn first_unsupported(part: &Part) -> Option<Problem> {
    let foreign = |ty: &TypeName, offset: usize| {
        let message = format!("the type `{}` is not supported", ty.0);
        ty.java().is_none().then(|| Problem::unsupported(offset, message))
    };
    let in_expression =
        part.expr.iter().flat_map(Expr::descendants).find_map(|expr| match &expr.kind {
            ExprKind::Unsupported(reason) => Some(Problem::unsupported(expr.span.start, reason)),
            ExprKind::Cast(ty, _)
            | ExprKind::InstanceOf(_, ty)
            | ExprKind::New(ty, _)
            | ExprKind::ArrayOf(ty, _) => foreign(ty, expr.span.start),
            _ => None,
        });
    in_expression
        .or_else(|| locals(part).values().find_map(|local| foreign(&local.ty, part.clause.start)))
}

/// Writes a method in which each expression of a part has the type that JML gives it.
pub fn write_probe(code: &mut Code, program: &Program, id: PartId, part: &Part) {
    let locals = locals(part);
    let parameters: Vec<_> =
        locals.values().map(|local| format!("{} {}", java(&local.ty), local.java_name())).collect();
    let parameters: Vec<_> = parameters.iter().map(String::as_str).collect();
    let header = Header { method: program.method(part.method), moment: part.role.moment() };
    code.marked(Mark::Part(id), |code| {
        code.push(&header.declare(Visibility::Private, "void", &format!("type{id}"), &parameters));
        code.push(" throws java.lang.Throwable {");
        for local in locals.values() {
            code.push("{ java.lang.Object $t = ");
            code.marked(Mark::Expression(local.span), |code| code.push(&local.java_name()));
            code.push("; }");
        }
        if let Role::Thrown(exceptions) = &part.role {
            for exception in exceptions {
                code.push(&format!("{{ boolean $t = $thrown instanceof {}; }}", java(exception)));
            }
        }
        if let Some(expr) = &part.expr {
            let declared =
                if let Role::Old(local) = &part.role { java(&local.ty) } else { "boolean" };
            write_statements(code, declared, expr);
        }
        code.push("}");
    });
}

/// A quantifier is written as its body alone, so its range needs a statement of its own.
fn write_statements(code: &mut Code, declared: &str, expr: &Expr) {
    let side_conditions = expr.descendants().filter_map(|inner| match &inner.kind {
        ExprKind::Quantified(quantified) => Some(("boolean", quantified.range.as_ref()?)),
        ExprKind::Let(local, value, _) => Some((java(&local.ty), &**value)),
        _ => None,
    });
    for (declared, expr) in std::iter::once((declared, expr)).chain(side_conditions) {
        code.push(&format!("{{ {declared} $t = "));
        write_java(code, expr);
        code.push("; }");
    }
}

fn java(ty: &TypeName) -> &str {
    ty.java().unwrap_or(&ty.0)
}

pub fn integer_literal(value: i64, ty: Primitive) -> String {
    match ty {
        Primitive::Char => char_literal(value as u16),
        Primitive::Long => format!("{value}L"),
        _ => value.to_string(),
    }
}

/// Writes Java with the type of a JML expression; with its meaning too, if it is plain Java.
pub fn write_java(code: &mut Code, expr: &Expr) {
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
        ExprKind::Literal(text) | ExprKind::Name(text) => pieces(&[], text),
        ExprKind::Unsupported(_) => pieces(&[], "null"),
        ExprKind::Local(local) => pieces(&[], &local.java_name()),
        ExprKind::Result => pieces(&[], "$result"),
        ExprKind::Old(operand)
        | ExprKind::Let(_, _, operand)
        | ExprKind::Arithmetic { operand, .. } => {
            pieces(&[("(", operand)], ")");
        }
        ExprKind::Field(object, name) => pieces(&[("", object)], &format!(".{name}")),
        ExprKind::MethodReference(object, name) => pieces(&[("", object)], &format!("::{name}")),
        ExprKind::Index(array, index) => pieces(&[("", array), ("[", index)], "]"),
        ExprKind::Call { receiver, name, arguments } => {
            if let Some(receiver) = receiver {
                pieces(&[("", receiver)], ".");
            }
            write_list(code, &format!("{name}("), arguments, ")");
        }
        ExprKind::New(ty, arguments) => {
            write_list(code, &format!("new {}(", java(ty)), arguments, ")");
        }
        ExprKind::ArrayOf(ty, elements) => {
            write_list(code, &format!("new {} {{", java(ty)), elements, "}");
        }
        ExprKind::Unary(op, operand) => {
            let symbol = match op {
                UnaryOp::Not => "!",
                UnaryOp::Negate => "-",
                UnaryOp::Plus => "+",
                UnaryOp::Complement => "~",
            };
            pieces(&[(symbol, operand)], "");
        }
        ExprKind::Binary(op, left, right) => {
            let symbol = if is_java_operator(*op) { op.symbol() } else { "&&" };
            pieces(&[("", left), (&format!(" {symbol} "), right)], "");
        }
        ExprKind::Conditional(test, then, otherwise) => {
            pieces(&[("", test), (" ? ", then), (" : ", otherwise)], "");
        }
        ExprKind::Cast(ty, operand) => pieces(&[(&format!("({}) ", java(ty)), operand)], ""),
        ExprKind::InstanceOf(operand, ty) => {
            pieces(&[("", operand)], &format!(" instanceof {}", java(ty)));
        }
        ExprKind::Lambda(parameters, body) => {
            pieces(&[(&format!("({}) -> ", parameters.join(", ")), body)], "");
        }
        ExprKind::Quantified(quantified) => match quantified.quantifier {
            Quantifier::Forall | Quantifier::Exists => {
                pieces(&[("true && ", &quantified.body)], "");
            }
            Quantifier::Count => pieces(&[("", &quantified.body)], " ? 1 : 0"),
            _ => pieces(&[("+", &quantified.body)], ""),
        },
    }
}

fn write_list(code: &mut Code, opening: &str, items: &[Expr], closing: &str) {
    code.push(opening);
    for (index, item) in items.iter().enumerate() {
        code.push(if index == 0 { "" } else { ", " });
        write_java(code, item);
    }
    code.push(closing);
}

pub fn is_java_operator(op: BinaryOp) -> bool {
    !matches!(
        op,
        BinaryOp::Implies | BinaryOp::FollowsFrom | BinaryOp::Equivalent | BinaryOp::Inequivalent
    )
}
