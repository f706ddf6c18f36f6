//! Works out which values a quantified variable must be tried with: for `0 <= i && i < n`, those
//! from 0 to `n - 1`. A domain may be too large, since the range is tested for each instance
//! anyway, but never too small.

use super::{Expr, ExprKind, Literal, Quantified, Quantifier, Variable};
use crate::java::{BinaryOp, Generic, Primitive, Shape, UnaryOp};

/// In `i < j && j < n`, the bound of `i` is found by way of `j`. Each such step may branch, so the
/// search gives up after this many.
const LONGEST_DETOUR: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    pub fn flipped_if(self, flip: bool) -> Self {
        match (self, flip) {
            (Self::Lower, false) | (Self::Upper, true) => Self::Lower,
            _ => Self::Upper,
        }
    }
}

/// The first or the last value of an interval.
pub enum Limit<'e> {
    Value(&'e Expr),
    /// An offset plus terms, each subtracted if its flag is set.
    Sum(i64, Vec<(bool, Limit<'e>)>),
    /// All of these hold.
    Tightest(Vec<Limit<'e>>),
    /// One of these holds.
    Loosest(Vec<Limit<'e>>),
}

pub enum Domain<'e> {
    /// A limit is only missing for `byte`, `short` and `char`, whose values can all be tried.
    Interval(Option<Limit<'e>>, Option<Limit<'e>>),
    /// The values in `x == a || x == b`.
    Points(Vec<&'e Expr>),
    /// The collection in `collection.contains(x)`, `reached.has(x)` or `\contains(sequence, x)`.
    Members(&'e Expr),
    Booleans,
    EnumConstants,
    /// Only some values, with the limits that an integer has. Only [`sampling_plan`] gives this.
    Samples(Option<Limit<'e>>, Option<Limit<'e>>),
}

/// One loop of a quantifier.
pub struct Level<'e> {
    pub variable: &'e Variable,
    pub domain: Domain<'e>,
    /// The conditions that only need the variables of outer loops.
    pub outer_guards: Vec<&'e Expr>,
}

/// A quantifier as nested loops around a body.
pub struct Plan<'e> {
    pub levels: Vec<Level<'e>>,
    pub ranges: Vec<&'e Expr>,
    pub body: &'e Expr,
}

impl<'e> Plan<'e> {
    pub fn is_sampled(&self) -> bool {
        self.levels.iter().any(|level| matches!(level.domain, Domain::Samples(..)))
    }

    /// The conjuncts of the ranges that an instance must still pass. A conjunct such as `0 <= i`
    /// need not be tested if it alone gives an end of its loop.
    pub fn conditions(&self) -> Vec<&'e Expr> {
        let conjuncts = self.ranges.iter().flat_map(|range| range.conjuncts());
        let is_an_end = |guard| self.levels.iter().any(|level| level.ends_by(guard));
        conjuncts.filter(|guard| !is_an_end(guard)).collect()
    }
}

impl Level<'_> {
    fn ends_by(&self, guard: &Expr) -> bool {
        let (Domain::Interval(lower, upper), ExprKind::Binary(op, left, right)) =
            (&self.domain, &guard.kind)
        else {
            return false;
        };
        // An end beyond the range of a long is moved to its edge, and so lets one value in.
        if self.variable.ty.java().primitive() == Some(Primitive::Long) {
            return false;
        }
        let (small, large) = match op {
            BinaryOp::Less | BinaryOp::AtMost => (left, right),
            BinaryOp::Greater | BinaryOp::AtLeast => (right, left),
            _ => return false,
        };
        let is_end = |own: &Expr, other: &Expr, limit: &Option<Limit<'_>>| {
            let Some(Limit::Tightest(limits)) = limit else { return false };
            let [Limit::Sum(_, terms)] = &limits[..] else { return false };
            let is_integer = other.java_type().unboxed().and_then(Primitive::range);
            own.as_variable() == Some(self.variable)
                && is_integer.is_some()
                && matches!(terms[..], [(false, Limit::Value(value))] if value.id == other.id)
        };
        is_end(small, large, upper) || is_end(large, small, lower)
    }
}

/// The error is a variable that has no finite domain.
pub fn plan(quantified: &Quantified) -> Result<Plan<'_>, &Variable> {
    let mut variables: Vec<&Variable> = quantified.variables.iter().map(|it| &**it).collect();
    let mut ranges: Vec<_> = quantified.range.iter().collect();
    let mut body = &quantified.body;
    loop {
        let guards = guards(quantified.quantifier, &ranges, body);
        let unbounded = match order(variables.clone(), &guards, Finder::domain) {
            Ok(levels) => return Ok(Plan { levels, ranges, body }),
            Err(unbounded) => unbounded,
        };
        // The bounds of `i` in `\forall int i; \forall int j; ...` may stand in the inner range.
        match &body.kind {
            ExprKind::Quantified(inner)
                if inner.quantifier == quantified.quantifier && inner.quantifier.is_logical() =>
            {
                variables.extend(inner.variables.iter().map(|it| &**it));
                ranges.extend(&inner.range);
                body = &inner.body;
            }
            _ => return Err(unbounded),
        }
    }
}

/// For a `\forall` or an `\exists` that [`plan`] refuses.
pub fn sampling_plan(quantified: &Quantified) -> Option<Plan<'_>> {
    let variables = quantified.variables.iter().map(|it| &**it).collect();
    let (ranges, body): (Vec<_>, _) = (quantified.range.iter().collect(), &quantified.body);
    let levels =
        order(variables, &guards(quantified.quantifier, &ranges, body), Finder::samples).ok()?;
    quantified.quantifier.is_logical().then_some(Plan { levels, ranges, body })
}

/// The conjuncts of a condition, whether `&&` or `&` joins them.
fn demands(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Binary(BinaryOp::And | BinaryOp::BitAnd, left, right) => {
            [demands(left), demands(right)].concat()
        }
        ExprKind::Binary(BinaryOp::Equal, left, right)
            if matches!(right.kind, ExprKind::Literal(Literal::Boolean(true))) =>
        {
            demands(left)
        }
        _ => vec![condition],
    }
}

/// The conditions without which an instance makes no difference.
fn guards<'e>(quantifier: Quantifier, ranges: &[&'e Expr], mut body: &'e Expr) -> Vec<&'e Expr> {
    let mut guards: Vec<_> = ranges.iter().flat_map(|range| demands(range)).collect();
    match quantifier {
        Quantifier::Exists | Quantifier::Count => guards.extend(demands(body)),
        Quantifier::Forall => {
            while let ExprKind::Binary(BinaryOp::Implies, premise, conclusion)
            | ExprKind::Binary(BinaryOp::FollowsFrom, conclusion, premise) = &body.kind
            {
                guards.extend(demands(premise));
                body = conclusion;
            }
            for alternative in body.operands_of(BinaryOp::Or) {
                if let ExprKind::Unary(UnaryOp::Not, premise) = &alternative.kind {
                    guards.extend(demands(premise));
                }
            }
        }
        Quantifier::Union => {
            guards.extend(condition_of_locations(body).into_iter().flat_map(demands));
        }
        Quantifier::Sum
        | Quantifier::Product
        | Quantifier::Min
        | Quantifier::Max
        | Quantifier::Sequence => {}
    }
    guards
}

/// The `c` of `c ? locations : \empty`.
fn condition_of_locations(set: &Expr) -> Option<&Expr> {
    match (&set.kind, &set.children()[..]) {
        (ExprKind::Locations(_), [only]) => condition_of_locations(only),
        (ExprKind::Conditional(..), [test, _, otherwise]) => {
            matches!(&otherwise.kind, ExprKind::Locations(all) if all.is_empty()).then_some(test)
        }
        _ => None,
    }
}

/// Orders the loops so that each domain needs only the variables of the loops around it.
/// `otherwise` is asked for a domain once no variable has a finite one.
fn order<'e>(
    unbound: Vec<&'e Variable>,
    guards: &[&'e Expr],
    otherwise: fn(&Finder<'e>, &Variable, &[&'e Expr]) -> Option<Domain<'e>>,
) -> Result<Vec<Level<'e>>, &'e Variable> {
    let mut finder = Finder { unbound };
    let mut levels = Vec::new();
    while let Some(&first) = finder.unbound.first() {
        let mut candidates = finder.unbound.iter().enumerate();
        let found = candidates
            .find_map(|(index, variable)| Some((index, finder.domain(variable, guards)?)));
        let (index, domain) =
            found.or_else(|| Some((0, otherwise(&finder, first, guards)?))).ok_or(first)?;
        let outer_guards = guards.iter().copied().filter(|guard| finder.is_known(guard)).collect();
        levels.push(Level { variable: finder.unbound.remove(index), domain, outer_guards });
    }
    Ok(levels)
}

struct Finder<'e> {
    /// The variables that have no loop yet.
    unbound: Vec<&'e Variable>,
}

impl<'e> Finder<'e> {
    /// Whether an expression can be evaluated before the loops that are still to come.
    fn is_known(&self, expr: &Expr) -> bool {
        expr.free_variables().all(|local| !self.unbound.contains(&local))
    }

    fn domain(&self, variable: &Variable, guards: &[&'e Expr]) -> Option<Domain<'e>> {
        let ty = variable.ty.java();
        let listed = || {
            let points = guards.iter().find_map(|guard| self.points(variable, guard));
            let members = || guards.iter().find_map(|guard| self.members(variable, guard));
            points.map(Domain::Points).or_else(|| members().map(Domain::Members))
        };
        match ty.shape {
            Shape::Enum { .. } => Some(Domain::EnumConstants),
            Shape::Primitive { primitive: Primitive::Boolean } => Some(Domain::Booleans),
            Shape::Primitive { primitive } if primitive.is_floating() => None,
            Shape::Primitive { primitive } => listed().or_else(|| {
                let limit = |side| self.limit(&[variable], side, guards);
                let (lower, upper) = (limit(Side::Lower), limit(Side::Upper));
                let is_finite = primitive.bytes() <= 2 || (lower.is_some() && upper.is_some());
                is_finite.then_some(Domain::Interval(lower, upper))
            }),
            _ => listed(),
        }
    }

    /// At run time, nothing tells which objects belong to a type variable.
    fn samples(&self, variable: &Variable, guards: &[&'e Expr]) -> Option<Domain<'e>> {
        let ty = variable.ty.java();
        let is_integer = ty.primitive().and_then(Primitive::range).is_some();
        let limit = |side| self.limit(&[variable], side, guards).filter(|_| is_integer);
        let is_known = !matches!(ty.innermost_element().generic, Generic::Variable { .. })
            && !variable.ty.is_spec_value();
        is_known.then(|| Domain::Samples(limit(Side::Lower), limit(Side::Upper)))
    }

    fn points(&self, variable: &Variable, guard: &'e Expr) -> Option<Vec<&'e Expr>> {
        let point = |equation: &'e Expr| {
            let ExprKind::Binary(BinaryOp::Equal, left, right) = &equation.kind else {
                return None;
            };
            let (_, value) = [(left, right), (right, left)]
                .into_iter()
                .find(|(name, _)| name.as_variable() == Some(variable))?;
            let is_floating = value.java_type().unboxed().is_some_and(Primitive::is_floating);
            (self.is_known(value) && !is_floating).then_some(&**value)
        };
        guard.operands_of(BinaryOp::Or).into_iter().map(point).collect()
    }

    fn members(&self, variable: &Variable, guard: &'e Expr) -> Option<&'e Expr> {
        let [collection, member] = guard.children()[..] else { return None };
        // A sequence does not hold a number as the object that a loop could cast.
        let is_of_objects = collection.ty.is_spec_value() && variable.ty.java().is_reference();
        let is_test = match &guard.kind {
            ExprKind::Call(call) if collection.ty.is_typed_collection() => {
                ["contains", "has"].contains(&&*call.member.name)
            }
            ExprKind::Call(call) if call.member.name == "has" => is_of_objects,
            ExprKind::Call(call) => {
                call.member.name == "contains" && call.is_on_collection && call.arguments.len() == 1
            }
            ExprKind::Builtin(builtin, _) => builtin.method == "contains" && is_of_objects,
            _ => false,
        };
        (is_test && member.as_variable() == Some(variable) && self.is_known(collection))
            .then_some(collection)
    }

    /// A limit for the last variable of a path. The limits of the earlier ones depend on this one.
    fn limit(&self, path: &[&Variable], side: Side, guards: &[&'e Expr]) -> Option<Limit<'e>> {
        let from_guard = |guard: &&'e Expr| match &guard.kind {
            ExprKind::Binary(BinaryOp::Or, ..) => {
                let alternatives = guard.operands_of(BinaryOp::Or).into_iter();
                let limits =
                    alternatives.map(|alternative| self.limit(path, side, &demands(alternative)));
                limits.collect::<Option<_>>().map(Limit::Loosest)
            }
            ExprKind::Binary(op, left, right) => {
                let solve = |small, large, gap| self.solve(path, side, guards, (small, large, gap));
                match op {
                    BinaryOp::Less => solve(left, right, 1),
                    BinaryOp::AtMost => solve(left, right, 0),
                    BinaryOp::Greater => solve(right, left, 1),
                    BinaryOp::AtLeast => solve(right, left, 0),
                    BinaryOp::Equal => solve(left, right, 0).or_else(|| solve(right, left, 0)),
                    _ => None,
                }
            }
            _ => None,
        };
        let limits: Vec<_> = guards.iter().filter_map(from_guard).collect();
        (!limits.is_empty()).then_some(Limit::Tightest(limits))
    }

    /// Solves `small + gap <= large` for the last variable of a path.
    fn solve(
        &self,
        path: &[&Variable],
        side: Side,
        guards: &[&'e Expr],
        (small, large, gap): (&'e Expr, &'e Expr, i64),
    ) -> Option<Limit<'e>> {
        let variable = *path.last()?;
        // The terms of `large - small`, whose sum is at least the gap.
        let mut terms = Vec::new();
        self.split(large, false, &mut terms);
        self.split(small, true, &mut terms);
        let is_upper = side == Side::Upper;
        let own = terms.iter().position(|&(subtracted, term)| {
            subtracted == is_upper && growth(term, variable, side).is_some()
        })?;
        let is_multiple = growth(terms.remove(own).1, variable, side)?;
        let bound = |(subtracted, term): (bool, &'e Expr)| {
            let subtracted = subtracted == is_upper;
            if self.is_known(term) {
                return Some((subtracted, Limit::Value(term)));
            }
            let other = term
                .as_variable()
                .filter(|other| !path.contains(other) && path.len() < LONGEST_DETOUR)?;
            let limit =
                self.limit(&[path, &[other]].concat(), side.flipped_if(subtracted), guards)?;
            Some((subtracted, limit))
        };
        let terms = terms.into_iter().map(bound).collect::<Option<_>>()?;
        let sum = Limit::Sum(if is_upper { -gap } else { gap }, terms);
        // A multiple lies farther from zero than the variable does.
        Some(if is_multiple { Limit::Loosest(vec![sum, Limit::Sum(0, Vec::new())]) } else { sum })
    }

    fn split(&self, expr: &'e Expr, subtracted: bool, terms: &mut Vec<(bool, &'e Expr)>) {
        match &expr.kind {
            _ if self.is_known(expr) => terms.push((subtracted, expr)),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
                self.split(left, subtracted, terms);
                self.split(right, subtracted ^ (*op == BinaryOp::Subtract), terms);
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => self.split(operand, !subtracted, terms),
            _ => terms.push((subtracted, expr)),
        }
    }
}

/// Whether a term is a multiple of a variable (true) or the variable itself (false). A square
/// counts as a multiple, but only bounds the variable from above.
fn growth(term: &Expr, variable: &Variable, side: Side) -> Option<bool> {
    let is_variable = |expr: &Expr| expr.as_variable() == Some(variable);
    let is_factor = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Integer(1.., _)) || (is_variable(expr) && side == Side::Upper)
    };
    match &term.kind {
        ExprKind::Binary(BinaryOp::Multiply, left, right) => {
            ((is_variable(left) && is_factor(right)) || (is_factor(left) && is_variable(right)))
                .then_some(true)
        }
        _ => is_variable(term).then_some(false),
    }
}
