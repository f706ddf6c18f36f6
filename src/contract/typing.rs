//! Asks javac for the types in specifications, through Java that is compiled and never run.

use super::ast::{BinaryOp, Expr, ExprKind, Local, Problem, Quantifier};
use super::part::{Part, Role};
use super::weave::{Code, Mark};
use crate::java::{FileId, Primitive, Span, TypedExpression, char_literal};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub const COMPUTED: &str = "jmlfuzz.runtime.contract.Computed";

/// What javac said about each JML expression and variable, by its file and span.
#[derive(Clone, Default)]
pub struct Types(HashMap<(FileId, Span), TypedExpression>);

impl Types {
    pub(super) fn new(
        copies: &BTreeMap<FileId, Code>,
        parts: &[Part],
        expressions: &[TypedExpression],
    ) -> Self {
        let by_span: HashMap<_, _> = expressions.iter().map(|e| ((e.file, e.span), e)).collect();
        let members = expressions.iter().filter(|e| e.member.is_some());
        let by_end: HashMap<_, _> = members.map(|e| ((e.file, e.span.end), e)).collect();
        let mut found = HashMap::new();
        for (&file, copy) in copies {
            let mut written_in = file;
            // The mark of a part follows those inside it.
            for &(at, mark) in copy.marks.iter().rev() {
                let (span, typed) = match mark {
                    Mark::Expression(span) => (span, by_span.get(&(file, at))),
                    Mark::Word(span) => (span, by_end.get(&(file, at.end))),
                    Mark::Part(id) => {
                        written_in = parts[id].scope.file;
                        continue;
                    }
                    Mark::Source(_) | Mark::Doubt(_) => continue,
                };
                found.extend(typed.map(|&typed| ((written_in, span), typed.clone())));
            }
        }
        Self(found)
    }

    pub fn get(&self, file: FileId, span: Span) -> Option<&TypedExpression> {
        self.0.get(&(file, span))
    }
}

/// The places of the names and keywords in a piece of Java.
pub fn words(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let is_boundary = |c: char| !(c.is_alphanumeric() || c == '_' || c == '$');
    let mut start = within.start;
    within.of(text).split_inclusive(is_boundary).filter_map(move |piece| {
        let word = Span::new(start, start + piece.trim_end_matches(is_boundary).len());
        start += piece.len();
        (word.end > word.start).then_some(word)
    })
}

/// The JML variables of a part.
fn locals(part: &Part) -> BTreeMap<Span, &Arc<Local>> {
    let mut locals = Vec::new();
    if let Role::Old(local) | Role::Signals(Some(local)) = &part.role {
        locals.push(local);
    }
    for expr in part.descendants() {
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
    let in_expression = part.descendants().find_map(|expr| match &expr.kind {
        ExprKind::Unsupported(reason) => Some(Problem::unsupported(expr.span.start, reason)),
        ExprKind::Other(_) if !matches!(part.role, Role::Relates | Role::Given) => {
            Some(Problem::mistake(expr.span.start, "`\\other` only has a meaning in `relates`"))
        }
        ExprKind::Other(_) if part.is_in_other(expr.span) => {
            Some(Problem::mistake(expr.span.start, "there is no third call for this `\\other`"))
        }
        ExprKind::Fresh(_) if part.role.is_two_run() => {
            Some(Problem::unsupported(expr.span.start, "`\\fresh` of two calls is not supported"))
        }
        ExprKind::Cast(ty, _)
        | ExprKind::InstanceOf(_, ty)
        | ExprKind::New(ty, _)
        | ExprKind::ArrayOf(ty, _) => ty.problem(expr.span.start),
        _ => None,
    });
    in_expression
        .or_else(|| locals(part).values().find_map(|local| local.ty.problem(part.clause.start)))
}

/// Writes statements in which each expression of a part has the type that JML gives it.
pub fn write_statements(code: &mut Code, part: &Part) {
    for local in locals(part).values() {
        let name = local.java_name();
        code.push(&format!(
            "{} {name} = {COMPUTED}.any(); {COMPUTED}.any(",
            local.ty.nearest_java()
        ));
        code.marked(Mark::Expression(local.span), |code| code.push(&name));
        code.push(");");
    }
    if let Role::Thrown(exceptions) = &part.role {
        for exception in exceptions {
            code.push(&format!(
                "{{ boolean $t = $thrown instanceof {}; }}",
                exception.nearest_java()
            ));
        }
    }
    let Some(expr) = &part.expr else { return };
    match (&expr.kind, &part.role) {
        (ExprKind::Assignment(target, value), _) => {
            code.push("{ var $t = ");
            write_java(code, target);
            if let Some(value) = value {
                code.push("; $t = ");
                write_java(code, value);
            }
            code.push("; }");
        }
        (ExprKind::Call { .. }, Role::Set(_)) => {
            code.marked(Mark::Expression(expr.span), |code| write_unparenthesized(code, expr));
            code.push(";");
        }
        (ExprKind::Locations(_), _) | (_, Role::SameInput | Role::SameOutput) => {
            write_declaration(code, "java.lang.Object", expr);
        }
        (_, Role::Old(local)) => write_declaration(code, local.ty.nearest_java(), expr),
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
        ExprKind::New(ty, lengths)
            if let Some((opening, closing)) = ty.around_lengths(lengths.len()) =>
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
        ExprKind::Unary(op, operand) => pieces(&[(op.symbol(), operand)], ""),
        ExprKind::Binary(op, left, right) => {
            let symbol = if is_java_operator(*op) { op.symbol() } else { "&&" };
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
        ExprKind::IsCase(selector, labels) => pieces(&[("switch (", selector)], &is_case(labels)),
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
            _ => pieces(&[("+", &quantified.body)], ""),
        },
    }
}

/// The Java after the selector of a switch that tells whether one of some labels matches.
pub fn is_case(labels: &str) -> String {
    format!(") {{ case {labels} -> true; default -> false; }}")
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

pub fn is_java_operator(op: BinaryOp) -> bool {
    !matches!(
        op,
        BinaryOp::Implies | BinaryOp::FollowsFrom | BinaryOp::Equivalent | BinaryOp::Inequivalent
    )
}
