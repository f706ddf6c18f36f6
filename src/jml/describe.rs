//! What the rest of jmlfuzz asks about contracts.

use super::Contracts;
use super::ast::{ExprKind, Problem};
use super::contract::{Part, Role};
use super::parser::string_content;
use crate::java::{FileId, Location, MethodId, Program, Span};
use crate::note::{Note, NoteKind};
use std::collections::BTreeSet;

/// Longer JML is cut short in a note.
const LONGEST_QUOTE: usize = 72;

/// What kind of promise a conjunct belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Precondition,
    Postcondition,
    Signals,
    NonNull,
}

/// One conjunct, or another part of a contract that can fail on its own.
pub struct Site {
    /// The name of the method whose contract holds it.
    pub method: String,
    pub promise: Promise,
    /// Whether that contract has several spec cases.
    pub has_alternatives: bool,
    pub location: Location,
    pub text: String,
}

pub struct ClauseStatus {
    pub location: Location,
    pub text: String,
    /// Why some of it is not checked.
    pub problem: Option<String>,
    pub partly_checked: bool,
}

impl Contracts {
    pub fn site_count(&self) -> usize {
        self.parts.len()
    }

    pub fn site(&self, program: &Program, site: usize) -> Option<Site> {
        let part = self.parts.get(site.checked_sub(self.first_site)?)?;
        let quote = |span| self.layers[program.classes[part.method.class].file].quote(span);
        let text = match (&part.role, &part.expr) {
            (Role::NonNullParameter(index), _) => {
                format!("{} != null", program.method(part.method).parameters[*index].name)
            }
            (Role::NonNullResult, _) => "\\result != null".to_owned(),
            (Role::MustThrow, _) => {
                format!("{} demands an exception, but the call returned", quote(part.clause))
            }
            (Role::Old(_), _) | (_, None) => quote(part.clause),
            (_, Some(expr)) => quote(expr.span),
        };
        let promise = match part.role {
            Role::NonNullResult => Promise::NonNull,
            Role::Signals(_) => Promise::Signals,
            _ if part.role.is_precondition() => Promise::Precondition,
            _ => Promise::Postcondition,
        };
        let location = program.file_of(part.method.class).at_offset(part.clause.start);
        let cases = self.by_method.get(&part.method).map_or(&[][..], |contract| &contract.cases);
        let has_alternatives = cases.len() > 1 || cases.iter().any(|case| !case.nested.is_empty());
        Some(Site {
            has_alternatives,
            method: program.display_name(part.method),
            promise,
            location,
            text,
        })
    }

    /// The parts of a method's own contract and of those that it inherits.
    fn parts_of(&self, program: &Program, id: MethodId) -> impl Iterator<Item = (usize, &Part)> {
        program.lineage(id).flat_map(|owner| {
            let first = self.parts.partition_point(|part| part.method < owner);
            (self.first_site + first..)
                .zip(self.parts[first..].iter().take_while(move |part| part.method == owner))
        })
    }

    pub fn precondition_sites(&self, program: &Program, id: MethodId) -> Vec<usize> {
        let parts = self.parts_of(program, id);
        parts.filter(|(_, part)| part.role.is_precondition()).map(|(site, _)| site).collect()
    }

    /// Whether a method has a written contract, of its own or inherited.
    pub fn has_cases(&self, program: &Program, id: MethodId) -> bool {
        program
            .lineage(id)
            .any(|id| self.by_method.get(&id).is_some_and(|contract| !contract.cases.is_empty()))
    }

    pub fn may_diverge(&self, program: &Program, id: MethodId) -> bool {
        program
            .lineage(id)
            .any(|id| self.by_method.get(&id).is_some_and(|contract| contract.may_diverge))
    }

    /// Whether a method may have a precondition that no worker knows of.
    pub fn is_doubted(&self, program: &Program, id: MethodId) -> bool {
        program.lineage(id).any(|id| {
            self.is_abandoned(program, id) || self.doubted.contains(&program.classes[id.class].file)
        })
    }

    /// The written clauses that hold for a method.
    pub fn clauses(&self, program: &Program, id: MethodId) -> Vec<ClauseStatus> {
        let is_written =
            |part: &&Part| !matches!(part.role, Role::NonNullParameter(_) | Role::NonNullResult);
        let parts: Vec<_> =
            self.parts_of(program, id).map(|(_, part)| part).filter(is_written).collect();
        let clauses = parts.chunk_by(|a, b| (a.method, a.clause) == (b.method, b.clause));
        let status = |parts: &[&Part]| {
            let file = program.classes[parts[0].method.class].file;
            let own = parts.iter().find_map(|part| Some(part.problem.as_ref()?.message.clone()));
            let abandoned = self.abandoned.get(&file).cloned();
            ClauseStatus {
                location: program.files[file].at_offset(parts[0].clause.start),
                text: self.layers[file].quote(parts[0].clause),
                partly_checked: abandoned.is_none()
                    && parts.iter().any(|part| part.problem.is_none()),
                problem: own.or(abandoned),
            }
        };
        clauses.map(status).collect()
    }

    /// The integers, the floating-point numbers and the strings written in a method's contracts.
    pub fn constants(
        &self,
        program: &Program,
        id: MethodId,
    ) -> (Vec<i64>, Vec<f64>, Vec<Vec<u16>>) {
        let (mut integers, mut floats, mut strings) = (Vec::new(), Vec::new(), Vec::new());
        let expressions = self.parts_of(program, id).filter_map(|(_, part)| part.expr.as_ref());
        for expr in expressions.flat_map(super::ast::Expr::descendants) {
            match &expr.kind {
                ExprKind::Integer(value, _) => integers.push(*value),
                ExprKind::Literal(text) => {
                    floats.extend(text.trim_end_matches(['f', 'd']).parse::<f64>());
                    strings.extend(string_content(text));
                }
                _ => {}
            }
        }
        (integers, floats, strings)
    }

    /// One for everything that is not checked.
    pub fn notes(&self, program: &Program) -> Vec<Note> {
        self.notes_on(program, false)
    }

    /// Those that bear on which inputs are valid.
    pub fn precondition_notes(&self, program: &Program) -> Vec<Note> {
        self.notes_on(program, true)
    }

    fn notes_on(&self, program: &Program, only_preconditions: bool) -> Vec<Note> {
        let parts =
            self.parts.iter().filter(|part| !only_preconditions || part.role.is_precondition());
        let in_contracts = parts.filter_map(|part| {
            let span = part.expr.as_ref().map_or(part.clause, |expr| expr.span);
            let file = program.classes[part.method.class].file;
            Some(self.note(program, file, (part.clause.start, span), part.problem.as_ref()?))
        });
        let elsewhere = self
            .unchecked
            .iter()
            .filter(|(_, _, problem)| !only_preconditions || problem.is_mistake);
        let elsewhere = elsewhere
            .map(|(file, span, problem)| self.note(program, *file, (span.start, *span), problem));
        let abandoned = self.abandoned.iter().map(|(&file, reason)| {
            let message =
                format!("the checks for this file do not compile, so none is made: {reason}");
            Note::new(NoteKind::Unchecked, Some(program.files[file].at_line(None)), message)
        });
        let notes: BTreeSet<_> = in_contracts.chain(elsewhere).chain(abandoned).collect();
        notes.into_iter().collect()
    }

    fn note(
        &self,
        program: &Program,
        file: FileId,
        (start, quoted): (usize, Span),
        problem: &Problem,
    ) -> Note {
        let source = &program.files[file];
        if problem.is_mistake {
            let note = Note::new(
                NoteKind::Unchecked,
                Some(source.at_offset(problem.offset)),
                &problem.message,
            );
            return Note { mistake: Some(source.excerpt(problem.offset)), ..note };
        }
        let quote = self.layers[file].quote(quoted);
        let message = match console::truncate_str(&quote, LONGEST_QUOTE, "...") {
            nothing if nothing.is_empty() => problem.message.clone(),
            quote => format!("{}: {quote}", problem.message),
        };
        Note::new(NoteKind::Unchecked, Some(source.at_offset(start)), message)
    }
}
