//! A method's contract, cut into parts that are compiled, blamed and reported one by one.

use super::ast::{ClauseKind, Consequence, Expr, Local, Problem, SpecCase, TypeName};
use super::keywords::Behavior;
use super::weave::Moment;
use crate::java::{MethodId, Span};
use std::sync::Arc;

/// An index into all parts of a program. The worker calls it a site.
pub type PartId = usize;

/// One top-level conjunct of a clause, or something else that can hold or fail on its own.
pub struct Part {
    pub method: MethodId,
    pub role: Role,
    /// The clause or the declaration that it comes from.
    pub clause: Span,
    pub expr: Option<Expr>,
    /// Set once it turns out that it cannot be checked.
    pub problem: Option<Problem>,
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
    /// An `exceptional_behavior` case, which fails by returning.
    MustThrow,
    NonNullParameter(usize),
    NonNullResult,
    /// A clause that is not understood, and says nothing about inputs or exceptions.
    Other,
}

impl Role {
    pub fn is_precondition(&self) -> bool {
        self.moment() == Moment::Entry
    }

    pub fn moment(&self) -> Moment {
        match self {
            Self::Requires | Self::Old(_) | Self::NonNullParameter(_) => Moment::Entry,
            Self::Signals(_) | Self::Thrown(_) => Moment::Throw,
            Self::Ensures | Self::MustThrow | Self::NonNullResult | Self::Other => Moment::Return,
        }
    }
}

#[derive(Default)]
pub struct Case {
    pub behavior: Option<Behavior>,
    /// Conjuncts of `requires`, and `old` declarations, in order.
    pub entry: Vec<PartId>,
    /// The conjuncts of each clause.
    pub ensures: Vec<Vec<PartId>>,
    /// For each clause, its test of the type and the conjuncts of its predicate.
    pub signals: Vec<(PartId, Vec<PartId>)>,
    pub signals_only: Vec<PartId>,
    pub nested: Vec<Case>,
}

/// What one method's own declaration says.
#[derive(Default)]
pub struct Contract {
    pub cases: Vec<Case>,
    pub non_null_parameters: Vec<PartId>,
    pub non_null_result: Option<PartId>,
    pub may_diverge: bool,
    /// Whether integer arithmetic in it is Java's.
    pub wraps: bool,
}

pub struct Desugarer<'a> {
    pub method: MethodId,
    pub parts: &'a mut Vec<Part>,
    pub contract: Contract,
}

impl Desugarer<'_> {
    pub fn add_cases(&mut self, written: Vec<SpecCase>) {
        for case in written {
            // Stray text must not become a case without a precondition, which admits any input.
            let is_stray = is_only_mistakes(&case);
            let case = self.case(case);
            if !is_stray {
                self.contract.cases.push(case);
            }
        }
    }

    pub fn part(&mut self, role: Role, clause: Span, expr: Option<Expr>) -> PartId {
        self.parts.push(Part { method: self.method, role, clause, expr, problem: None });
        self.parts.len() - 1
    }

    fn case(&mut self, written: SpecCase) -> Case {
        let mut case =
            Case { behavior: written.behavior.map(|(behavior, _)| behavior), ..Case::default() };
        if let Some((Behavior::Exceptional, span)) = written.behavior {
            case.ensures.push(vec![self.part(Role::MustThrow, span, None)]);
        }
        for clause in written.clauses {
            let span = clause.span;
            match clause.kind {
                ClauseKind::Requires(expr) => {
                    case.entry.extend(self.conjuncts(&Role::Requires, span, &expr));
                }
                ClauseKind::Old(local, expr) => {
                    case.entry.push(self.part(Role::Old(local), span, Some(expr)));
                }
                ClauseKind::Ensures(expr) => {
                    case.ensures.push(self.conjuncts(&Role::Ensures, span, &expr));
                }
                ClauseKind::Signals { exception, variable, predicate } => {
                    let test = self.part(Role::Thrown(vec![exception]), span, None);
                    let role = Role::Signals(variable);
                    let conjuncts = predicate.map(|expr| self.conjuncts(&role, span, &expr));
                    case.signals.push((test, conjuncts.unwrap_or_default()));
                }
                ClauseKind::SignalsOnly(types) => {
                    case.signals_only.push(self.part(Role::Thrown(types), span, None));
                }
                ClauseKind::Unchecked(problem, consequence) => {
                    self.unchecked(&mut case, span, problem, consequence);
                }
            }
        }
        case.nested = written.nested.into_iter().map(|nested| self.case(nested)).collect();
        case
    }

    fn conjuncts(&mut self, role: &Role, clause: Span, expr: &Expr) -> Vec<PartId> {
        let conjuncts = expr.conjuncts().into_iter();
        conjuncts.map(|conjunct| self.part(role.clone(), clause, Some(conjunct.clone()))).collect()
    }

    fn unchecked(
        &mut self,
        case: &mut Case,
        clause: Span,
        problem: Problem,
        consequence: Consequence,
    ) {
        let role = match consequence {
            Consequence::Validity => Role::Requires,
            Consequence::Exceptions => Role::Thrown(Vec::new()),
            Consequence::None | Consequence::Termination => Role::Other,
        };
        let part = self.part(role, clause, None);
        self.parts[part].problem = Some(problem);
        match consequence {
            Consequence::Validity => case.entry.push(part),
            Consequence::Exceptions => case.signals_only.push(part),
            Consequence::Termination => self.contract.may_diverge = true,
            Consequence::None => {}
        }
    }
}

fn is_only_mistakes(case: &SpecCase) -> bool {
    let is_mistake = |kind: &ClauseKind| matches!(kind, ClauseKind::Unchecked(problem, Consequence::None) if problem.is_mistake);
    case.behavior.is_none()
        && case.nested.is_empty()
        && case.clauses.iter().all(|clause| is_mistake(&clause.kind))
}
