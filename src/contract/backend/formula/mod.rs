//! The formula back end: preconditions as terms over the arguments, for repair and for the solver.
//! What depends on a field, or on a method that is not simple, becomes [`Term::Unknown`].

use crate::contract::model::domain::{self, Domain, Level, Limit, Side};
use crate::contract::model::{
    Body, Call, ConjunctId, Contracts, Expr, ExprKind, Literal, Quantified, Quantifier, Run,
    SpecCase, Target, Variable, VariableId,
};
use crate::formula::{
    self, Argument, Conjunct, Fold, Functions, Operator, Overflow, Precondition, Relation, Term,
    Typed, constant_term,
};
use crate::java::{BinaryOp, MethodId, Primitive, Program, Shape};
use std::collections::HashMap;

/// A variable's term is copied to each of its uses, so a chain of variables could grow without
/// bound. One with more nodes than this is unknown.
const LARGEST_VARIABLE: usize = 256;

/// None if nothing is known that could keep a call out.
pub fn precondition(
    contracts: &Contracts,
    program: &Program,
    functions: &mut Functions<'_>,
    id: MethodId,
) -> Option<Precondition> {
    let mut translator = Translator::new(contracts, functions, program.method(id).parameters.len());
    let specs = contracts.inherited_specs(program, id);
    let annotated: Vec<_> = specs.flat_map(|(_, it)| it.annotated.preconditions.clone()).collect();
    let common = translator.conjuncts(&annotated);
    for case in contracts.cases_of(program, id) {
        translator.add_case(case, common.clone());
    }
    if translator.result.cases.is_empty() {
        translator.result.cases.push(common);
    }
    Some(translator.result).filter(|known| known.cases.iter().any(|case| !case.is_empty()))
}

/// What one of a method's two-run clauses asks of a pair, as if one call took the arguments of both.
pub fn given(
    contracts: &Contracts,
    program: &Program,
    functions: &mut Functions<'_>,
    id: MethodId,
    clause: usize,
) -> Option<Precondition> {
    let mut translator = Translator::new(contracts, functions, program.method(id).parameters.len());
    let conjuncts = translator.conjuncts(&contracts.two_runs_of(program, id)[clause].given);
    translator.result.parameters *= 2;
    (!conjuncts.is_empty()).then(|| Precondition { cases: vec![conjuncts], ..translator.result })
}

struct Translator<'a, 'p> {
    contracts: &'a Contracts,
    functions: &'a mut Functions<'p>,
    variables: HashMap<VariableId, Term>,
    result: Precondition,
}

impl<'a, 'p> Translator<'a, 'p> {
    fn new(contracts: &'a Contracts, functions: &'a mut Functions<'p>, parameters: usize) -> Self {
        let result = Precondition { parameters, ..Precondition::default() };
        Self { contracts, functions, variables: HashMap::new(), result }
    }

    /// Each innermost case becomes one case of the formula, with the conjuncts of those around it.
    fn add_case(&mut self, case: &SpecCase, mut conjuncts: Vec<Conjunct>) {
        conjuncts.extend(self.conjuncts(&case.entry));
        for nested in &case.nested {
            self.add_case(nested, conjuncts.clone());
        }
        self.result.cases.extend(case.nested.is_empty().then_some(conjuncts));
    }

    /// Leaves out the conjuncts of which nothing is known.
    fn conjuncts(&mut self, ids: &[ConjunctId]) -> Vec<Conjunct> {
        let (contracts, mut known) = (self.contracts, Vec::new());
        for &id in ids.iter().filter(|&&id| contracts.is_checked(id)) {
            let term = match &contracts.conjuncts[id].body {
                Body::Value(condition) => self.term(condition),
                Body::Alike(both) => self.value(&both[0]).binary(
                    BinaryOp::Equal,
                    self.value(&both[1]),
                    Overflow::Exact,
                ),
                Body::Declaration(variable, value) => {
                    self.define(variable, value);
                    continue;
                }
                Body::Pending
                | Body::Unparsed
                | Body::Implied
                | Body::Everything
                | Body::Unreachable
                | Body::Assignment { .. }
                | Body::Frame(_)
                | Body::Java(_) => continue,
            };
            known.extend((!term.is_opaque()).then_some(Conjunct { id, term }));
        }
        known
    }

    fn define(&mut self, variable: &Variable, value: &Expr) {
        let (term, mut size) = (self.value(value).widened(variable.ty.java().primitive()), 0);
        let is_large = term.any(&mut |_| {
            size += 1;
            size > LARGEST_VARIABLE
        });
        self.variables.insert(variable.id, if is_large { Term::Unknown } else { term });
    }

    fn value(&mut self, expr: &Expr) -> Typed {
        Typed { term: self.term(expr), ty: expr.java_type().unboxed() }
    }

    fn term(&mut self, expr: &Expr) -> Term {
        self.known_term(expr).unwrap_or(Term::Unknown)
    }

    fn known_term(&mut self, expr: &Expr) -> Option<Term> {
        let ty = expr.java_type().primitive();
        let overflow = if expr.ty.is_unbounded() { Overflow::Exact } else { Overflow::Wraps };
        Some(match &expr.kind {
            _ if expr.ty.is_real() => return None,
            ExprKind::Integer(value, _) => Term::Integer((*value).into()),
            ExprKind::Literal(Literal::Boolean(value)) => Term::Boolean(*value),
            ExprKind::Literal(Literal::Floating(text)) => {
                constant_term(text.trim_end_matches(['f', 'd']), ty?)?
            }
            ExprKind::Parameter { index, run: Run::First, .. } => Term::Parameter((*index)?),
            ExprKind::Parameter { index, run: Run::Second, .. } => {
                Term::Parameter(self.result.parameters + (*index)?)
            }
            ExprKind::Local { constant, .. } => Term::Integer((*constant)?.into()),
            ExprKind::Field(field) => Term::Integer(field.constant?.into()),
            ExprKind::Variable(variable) => self.variables.get(&variable.id)?.clone(),
            ExprKind::Length(array) => self.term(array).length(),
            ExprKind::Index(array, index) => self.term(array).element(self.term(index)),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Unary(op, operand) => self.value(operand).unary(*op, overflow),
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right)
                if left.java_type().is_reference() && right.java_type().is_reference() =>
            {
                let is_same = self.is_same(left, right).or_else(|| self.is_same(right, left))?;
                if *op == BinaryOp::Equal { is_same } else { is_same.not() }
            }
            ExprKind::Binary(op, left, right) => {
                self.value(left).binary(*op, self.value(right), overflow)
            }
            ExprKind::Conditional(test, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|each| self.value(each).widened(ty));
                ty.map(|_| self.term(test).choose(then, otherwise))?
            }
            ExprKind::Cast(operand) if expr.ty.is_unbounded() => self.term(operand),
            ExprKind::Cast(operand) => self.term(operand).cast(ty?),
            ExprKind::Quantified(quantified) => self.quantified(quantified, ty?)?,
            ExprKind::Let(variable, value, body) => {
                self.define(variable, value);
                self.term(body)
            }
            // At entry, the old state is the present one.
            ExprKind::Old(operand) | ExprKind::Group(operand) => self.term(operand),
            // A formula knows nothing of objects, and nothing of what a call does.
            ExprKind::Literal(Literal::Null | Literal::String(_) | Literal::Class(_))
            | ExprKind::This(_)
            | ExprKind::OtherSelf(_)
            | ExprKind::Result(_)
            | ExprKind::Slice { .. }
            | ExprKind::Builtin(..)
            | ExprKind::New(..)
            | ExprKind::NewArray(..)
            | ExprKind::ArrayOf(_)
            | ExprKind::InstanceOf(..)
            | ExprKind::IsCase(..)
            | ExprKind::Verbatim { .. }
            | ExprKind::Locations(_)
            | ExprKind::Fresh(_)
            | ExprKind::Unmodified(_)
            | ExprKind::InvariantFor(_)
            | ExprKind::Valid(_)
            | ExprKind::Turns
            | ExprKind::Unsupported(..) => return None,
        })
    }

    /// Of all identities, only those with null and with an enum constant are known.
    fn is_same(&mut self, object: &Expr, constant: &Expr) -> Option<Term> {
        let (term, ty) = (self.term(object), constant.java_type());
        let is_null = Term::IsNull(term.clone().into());
        match (&ty.shape, &constant.kind) {
            (Shape::Null, _) => Some(is_null),
            (Shape::Enum { constants }, ExprKind::Field(field))
                if object.java_type() == ty && field.member.class.replace('$', ".") == ty.text =>
            {
                let index = constants.iter().position(|name| *name == field.member.name)?;
                Some(Term::All(vec![
                    is_null.not(),
                    term.compare(Relation::Equal, Term::Integer(index as i128)),
                ]))
            }
            _ => None,
        }
    }

    fn call(&mut self, call: &Call) -> Term {
        let (member, arguments) = (&call.member, call.arguments.iter().map(|it| &it.value));
        if let Target::Method(id) = member.target {
            let arguments = arguments.map(|each| self.value(each)).collect();
            return self.functions.call(id, arguments);
        }
        let argument = |expr: &Expr| match &expr.kind {
            ExprKind::Literal(Literal::String(units)) => Argument::Text(units.clone()),
            _ => Argument::Value(self.value(expr)),
        };
        let all = call.receiver.object().filter(|_| !member.is_static).into_iter().chain(arguments);
        Term::library_call(&member.class, &member.name, all.map(argument).collect())
    }

    fn quantified(&mut self, quantified: &Quantified, ty: Primitive) -> Option<Term> {
        let plan = domain::plan(quantified).ok()?;
        let levels =
            plan.levels.iter().map(|level| self.level(level)).collect::<Option<Vec<_>>>()?;
        let mut guard =
            plan.conditions().into_iter().map(|condition| self.term(condition)).collect();
        let Typed { term: mut body, ty: body_type } = self.value(plan.body);
        let range = body_type.and_then(Primitive::range);
        // `\min` starts from the greatest value of the type, which exact arithmetic could exceed.
        let stays_in_range =
            !body.any(&mut |term| matches!(term, Term::Apply(..) | Term::Quantified(_)));
        let fold = match quantified.quantifier {
            Quantifier::Forall => Fold::All,
            Quantifier::Exists => Fold::Any,
            Quantifier::Union | Quantifier::Sequence => return None,
            Quantifier::Count => {
                body = body.choose(Term::Integer(1), Term::Integer(0));
                Fold::With(Operator::Add, 0)
            }
            Quantifier::Sum => range.map(|_| Fold::With(Operator::Add, 0))?,
            Quantifier::Product => range.map(|_| Fold::With(Operator::Multiply, 1))?,
            Quantifier::Min => {
                Fold::With(Operator::Min, range.filter(|_| stays_in_range)?.1.into())
            }
            Quantifier::Max => {
                Fold::With(Operator::Max, range.filter(|_| stays_in_range)?.0.into())
            }
        };
        for (variable, first, last) in levels.into_iter().rev() {
            // The innermost loop tests all the conditions.
            let guard = Term::All(std::mem::take(&mut guard));
            body = Term::Quantified(
                formula::Quantified { fold, variable, first, last, guard, body }.into(),
            );
        }
        Some(if quantified.wraps { body.cast(ty) } else { body })
    }

    /// Binds a variable, and gives its number with its first and its last value.
    fn level(&mut self, level: &Level<'_>) -> Option<(usize, Term, Term)> {
        let Domain::Interval(lower, upper) = &level.domain else { return None };
        let (least, most) = level.variable.ty.java().primitive()?.range()?;
        let mut end = |limit: &Option<Limit<'_>>, side, extreme: i64| {
            let extreme = Term::Integer(extreme.into());
            let Some(limit) = limit else { return Some(extreme) };
            Some(self.limit(limit, side)?.apply(tighter(side), extreme))
        };
        let (from, to) = (end(lower, Side::Lower, least)?, end(upper, Side::Upper, most)?);
        let variable = self.result.bound_variables;
        self.result.bound_variables += 1;
        self.variables.insert(level.variable.id, Term::Bound(variable));
        Some((variable, from, to))
    }

    fn limit(&mut self, limit: &Limit<'_>, side: Side) -> Option<Term> {
        let (limits, operator) = match limit {
            Limit::Value(expr) => {
                let Typed { term, ty } = self.value(expr);
                return ty?.range().map(|_| term);
            }
            Limit::Sum(offset, terms) => {
                let add = |sum: Term, (is_subtracted, term): &(bool, Limit<'_>)| {
                    let operator = if *is_subtracted { Operator::Subtract } else { Operator::Add };
                    Some(sum.apply(operator, self.limit(term, side.flipped_if(*is_subtracted))?))
                };
                return terms.iter().try_fold(Term::Integer((*offset).into()), add);
            }
            Limit::Tightest(limits) => (limits, tighter(side)),
            Limit::Loosest(limits) => (limits, tighter(side.flipped_if(true))),
        };
        let terms = limits.iter().map(|limit| self.limit(limit, side));
        terms.reduce(|all, next| Some(all?.apply(operator, next?)))?
    }
}

fn tighter(side: Side) -> Operator {
    if side == Side::Lower { Operator::Max } else { Operator::Min }
}

#[cfg(test)]
mod tests;
