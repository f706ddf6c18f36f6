//! Parts: the pieces of JML that are compiled, blamed and reported one by one.

use super::ast::{BinaryOp, Expr, ExprKind, Local, Problem, TypeName};
use super::clauses::JavaBlock;
use super::header::{Header, Moment, Signature};
use crate::java::{FileId, MethodId, Span};
use std::sync::Arc;

/// An index into all parts of a program. The worker calls it a site.
pub type PartId = usize;

/// One method calls all parts of a clause, and the JVM limits its size. A longer conjunction has
/// several conjuncts in each part.
const MOST_PARTS: usize = 320;

/// One top-level conjunct of a clause, or something else that can hold or fail on its own.
pub struct Part {
    pub scope: Scope,
    pub role: Role,
    /// The clause or the declaration that it comes from.
    pub clause: Span,
    pub expr: Option<Expr>,
    /// Set once it turns out that it cannot be checked.
    pub problem: Option<Problem>,
}

/// Where a part is written, and what it speaks of.
#[derive(Clone)]
pub struct Scope {
    /// That of the class, or a separate file of specifications.
    pub file: FileId,
    pub class: usize,
    pub method: Option<MethodId>,
    pub signature: Arc<Signature>,
}

#[derive(Clone, Debug)]
pub enum Role {
    Requires,
    Old(Arc<Local>),
    Ensures,
    /// The predicate of a `signals` clause.
    Signals(Option<Arc<Local>>),
    /// Whether the exception has one of these types.
    Thrown(Vec<TypeName>),
    /// A conjunct of `\given`.
    Given,
    /// A conjunct of `relates`.
    Relates,
    /// An operand of `\by`, which must be alike before two calls.
    SameInput,
    /// An operand of `determines`, which must be alike after them.
    SameOutput,
    /// An `exceptional_behavior` case, which fails by returning.
    MustThrow,
    /// Has no expression if everything is.
    Assignable,
    Pure,
    /// The level of each of these is 0 for the value itself, 1 for its elements, and so on.
    NonNullParameter {
        index: usize,
        level: usize,
    },
    NonNullResult {
        level: usize,
    },
    NonNullField {
        index: usize,
        level: usize,
    },
    /// The clause is the variable's name.
    NonNullLocal,
    Invariant,
    Constraint,
    Initially,
    /// Gives the value of a model field or method.
    Definition,
    /// The block of a model method.
    JavaBody(JavaBlock),
    /// Of a ghost or model member, or an import. Nothing is evaluated.
    Declaration,
    /// Has no expression if it is `unreachable`.
    Assert,
    Assume,
    /// With the names of the ghost variables that it may change.
    Set(Vec<String>),
    LoopInvariant,
    Variant,
    LoopFrame,
    /// A clause that is not understood, and says nothing about inputs or exceptions.
    Other,
}

impl Role {
    pub fn is_precondition(&self) -> bool {
        matches!(self, Self::Requires | Self::Old(_) | Self::NonNullParameter { .. })
    }

    /// Whether it belongs to a clause about two calls.
    pub fn is_two_run(&self) -> bool {
        self.selects_pairs() || matches!(self, Self::Relates | Self::SameOutput)
    }

    /// Whether it decides which pairs of calls are compared.
    pub fn selects_pairs(&self) -> bool {
        matches!(self, Self::Given | Self::SameInput)
    }

    /// Whether it is one of JML's defaults, and stands nowhere in the source.
    pub fn is_implicit(&self) -> bool {
        matches!(
            self,
            Self::NonNullParameter { .. }
                | Self::NonNullResult { .. }
                | Self::NonNullField { .. }
                | Self::NonNullLocal
        )
    }

    pub fn moment(&self) -> Moment {
        match self {
            Self::Requires
            | Self::Old(_)
            | Self::NonNullParameter { .. }
            | Self::Assignable
            | Self::Given
            | Self::SameInput => Moment::Entry,
            Self::Signals(_) | Self::Thrown(_) => Moment::Throw,
            Self::Ensures
            | Self::MustThrow
            | Self::NonNullResult { .. }
            | Self::Relates
            | Self::SameOutput => Moment::Return,
            _ => Moment::Midway,
        }
    }
}

impl Part {
    pub fn header(&self) -> Header<'_> {
        self.scope.signature.at(self.role.moment())
    }

    /// Whether it stands in a method's body.
    pub fn is_in_code(&self) -> bool {
        self.scope.method.is_some()
            && self.role.moment() == Moment::Midway
            && !matches!(self.role, Role::Pure | Role::Other)
    }

    /// Whether it is evaluated after the entry of a call, and can look back on that.
    pub fn has_past(&self) -> bool {
        self.is_in_code()
            || matches!(self.role, Role::Ensures | Role::Signals(_) | Role::Constraint)
            || matches!(self.role, Role::Relates | Role::SameOutput)
    }

    /// Whether a place lies inside an `\other`.
    pub fn is_in_other(&self, place: Span) -> bool {
        self.role.is_two_run()
            && self.descendants().any(|expr| {
                matches!(&expr.kind, ExprKind::Other(operand) if operand.span.contains(place.start) && place.end <= operand.span.end)
            })
    }

    /// Gives it a problem, unless it has one.
    pub fn refuse(&mut self, reason: &str) {
        self.problem.get_or_insert_with(|| Problem::unsupported(self.clause.start, reason));
    }

    /// The local ghost variable that it changes, or changes something through.
    pub fn ghost_variable(&self) -> Option<&Arc<Local>> {
        let changed = match &self.expr.as_ref()?.kind {
            ExprKind::Assignment(target, _) => target,
            _ => self.expr.as_ref()?,
        };
        changed.path().last()?.as_local().filter(|_| matches!(self.role, Role::Set(_)))
    }

    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        self.expr.iter().flat_map(Expr::descendants)
    }
}

/// Adds the parts of one scope.
pub struct PartMaker<'a> {
    pub scope: Scope,
    pub parts: &'a mut Vec<Part>,
}

impl PartMaker<'_> {
    pub fn part(&mut self, role: Role, clause: Span, expr: Option<Expr>) -> PartId {
        self.parts.push(Part { scope: self.scope.clone(), role, clause, expr, problem: None });
        self.parts.len() - 1
    }

    pub fn unchecked(&mut self, role: Role, clause: Span, problem: Problem) -> PartId {
        let part = self.part(role, clause, None);
        self.parts[part].problem = Some(problem);
        part
    }

    /// The part for a ghost or model declaration with these variables.
    pub fn declaration(&mut self, clause: Span, variables: &[&Arc<Local>]) -> PartId {
        let part = self.part(Role::Declaration, clause, None);
        self.parts[part].problem =
            variables.iter().find_map(|local| local.ty.problem(clause.start));
        part
    }

    pub fn refuse(&mut self, parts: &[PartId], reason: &str) {
        for &id in parts {
            self.parts[id].refuse(reason);
        }
    }

    pub fn conjuncts(&mut self, role: &Role, clause: Span, expr: &Expr) -> Vec<PartId> {
        let mut conjuncts = expr.conjuncts();
        if conjuncts.len() > MOST_PARTS {
            conjuncts = vec![expr];
            while conjuncts.len() <= MOST_PARTS / 2 {
                conjuncts = conjuncts.into_iter().flat_map(halves).collect();
            }
        }
        let part = |conjunct: &Expr| self.part(role.clone(), clause, Some(conjunct.clone()));
        conjuncts.into_iter().map(part).collect()
    }
}

/// The two sides of a conjunction; any other expression alone.
fn halves(expr: &Expr) -> Vec<&Expr> {
    match expr.kind {
        ExprKind::Binary(BinaryOp::And, ..) => expr.children(),
        _ => vec![expr],
    }
}
