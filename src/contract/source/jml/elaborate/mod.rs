//! Turns the syntax of each conjunct and javac's types into the model's expressions. This is the one
//! place that decides what a name refers to, which call of a pair it belongs to, and whether an
//! operation wraps.
//!
//! It never fails: what has no meaning in the model becomes an `Unsupported` expression. So even a
//! conjunct that does not type-check has a body, whose constants still help the search.

mod frame;
mod heap;
mod names;

use super::syntax::{self, ExprKind as Syntax, Local};
use super::type_names::TypeNames;
use super::typing::{Types, pieces_of, plain_java};
use super::{Draft, Layers, Untyped};
use crate::contract::model::{
    Body, Conjunct, Contracts, Expr, ExprId, ExprKind, JavaPiece, Quantified, Quantifier, Role,
    Run, SpecType, Target, Trigger, TriggerId, TriggerKind, Variable,
};
use crate::java::{
    BinaryOp, FileId, Primitive, Program, Span, TypedExpression, UnaryOp, around_lengths,
};
use crate::note::contract::{Feature, Unchecked};
use names::Resolver;
use std::collections::HashMap;
use std::sync::Arc;

pub fn add_bodies(untyped: &Untyped, types: &Types, contracts: &mut Contracts, program: &Program) {
    let mut triggers =
        Triggers { all: std::mem::take(&mut contracts.triggers), ids: HashMap::new() };
    let type_names = &TypeNames::of(program);
    for id in contracts.conjuncts.ids() {
        let conjunct = &contracts.conjuncts[id];
        let (names, layers) = (
            Resolver { program, contracts, types, conjunct },
            &untyped.layers[conjunct.clause.file],
        );
        if let Some(block) = untyped.blocks.get(&id) {
            contracts.conjuncts[id].body = java_body(names, block, &layers.jml);
        } else if let Some(draft) = untyped.drafts.get(&id) {
            let mut elaborator = Elaborator {
                names,
                layers,
                type_names,
                triggers: &mut triggers,
                wraps: draft.wraps,
                run: Run::First,
                lambda_parameters: None,
                is_at_label: false,
                expressions: 0,
                lacks_a_type: false,
            };
            let (body, lacks_a_type) = (elaborator.body(draft), elaborator.lacks_a_type);
            contracts.conjuncts[id].body = body;
            if lacks_a_type {
                contracts.conjuncts[id].refuse(Unchecked::NoType);
            }
        }
    }
    contracts.triggers = triggers.all;
}

fn java_body(names: Resolver<'_>, block: &syntax::JavaBlock, jml: &str) -> Body {
    let piece = |(text, word): (String, Option<Span>)| {
        let is_call = |word: Span| jml[word.end..].trim_start().starts_with('(');
        let member = word.and_then(|word| names.member(word, &text, is_call(word)));
        member.map_or(JavaPiece::Text(text), JavaPiece::Member)
    };
    Body::Java(pieces_of(block, jml).into_iter().map(piece).collect())
}

struct Triggers {
    all: Vec<Trigger>,
    /// By the place of the `==>` or the quantifier. The parser may have copied it, as it does the
    /// `P` of `requires P else E`, and the copies count as one.
    ids: HashMap<(FileId, Span), TriggerId>,
}

/// For one conjunct.
struct Elaborator<'a> {
    names: Resolver<'a>,
    layers: &'a Layers,
    type_names: &'a TypeNames<'a>,
    triggers: &'a mut Triggers,
    /// Whether integer arithmetic is Java's here, as under `spec_java_math` or in `\java_math`.
    wraps: bool,
    run: Run,
    /// Inside lambdas: their parameters.
    lambda_parameters: Option<Vec<String>>,
    /// Inside an `\old` with a label, where local variables have earlier values too.
    is_at_label: bool,
    /// How many expressions have been made.
    expressions: usize,
    lacks_a_type: bool,
}

impl<'a> Elaborator<'a> {
    fn conjunct(&self) -> &'a Conjunct {
        self.names.conjunct
    }

    fn body(&mut self, Draft { expr, variable, .. }: &Draft) -> Body {
        match (&expr.kind, &self.conjunct().role, variable) {
            (Syntax::Locations(all), ..) => {
                Body::Frame(all.iter().flat_map(|it| frame::store_refs(self, it, true)).collect())
            }
            (Syntax::Assignment(target, value), ..) => Body::Assignment {
                target: self.expr(target),
                value: value.as_deref().map(|value| self.boxed(value)),
            },
            (_, Role::Old, Some(local)) => Body::Declaration(self.variable(local), self.expr(expr)),
            (_, Role::SameInput | Role::SameOutput, _) => {
                Body::Alike([self.expr(expr), self.in_second_call(expr)].into())
            }
            _ => Body::Value(self.expr(expr)),
        }
    }

    fn typed(&mut self, span: Span) -> Option<&'a TypedExpression> {
        let typed = self.names.typed(span);
        self.lacks_a_type |= typed.is_none();
        typed
    }

    fn text(&self, span: Span) -> String {
        let text = self.layers.quote(span);
        if self.run == Run::Second { format!("\\other({text})") } else { text }
    }

    fn variable(&mut self, local: &Local) -> Arc<Variable> {
        let resolved = self.typed(local.span).filter(|_| !local.ty.is_unbounded());
        Arc::new(Variable {
            id: local.id(),
            name: local.name.clone(),
            text: self.text(local.span),
            ty: resolved.map_or_else(|| local.ty.unresolved(), |typed| (&typed.ty).into()),
            binder: local.binder,
        })
    }

    fn boxed(&mut self, written: &syntax::Expr) -> Box<Expr> {
        self.expr(written).into()
    }

    fn all<'e>(&mut self, written: impl IntoIterator<Item = &'e syntax::Expr>) -> Vec<Expr> {
        written.into_iter().map(|each| self.expr(each)).collect()
    }

    fn expr(&mut self, written: &syntax::Expr) -> Expr {
        let trigger = self.trigger(written);
        let kind = self.kind(written);
        let typed = self.typed(written.span);
        let ty = match typed.map(|typed| &typed.ty) {
            Some(ty) if ty.primitive().is_some_and(|it| self.is_unbounded(written, &kind, it)) => {
                SpecType::Unbounded(ty.clone().into())
            }
            // As an argument, javac gives a conditional the type of the parameter.
            _ if let ExprKind::Conditional(_, then, _) = &kind
                && then.ty.is_spec_value() =>
            {
                then.ty.clone()
            }
            ty => ty.map_or_else(|| SpecType::named("java.lang.Object"), SpecType::from),
        };
        self.expressions += 1;
        let (id, text) = (ExprId(self.expressions), self.text(written.span));
        Expr { id, ty, text, span: Some(written.span), trigger, kind }
    }

    fn trigger(&mut self, written: &syntax::Expr) -> Option<TriggerId> {
        let (kind, quoted) = match &written.kind {
            Syntax::Binary(BinaryOp::Implies, premise, _) => (TriggerKind::Premise, premise.span),
            Syntax::Quantified(_) => (TriggerKind::Range, written.span),
            _ => return None,
        };
        let (conjunct, Triggers { all, ids }) = (self.names.conjunct, &mut *self.triggers);
        Some(*ids.entry((conjunct.clause.file, written.span)).or_insert_with(|| {
            all.push(Trigger { conjunct: conjunct.id, kind, text: self.layers.quote(quoted) });
            TriggerId(all.len() - 1)
        }))
    }

    /// Whether a number is exact: a `\bigint` or a `\real`, integer arithmetic where that does not wrap,
    /// or arithmetic on something exact. A shift is exact if its left operand is, so `(a + b) >> 1`
    /// halves the true sum, while `a >> 1` is Java's.
    fn is_unbounded(&self, written: &syntax::Expr, kind: &ExprKind, ty: Primitive) -> bool {
        let is_so =
            |operand: &Expr| operand.ty.is_unbounded() && operand.ty.is_real() == ty.is_floating();
        let (wraps, signature) = (self.wraps || ty.is_floating(), &self.conjunct().scope.signature);
        let is_exact_member = |target| matches!(target, Target::Spec(id) if self.names.contracts.members[id].ty.is_unbounded());
        match kind {
            _ if ty == Primitive::Boolean => false,
            ExprKind::Parameter { index: Some(index), .. } => {
                signature.parameters[*index].ty.is_unbounded()
            }
            ExprKind::Result(_) => signature.result.as_ref().is_some_and(SpecType::is_unbounded),
            ExprKind::Quantified(all) if ty.is_floating() => is_so(&all.body),
            ExprKind::Binary(op, left, _) if op.is_shift() => is_so(left),
            ExprKind::Binary(op, left, right) => {
                op.arithmetic_method().is_some() && (!wraps || is_so(left) || is_so(right))
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => !wraps || is_so(operand),
            ExprKind::Unary(UnaryOp::Plus, operand)
            | ExprKind::Old(operand)
            | ExprKind::Group(operand)
            | ExprKind::Let(_, _, operand) => is_so(operand),
            ExprKind::Conditional(_, then, otherwise) => is_so(then) || is_so(otherwise),
            ExprKind::Quantified(all) => {
                !all.wraps && matches!(all.quantifier, Quantifier::Sum | Quantifier::Product)
            }
            ExprKind::Cast(_) => matches!(&written.kind, Syntax::Cast(ty, _) if ty.is_unbounded()),
            ExprKind::Variable(variable) => variable.ty.is_unbounded(),
            ExprKind::Field(field) => is_exact_member(field.member.target),
            ExprKind::Call(call) => is_exact_member(call.member.target),
            _ => false,
        }
    }

    fn kind(&mut self, written: &syntax::Expr) -> ExprKind {
        let (type_names, class) = (self.type_names, self.conjunct().scope.class);
        let named = |ty| type_names.resolve(class, ty);
        match &written.kind {
            Syntax::Integer(value, ty) => ExprKind::Integer(*value, *ty),
            Syntax::Literal(literal) => ExprKind::Literal(literal.clone()),
            Syntax::Result => ExprKind::Result(self.run),
            Syntax::Turns => ExprKind::Turns,
            Syntax::Local(local) => ExprKind::Variable(self.variable(local)),
            Syntax::Name(name) => names::variable(self, written, None, name),
            Syntax::Field(object, name) => names::variable(self, written, Some(object), name),
            Syntax::Call { receiver, name, arguments } => {
                names::call(self, written, receiver.as_deref(), name, arguments)
            }
            Syntax::Builtin(builtin, operands) => heap::builtin(self, written, builtin, operands),
            Syntax::New(ty, lengths) if around_lengths(&ty.0, lengths.len()).is_some() => {
                ExprKind::NewArray(named(ty), self.all(lengths))
            }
            Syntax::New(ty, arguments) => {
                ExprKind::New(named(ty), names::arguments(self, written, None, arguments))
            }
            Syntax::ArrayOf(_, elements) => ExprKind::ArrayOf(self.all(elements)),
            Syntax::Index(..) | Syntax::Slice { .. }
                if let Some(part) = heap::part_of_sequence(self, written) =>
            {
                part
            }
            Syntax::Index(array, index) => ExprKind::Index(self.boxed(array), self.boxed(index)),
            Syntax::Slice { array, first, last } => ExprKind::Slice {
                array: self.boxed(array),
                first: first.as_deref().map(|end| self.boxed(end)),
                last: last.as_deref().map(|end| self.boxed(end)),
            },
            Syntax::Unary(op, operand) => ExprKind::Unary(*op, self.boxed(operand)),
            Syntax::Binary(op, left, right) => {
                ExprKind::Binary(*op, self.boxed(left), self.boxed(right))
            }
            Syntax::Conditional(test, then, otherwise) => {
                ExprKind::Conditional(self.boxed(test), self.boxed(then), self.boxed(otherwise))
            }
            Syntax::Cast(_, operand) => ExprKind::Cast(self.boxed(operand)),
            Syntax::InstanceOf(operand, ty) => ExprKind::InstanceOf(self.boxed(operand), named(ty)),
            Syntax::IsCase(selector, labels) => {
                ExprKind::IsCase(self.boxed(selector), labels.clone())
            }
            Syntax::Quantified(all) => ExprKind::Quantified(Arc::new(Quantified {
                quantifier: all.quantifier,
                variables: all.variables.iter().map(|local| self.variable(local)).collect(),
                range: all.range.as_ref().map(|range| self.expr(range)),
                body: self.expr(&all.body),
                wraps: self.wraps,
            })),
            Syntax::Let(local, value, body) => {
                ExprKind::Let(self.variable(local), self.boxed(value), self.boxed(body))
            }
            Syntax::Old(operand) => ExprKind::Old(self.boxed(operand)),
            Syntax::OldAt(operand, _) => {
                let outer = std::mem::replace(&mut self.is_at_label, true);
                let operand = self.boxed(operand);
                self.is_at_label = outer;
                ExprKind::Old(operand)
            }
            // A lambda is passed on as Java, which would read the operand in the first call.
            Syntax::Other(operand) if self.lambda_parameters.is_some() => ExprKind::Unsupported(
                Unchecked::JmlInsideLambda,
                vec![self.in_second_call(operand)],
            ),
            Syntax::Other(operand) => ExprKind::Group(self.in_second_call(operand).into()),
            Syntax::Arithmetic { wraps, operand } => {
                let outer = std::mem::replace(&mut self.wraps, *wraps);
                let operand = self.boxed(operand);
                self.wraps = outer;
                ExprKind::Group(operand)
            }
            Syntax::Lambda(parameters, body) => self.lambda(written, parameters, body),
            Syntax::MethodReference(object, _) => self.lambda(written, &[], object),
            Syntax::Fresh(objects) => ExprKind::Fresh(self.all(objects)),
            Syntax::Unmodified(locations) => ExprKind::Unmodified(self.all(locations)),
            Syntax::InvariantFor(object) => ExprKind::InvariantFor(self.boxed(object)),
            Syntax::AllFields(_) | Syntax::LocationSet { .. } => heap::locations(self, written),
            Syntax::Locations(_) | Syntax::Assignment(..) => {
                ExprKind::Unsupported(Unchecked::LocationsAsValue, self.all(written.children()))
            }
            Syntax::Unsupported(reason) => ExprKind::Unsupported(reason.clone(), Vec::new()),
        }
    }

    fn in_second_call(&mut self, written: &syntax::Expr) -> Expr {
        let outer = std::mem::replace(&mut self.run, Run::Second);
        let expr = self.expr(written);
        self.run = outer;
        expr
    }

    fn lambda(
        &mut self,
        written: &syntax::Expr,
        parameters: &[String],
        body: &syntax::Expr,
    ) -> ExprKind {
        let outer = self.lambda_parameters.clone();
        self.lambda_parameters.get_or_insert_default().extend_from_slice(parameters);
        let operands = vec![self.expr(body)];
        self.lambda_parameters = outer;
        match self.run {
            Run::First => ExprKind::Verbatim { java: plain_java(written), operands },
            // The text would name the variables of the first call.
            Run::Second => ExprKind::Unsupported(Feature::LambdaInSecondCall.into(), operands),
        }
    }
}
