//! A method's contract, cut into parts.

use super::ast::Problem;
use super::clauses::{ClauseKind, Consequence, SpecCase};
use super::keywords::Behavior;
use super::part::{PartId, PartMaker, Role};
use super::points::Point;
use super::two_run::TwoRun;
use crate::java::{FileId, Span};
use std::ops::Range;

#[derive(Default)]
pub struct Case {
    pub behavior: Option<Behavior>,
    /// The file and the offset at which it starts.
    pub start: Option<(FileId, usize)>,
    /// The first part in it, under whose number its entries are counted.
    pub first_part: Option<PartId>,
    /// Conjuncts of `requires`, and `old` declarations, in order.
    pub entry: Vec<PartId>,
    /// The conjuncts of each clause.
    pub ensures: Vec<Vec<PartId>>,
    /// For each clause, its test of the type and the conjuncts of its predicate.
    pub signals: Vec<(PartId, Vec<PartId>)>,
    pub signals_only: Vec<PartId>,
    pub assignable: Vec<PartId>,
    pub two_runs: Vec<TwoRun>,
    pub nested: Vec<Case>,
    /// Those of the nested cases too.
    pub parts: Range<PartId>,
    pub binds_only_own_body: bool,
    pub follows_also: bool,
}

/// What one method's own declaration says.
#[derive(Default)]
pub struct Contract {
    pub cases: Vec<Case>,
    pub non_null_parameters: Vec<PartId>,
    pub non_null_results: Vec<PartId>,
    pub purity: Option<PartId>,
    /// The JML in its body.
    pub points: Vec<Point>,
    pub parts: Range<PartId>,
    pub may_diverge: bool,
}

pub struct Desugarer<'a> {
    pub maker: PartMaker<'a>,
    pub contract: Contract,
    /// The type of `this`. None if the class has no name outside itself.
    pub receiver: Option<&'a str>,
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

    fn case(&mut self, written: SpecCase) -> Case {
        let (behavior, keyword) = written.behavior.unzip();
        let first = keyword.or(written.clauses.first().map(|clause| clause.span));
        let start = first.map(|span| (self.maker.scope.file, span.start));
        let SpecCase { binds_only_own_body, follows_also, .. } = written;
        let mut case =
            Case { behavior, start, binds_only_own_body, follows_also, ..Case::default() };
        let next_part = self.maker.parts.len();
        if let Some((Behavior::Exceptional, span)) = written.behavior {
            case.ensures.push(vec![self.maker.part(Role::MustThrow, span, None)]);
        }
        for clause in written.clauses {
            let span = clause.span;
            match clause.kind {
                ClauseKind::Requires(expr) => {
                    case.entry.extend(self.maker.conjuncts(&Role::Requires, span, &expr));
                }
                ClauseKind::Old(local, expr) => {
                    case.entry.push(self.maker.part(Role::Old(local), span, Some(expr)));
                }
                ClauseKind::Ensures(expr) => {
                    case.ensures.push(self.maker.conjuncts(&Role::Ensures, span, &expr));
                }
                ClauseKind::Signals { exception, variable, predicate } => {
                    let test = self.maker.part(Role::Thrown(vec![exception]), span, None);
                    let role = Role::Signals(variable);
                    let conjuncts = predicate.map(|expr| self.maker.conjuncts(&role, span, &expr));
                    case.signals.push((test, conjuncts.unwrap_or_default()));
                }
                ClauseKind::SignalsOnly(types) => {
                    case.signals_only.push(self.maker.part(Role::Thrown(types), span, None));
                }
                ClauseKind::Assignable(locations) => {
                    case.assignable.push(self.maker.part(Role::Assignable, span, locations));
                }
                ClauseKind::Relates { claim, given } => {
                    case.two_runs.extend(self.relates(span, &claim, given.as_ref()));
                }
                ClauseKind::Determines { outputs, inputs } => {
                    case.two_runs.extend(self.determines(span, outputs, inputs));
                }
                ClauseKind::Unchecked(problem, consequence) => {
                    self.unchecked(&mut case, span, problem, consequence);
                }
            }
        }
        case.first_part = Some(next_part).filter(|&part| part < self.maker.parts.len());
        case.nested = written.nested.into_iter().map(|nested| self.case(nested)).collect();
        case.parts = next_part..self.maker.parts.len();
        case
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
            Consequence::Frame => Role::Assignable,
            Consequence::None | Consequence::Termination => Role::Other,
        };
        let part = self.maker.unchecked(role, clause, problem);
        match consequence {
            Consequence::Validity => case.entry.push(part),
            Consequence::Exceptions => case.signals_only.push(part),
            Consequence::Termination => self.contract.may_diverge = true,
            Consequence::Frame => case.assignable.push(part),
            Consequence::None => {}
        }
    }
}

fn is_only_mistakes(case: &SpecCase) -> bool {
    let is_mistake = |kind: &ClauseKind| match kind {
        ClauseKind::Unchecked(problem, Consequence::None | Consequence::Frame) => {
            problem.is_mistake
        }
        _ => false,
    };
    case.behavior.is_none()
        && case.nested.is_empty()
        && case.clauses.iter().all(|clause| is_mistake(&clause.kind))
}
