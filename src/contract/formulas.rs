//! Turns preconditions into formulas. `lower` gives the same clauses their real meaning.

use super::Contracts;
use super::ast::{BinaryOp, Expr, ExprKind, Quantified, Quantifier};
use super::contract::Case;
use super::domain::{self, Domain, Level, Limit, Side};
use super::parser::string_content;
use super::part::{Part, Role};
use super::typing::Types;
use crate::formula::{
    self, Argument, Conjunct, Fold, Functions, Operator, Precondition, Relation, Term, Typed,
    constant_term,
};
use crate::java::{MethodId, Primitive, Program, Shape, Span, TypedExpression, VariableKind};
use std::collections::HashMap;

/// A variable's term is copied to each of its uses, so a chain of them could grow without bound.
const LARGEST_VARIABLE: usize = 256;

impl Contracts {
    /// None if nothing is known that could keep a call out.
    pub fn precondition(
        &self,
        program: &Program,
        types: &Types,
        functions: &mut Functions<'_>,
        id: MethodId,
    ) -> Option<Precondition> {
        let parameters = program.method(id).parameters.len();
        let mut translator = Translator::new(self, program, types, functions, parameters);
        for case in self.cases_of(program, id) {
            translator.add_case(case, Vec::new());
        }
        Some(translator.result).filter(|known| known.cases.iter().any(|case| !case.is_empty()))
    }

    /// What one of a method's two-run clauses asks of a pair, as if one call took the arguments of
    /// both.
    pub fn given(
        &self,
        program: &Program,
        types: &Types,
        functions: &mut Functions<'_>,
        (id, clause): (MethodId, usize),
    ) -> Option<Precondition> {
        let parameters = 2 * program.method(id).parameters.len();
        let mut translator = Translator::new(self, program, types, functions, parameters);
        let entry = self.two_runs_of(program, id)[clause].given.clone();
        translator.add_case(&Case { entry, ..Case::default() }, Vec::new());
        Some(translator.result).filter(|known| !known.cases[0].is_empty())
    }
}

struct Translator<'a, 'f, 'p> {
    contracts: &'a Contracts,
    program: &'a Program,
    types: &'a Types,
    functions: &'f mut Functions<'p>,
    /// JML's own, by the place of their declaration.
    variables: HashMap<Span, Term>,
    result: Precondition,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct At<'a> {
    part: &'a Part,
    wraps: bool,
    /// Whether all of it is read in the second call of a pair.
    is_mirrored: bool,
}

impl<'a, 'f, 'p> Translator<'a, 'f, 'p> {
    fn new(
        contracts: &'a Contracts,
        program: &'a Program,
        types: &'a Types,
        functions: &'f mut Functions<'p>,
        parameters: usize,
    ) -> Self {
        let result = Precondition { parameters, ..Precondition::default() };
        Self { contracts, program, types, functions, variables: HashMap::new(), result }
    }

    fn add_case(&mut self, case: &Case, mut conjuncts: Vec<Conjunct>) {
        for &id in &case.entry {
            let part = &self.contracts.parts[id];
            let wraps = self.contracts.wraps(self.program, part.scope.class, part.scope.method);
            let at = At { part, wraps, is_mirrored: false };
            let expr = part.expr.as_ref().filter(|_| part.problem.is_none());
            if let Role::Old(local) = &part.role {
                self.define(at, local.span, expr);
            } else if let Some(term) =
                expr.map(|expr| self.condition(at, expr)).filter(|term| !term.is_opaque())
            {
                conjuncts.push(Conjunct { site: self.contracts.first_site + id, term });
            }
        }
        for nested in &case.nested {
            self.add_case(nested, conjuncts.clone());
        }
        self.result.cases.extend(case.nested.is_empty().then_some(conjuncts));
    }

    fn condition(&mut self, at: At<'a>, expr: &Expr) -> Term {
        if !matches!(at.part.role, Role::SameInput) {
            return self.term(at, expr);
        }
        match [at, At { is_mirrored: true, ..at }].map(|at| self.value(at, expr)) {
            [first, second] if first.ty.is_some() => first.binary("==", second, at.wraps),
            _ => Term::Unknown,
        }
    }

    fn define(&mut self, at: At<'a>, variable: Span, value: Option<&Expr>) {
        let ty = self.typed(at, variable).and_then(|typed| typed.ty.primitive());
        let term = value.map_or(Term::Unknown, |value| self.value(at, value).widened(ty));
        let mut size = 0;
        let is_large = term.any(&mut |_| {
            size += 1;
            size > LARGEST_VARIABLE
        });
        self.variables.insert(variable, if is_large { Term::Unknown } else { term });
    }

    fn typed(&self, at: At<'a>, span: Span) -> Option<&'a TypedExpression> {
        self.types.get(at.part.scope.file, span)
    }

    fn value(&mut self, at: At<'a>, expr: &Expr) -> Typed {
        let ty = self.typed(at, expr.span).and_then(|typed| typed.ty.unboxed());
        Typed { term: self.term(at, expr), ty }
    }

    fn term(&mut self, at: At<'a>, expr: &Expr) -> Term {
        self.known_term(at, expr).unwrap_or(Term::Unknown)
    }

    fn known_term(&mut self, at: At<'a>, expr: &Expr) -> Option<Term> {
        let typed = self.typed(at, expr.span)?;
        let ty = typed.ty.primitive();
        let is_exact = || self.contracts.is_unbounded(expr, at.wraps);
        Some(match &expr.kind {
            _ if let Some(value) = typed.constant => Term::Integer(value.into()),
            ExprKind::Integer(value, _) => Term::Integer((*value).into()),
            ExprKind::Literal(text) => constant_term(text.trim_end_matches(['f', 'd']), ty?)?,
            ExprKind::Name(name) if typed.variable == Some(VariableKind::Parameter) => {
                let parameters = &at.part.scope.signature.parameters;
                let is_other = at.is_mirrored || at.part.is_in_other(expr.span);
                let first = if is_other { parameters.len() } else { 0 };
                Term::Parameter(first + parameters.iter().position(|(_, own)| own == name)?)
            }
            ExprKind::Field(array, _) if self.is_array(at, array) => self.term(at, array).length(),
            ExprKind::Local(local) => self.variables.get(&local.span)?.clone(),
            ExprKind::Old(operand) | ExprKind::Other(operand) => self.term(at, operand),
            ExprKind::Index(array, index) => self.term(at, array).element(self.term(at, index)),
            ExprKind::Call { receiver, name, arguments } => {
                self.call(at, typed, receiver.as_deref(), name, arguments)?
            }
            ExprKind::Unary(op, operand) => {
                let wraps = at.wraps && !is_exact();
                self.value(at, operand).unary(op.symbol(), wraps)
            }
            ExprKind::Binary(op, left, right)
                if (op.is_shift() || op.is_arithmetic()) && is_exact() =>
            {
                let (left, right) = (self.value(at, left), self.value(at, right));
                if op.is_shift() {
                    left.exact_shift(op.symbol(), &right.term)
                } else {
                    left.binary(op.symbol(), right, false)
                }
            }
            ExprKind::Binary(op, left, right) => self.binary(at, *op, left, right)?,
            ExprKind::Conditional(test, then, otherwise) => {
                let [then, otherwise] =
                    [then, otherwise].map(|each| self.value(at, each).widened(ty));
                ty.map(|_| self.term(at, test).choose(then, otherwise))?
            }
            ExprKind::Cast(target, operand) if target.is_bigint() => self.term(at, operand),
            ExprKind::Cast(_, operand) => self.term(at, operand).cast(ty?),
            ExprKind::Quantified(quantified) => self.quantified(at, quantified, ty?)?,
            ExprKind::Let(local, value, body) => {
                self.define(at, local.span, Some(value));
                self.term(at, body)
            }
            ExprKind::Arithmetic { wraps, operand } => {
                self.term(At { wraps: *wraps, ..at }, operand)
            }
            _ => return None,
        })
    }

    fn is_array(&self, at: At<'a>, expr: &Expr) -> bool {
        self.typed(at, expr.span).is_some_and(|typed| matches!(typed.ty.shape, Shape::Array { .. }))
    }

    fn binary(&mut self, at: At<'a>, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Term> {
        let is_reference = |expr: &Expr| Some(self.typed(at, expr.span)?.ty.is_reference());
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
            && is_reference(left)?
            && is_reference(right)?
        {
            let is_same =
                self.is_same(at, left, right).or_else(|| self.is_same(at, right, left))?;
            return Some(if op == BinaryOp::Equal { is_same } else { is_same.not() });
        }
        let (left, right) = (self.value(at, left), self.value(at, right));
        Some(match op {
            BinaryOp::Implies => Term::Any(vec![left.term.not(), right.term]),
            BinaryOp::FollowsFrom => Term::Any(vec![left.term, right.term.not()]),
            BinaryOp::Equivalent => left.binary("==", right, at.wraps),
            BinaryOp::Inequivalent => left.binary("!=", right, at.wraps),
            _ => left.binary(op.symbol(), right, at.wraps),
        })
    }

    /// Of all identities, only those with null and with an enum constant are known.
    fn is_same(&mut self, at: At<'a>, object: &Expr, constant: &Expr) -> Option<Term> {
        let (own, typed) = (self.typed(at, object.span)?, self.typed(at, constant.span)?);
        let object = self.term(at, object);
        let is_null = Term::IsNull(object.clone().into());
        match &typed.ty.shape {
            Shape::Null => Some(is_null),
            Shape::Enum { constants } if own.ty == typed.ty => {
                typed
                    .member
                    .as_ref()
                    .filter(|member| member.class.replace('$', ".") == typed.ty.text)?;
                let index =
                    constants.iter().position(|name| constant.member_name() == Some(name))?;
                let is_it = object.compare(Relation::Equal, Term::Integer(index as i128));
                typed.parameters.is_empty().then(|| Term::All(vec![is_null.not(), is_it]))
            }
            _ => None,
        }
    }

    fn call(
        &mut self,
        at: At<'a>,
        typed: &TypedExpression,
        receiver: Option<&Expr>,
        name: &str,
        arguments: &[Expr],
    ) -> Option<Term> {
        let member = typed.member.as_ref()?;
        if let Some((class, index)) = self.program.find_member(member, name, true) {
            let arguments = arguments.iter().map(|each| self.value(at, each)).collect();
            return Some(self.functions.call(MethodId { class, index }, arguments));
        }
        let argument = |expr: &Expr| match &expr.kind {
            ExprKind::Literal(text) if let Some(units) = string_content(text) => {
                Argument::Text(units)
            }
            _ => Argument::Value(self.value(at, expr)),
        };
        let all = receiver.filter(|_| !member.is_static).into_iter().chain(arguments);
        Some(Term::library_call(&member.class, name, all.map(argument).collect()))
    }

    fn quantified(&mut self, at: At<'a>, quantified: &Quantified, ty: Primitive) -> Option<Term> {
        let (types, file) = (self.types, at.part.scope.file);
        let plan = domain::plan(quantified, &|span| types.get(file, span)).ok()?;
        let levels = plan.levels.iter().map(|level| self.level(at, level));
        let levels = levels.collect::<Option<Vec<_>>>()?;
        let conditions = plan.conditions(&|span| types.get(file, span)).into_iter();
        let mut guard = conditions.map(|condition| self.term(at, condition)).collect();
        let Typed { term: mut body, ty: body_type } = self.value(at, plan.body);
        let range = body_type.and_then(Primitive::range);
        // An extreme starts from its value when empty, so the body must not pass that.
        let is_plain = !body.any(&mut |term| matches!(term, Term::Apply(..) | Term::Quantified(_)));
        let fold = match quantified.quantifier {
            Quantifier::Forall => Fold::All,
            Quantifier::Exists => Fold::Any,
            Quantifier::Count => {
                body = body.choose(Term::Integer(1), Term::Integer(0));
                Fold::With(Operator::Add, 0)
            }
            Quantifier::Sum if range.is_some() => Fold::With(Operator::Add, 0),
            Quantifier::Product if range.is_some() => Fold::With(Operator::Multiply, 1),
            Quantifier::Min if is_plain => Fold::With(Operator::Min, range?.1.into()),
            Quantifier::Max if is_plain => Fold::With(Operator::Max, range?.0.into()),
            _ => return None,
        };
        for (variable, first, last) in levels.into_iter().rev() {
            let guard = Term::All(std::mem::take(&mut guard));
            let level = formula::Quantified { fold, variable, first, last, guard, body };
            body = Term::Quantified(level.into());
        }
        Some(if at.wraps { body.cast(ty) } else { body })
    }

    /// Binds a variable, and gives it with its first and its last value.
    fn level(&mut self, at: At<'a>, level: &Level<'_>) -> Option<(usize, Term, Term)> {
        let Domain::Interval(lower, upper) = &level.domain else { return None };
        let (least, most) = self.typed(at, level.variable.span)?.ty.primitive()?.range()?;
        let mut end = |limit: &Option<Limit<'_>>, side, extreme: i64| {
            let extreme = Term::Integer(extreme.into());
            let Some(limit) = limit else { return Some(extreme) };
            Some(self.limit(at, limit, side)?.apply(tighter(side), extreme))
        };
        let (from, to) = (end(lower, Side::Lower, least)?, end(upper, Side::Upper, most)?);
        let variable = self.result.bound_variables;
        self.result.bound_variables += 1;
        self.variables.insert(level.variable.span, Term::Bound(variable));
        Some((variable, from, to))
    }

    fn limit(&mut self, at: At<'a>, limit: &Limit<'_>, side: Side) -> Option<Term> {
        let (limits, operator) = match limit {
            Limit::Value(expr) => {
                let Typed { term, ty } = self.value(at, expr);
                return ty?.range().map(|_| term);
            }
            Limit::Sum(offset, terms) => {
                return terms.iter().try_fold(
                    Term::Integer((*offset).into()),
                    |sum, (subtracted, term)| {
                        let operator = if *subtracted { Operator::Subtract } else { Operator::Add };
                        Some(
                            sum.apply(
                                operator,
                                self.limit(at, term, side.flipped_if(*subtracted))?,
                            ),
                        )
                    },
                );
            }
            Limit::Tightest(limits) => (limits, tighter(side)),
            Limit::Loosest(limits) => (limits, tighter(side.flipped_if(true))),
        };
        let terms = limits.iter().map(|limit| self.limit(at, limit, side));
        terms.reduce(|all, next| Some(all?.apply(operator, next?)))?
    }
}

fn tighter(side: Side) -> Operator {
    if side == Side::Lower { Operator::Max } else { Operator::Min }
}
