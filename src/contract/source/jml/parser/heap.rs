//! The syntax of heap specifications: `\reach`, sets of locations, and KeY's bounded comprehensions.
//!
//! Most of it stands for something longer. A node that is written nowhere has an empty span, at a
//! place that no other such node of another type has, and so findings show no value for it.

use super::{Parsed, Parser};
use crate::contract::model::{Binder, Builtin, Literal, Quantifier};
use crate::contract::source::jml::lexer::Token;
use crate::contract::source::jml::syntax::{Expr, ExprKind, Quantified};
use crate::java::{BinaryOp, Span};
use crate::note::contract::Unchecked;
use std::sync::Arc;

/// A node that a keyword implies. Each of these has a number of its own, below the keyword's length.
fn implied(keyword: Token<'_>, number: usize, kind: ExprKind) -> Expr {
    let at = keyword.span.start + number;
    Expr { span: Span::new(at, at), kind }
}

/// An operand where a set of locations is wanted.
pub fn as_locations(operand: Expr) -> Expr {
    let span = Span::new(operand.span.end, operand.span.end);
    Expr { span, kind: ExprKind::LocationSet { items: vec![operand], unfolds: true } }
}

/// KeY's `+` also joins sequences and sets of locations. That is understood where one operand shows
/// its type, as in `items + \seq(x)`.
pub fn operation(op: BinaryOp, left: Expr, right: Expr) -> ExprKind {
    let either = |test: fn(&ExprKind) -> bool| {
        op == BinaryOp::Add && (test(&left.kind) || test(&right.kind))
    };
    if either(|kind| matches!(kind, ExprKind::LocationSet { .. } | ExprKind::AllFields(_))) {
        ExprKind::LocationSet { items: vec![left, right], unfolds: true }
    } else if either(|kind| matches!(kind, ExprKind::Builtin(it, _) if it.gives_sequence())) {
        ExprKind::Builtin(&Builtin::CONCATENATION, vec![left, right])
    } else {
        ExprKind::Binary(op, left.into(), right.into())
    }
}

impl Parser<'_> {
    /// After a keyword. None if that is none of those in this file.
    pub(super) fn heap_function(&mut self, keyword: Token<'_>) -> Parsed<Option<ExprKind>> {
        let this = || implied(keyword, 1, ExprKind::Name("this".to_owned()));
        let set = |items, unfolds| ExprKind::LocationSet { items, unfolds };
        Ok(Some(match keyword.text {
            "\\inv" => ExprKind::InvariantFor(this().into()),
            "\\empty" | "\\nothing" | "\\strictly_nothing" => set(Vec::new(), true),
            "\\locset" | "\\storeref" | "\\set_union" => set(self.arguments()?, true),
            // New objects may change freely anyway.
            "\\object_creation" => self.skip_brackets().map(|()| set(Vec::new(), true))?,
            "\\singleton" => set(self.arguments()?, false),
            "\\all_fields" => self.with_operand(keyword, |it| ExprKind::AllFields(it.into()))?,
            "\\new_elems_fresh" => self.with_operand(keyword, |it| {
                let now = as_locations(it);
                let before = implied(keyword, 1, ExprKind::Old(now.clone().into()));
                let added = ExprKind::Builtin(&Builtin::SET_MINUS, vec![now, before]);
                ExprKind::Fresh(vec![implied(keyword, 2, added)])
            })?,
            "\\reach" | "\\reachLocs" => {
                let unknown = || ExprKind::Unsupported(Unchecked::UnknownReach);
                reach(keyword, self.arguments()?).unwrap_or_else(unknown)
            }
            _ => return Ok(None),
        }))
    }

    /// The rest of `\seq_def int i; first; end; body` or of `\bsum`, which leave `end` out.
    pub(super) fn bounded(&mut self, keyword: Token<'_>, quantifier: Quantifier) -> Parsed<Expr> {
        let ty = self.type_name()?;
        let variable = self.declarator(&ty, Binder::Quantifier)?;
        self.expect(";")?;
        let first = self.expression()?;
        self.expect(";")?;
        let end = self.expression()?;
        self.expect(";")?;
        self.scope.declare(&variable);
        let body = self.expression()?;
        let own = || Expr { span: variable.span, kind: ExprKind::Local(Arc::clone(&variable)) };
        let join = |number, op, left: Expr, right: Expr| {
            implied(keyword, number, ExprKind::Binary(op, left.into(), right.into()))
        };
        let (above, below) =
            (join(1, BinaryOp::AtMost, first, own()), join(2, BinaryOp::Less, own(), end));
        let range = Some(join(3, BinaryOp::And, above, below));
        let whole = Quantified { quantifier, variables: vec![variable], range, body };
        Ok(self.node(keyword, ExprKind::Quantified(whole.into())))
    }
}

/// | Form | Dialect | Value |
/// |---|---|---|
/// | `\reach(root)` | JML | The objects that any field leads to |
/// | `\reach(root, Node, left + right)` | JML, TACO | The nodes that those fields lead to |
/// | `\reach(any.next, from, to, steps)` | KeY | Whether `next` leads from one object to another |
/// | `\reachLocs(any.next, from, steps)` | KeY | The locations of the objects that it leads to |
///
/// The fields and the steps may be left out.
fn reach(keyword: Token<'_>, mut operands: Vec<Expr>) -> Option<ExprKind> {
    let of_any_class = |root: Expr, fields: Vec<Expr>| {
        let class = ExprKind::Literal(Literal::Class("java.lang.Object".to_owned()));
        ExprKind::Builtin(Builtin::REACH, [vec![root, implied(keyword, 1, class)], fields].concat())
    };
    let wants_locations = keyword.text == "\\reachLocs";
    match &operands[..] {
        [root] if !wants_locations => return Some(of_any_class(root.clone(), Vec::new())),
        [root, class, fields @ ..] if let Some(name) = class_name(class) => {
            let class = Expr { span: class.span, kind: ExprKind::Literal(Literal::Class(name)) };
            let all = [vec![root.clone(), class], field_names(fields)?].concat();
            return (!wants_locations).then_some(ExprKind::Builtin(Builtin::REACH, all));
        }
        _ => {}
    }
    let target = (!wants_locations && operands.len() > 2).then(|| operands.remove(2));
    let reached = match &operands[..] {
        [link, root] => of_any_class(root.clone(), field_names([link])?),
        [link, root, steps] => {
            let all = [vec![root.clone(), steps.clone()], field_names([link])?].concat();
            ExprKind::Builtin(Builtin::REACH_IN_STEPS, all)
        }
        _ => return None,
    };
    let reached = implied(keyword, 2, reached);
    if wants_locations {
        return Some(ExprKind::Builtin(Builtin::REACHED_LOCATIONS, vec![reached]));
    }
    let (receiver, name) = (Some(reached.into()), "has".to_owned());
    Some(ExprKind::Call { receiver, name, arguments: vec![target?] })
}

/// Only Java's custom tells the name of a class from that of a variable.
fn class_name(expr: &Expr) -> Option<String> {
    fn dotted(expr: &Expr) -> Option<String> {
        match &expr.kind {
            ExprKind::Name(name) => Some(name.clone()),
            ExprKind::Field(outer, name) => Some(format!("{}.{name}", dotted(outer)?)),
            _ => None,
        }
    }
    dotted(expr).filter(|_| expr.member_name().is_some_and(|it| it.starts_with(char::is_uppercase)))
}

/// The fields in `left + right`, in `node.next` or in a union of those, each as a string.
fn field_names<'e>(written: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Expr>> {
    let names = |expr: &Expr| match &expr.kind {
        ExprKind::Name(name) | ExprKind::Field(_, name) => {
            let kind = ExprKind::Literal(Literal::String(name.encode_utf16().collect()));
            Some(vec![Expr { span: expr.span, kind }])
        }
        ExprKind::Binary(BinaryOp::Add, ..) | ExprKind::LocationSet { .. } => {
            field_names(expr.children())
        }
        _ => None,
    };
    Some(written.into_iter().map(names).collect::<Option<Vec<_>>>()?.concat())
}
