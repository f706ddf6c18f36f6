//! What the rest of jmlfuzz asks about contracts.

use super::Contracts;
use super::ast::{ExprKind, Problem};
use super::parser::string_content;
use super::part::{Part, Role, Scope};
use crate::java::{FileId, Location, MethodId, Program, Span};
use crate::note::{Note, NoteKind};
use std::collections::{BTreeMap, BTreeSet};

/// Longer JML is cut short in a note.
const LONGEST_QUOTE: usize = 72;

const ARE_NON_NULL: &str = ", which are declared non_null";

/// What kind of promise a conjunct belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Precondition,
    Postcondition,
    Signals,
    NonNull,
    Invariant,
    Constraint,
    Assertion,
    LoopInvariant,
    Variant,
    Frame,
    Relation,
}

impl Promise {
    fn of(role: &Role) -> Self {
        match role {
            Role::NonNullResult { .. } | Role::NonNullField { .. } | Role::NonNullLocal => {
                Self::NonNull
            }
            Role::Signals(_) => Self::Signals,
            Role::Invariant => Self::Invariant,
            Role::Constraint => Self::Constraint,
            Role::Assert | Role::Assume => Self::Assertion,
            Role::LoopInvariant => Self::LoopInvariant,
            Role::Variant => Self::Variant,
            Role::Assignable | Role::LoopFrame | Role::Pure => Self::Frame,
            _ if role.is_two_run() => Self::Relation,
            _ if role.is_precondition() => Self::Precondition,
            _ => Self::Postcondition,
        }
    }
}

/// One conjunct, or another part of a contract that can fail on its own.
pub struct Site {
    /// The name of the method whose contract holds it.
    pub method: String,
    pub promise: Promise,
    /// Whether that contract has several spec cases.
    pub has_alternatives: bool,
    pub location: Location,
    /// As it is written. A promise of no null is written nowhere, so this says how it fails.
    pub text: String,
}

impl Site {
    pub fn quoted(&self) -> String {
        format!("`{}` ({})", self.text, self.location)
    }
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
        self.parts.len() + self.triggers.all.len()
    }

    pub fn trigger_count(&self) -> usize {
        self.triggers.all.len()
    }

    pub fn site(&self, program: &Program, site: usize) -> Option<Site> {
        let part = self.parts.get(site.checked_sub(self.first_site)?)?;
        let Scope { file, class, method, signature } = &part.scope;
        let quote = |span| self.layers[*file].quote(span);
        let text = match (&part.role, &part.expr) {
            (&Role::NonNullParameter { index, level }, _) => match &signature.parameters[index].1 {
                name if level == 0 => format!("{name} != null"),
                name => format!("\\nonnullelements({name})"),
            },
            (&Role::NonNullField { index, level }, _) => {
                let name = &program.classes[*class].fields[index].name;
                match level {
                    0 => format!("null in the field `{name}`, which is not declared nullable"),
                    _ => format!("null among the elements of the field `{name}`{ARE_NON_NULL}"),
                }
            }
            (Role::NonNullResult { level: 0 }, _) => {
                "null result from a method that is not declared nullable".to_owned()
            }
            (Role::NonNullResult { .. }, _) => {
                format!("null among the elements of the result{ARE_NON_NULL}")
            }
            (Role::NonNullLocal, _) => {
                let name = part.clause.of(&self.layers[*file].code);
                format!("null in the variable `{name}`, which is declared non_null")
            }
            (Role::MustThrow, _) => {
                format!("{} demands an exception, but the call returned", quote(part.clause))
            }
            (Role::SameInput | Role::SameOutput, Some(expr)) => {
                format!("{} is the same in both calls", quote(expr.span))
            }
            (Role::Old(_) | Role::Assignable | Role::LoopFrame | Role::Set(_), _) | (_, None) => {
                quote(part.clause)
            }
            (_, Some(expr)) => quote(expr.span),
        };
        let contract = method.and_then(|id| self.by_method.get(&id));
        let cases = contract.map_or(&[][..], |contract| &contract.cases);
        Some(Site {
            has_alternatives: cases.len() > 1 || cases.iter().any(|case| !case.nested.is_empty()),
            method: method.map(|id| program.display_name(id)).unwrap_or_default(),
            promise: Promise::of(&part.role),
            location: program.files[*file].at_offset(part.clause.start),
            text,
        })
    }

    fn parts_of_class(&self, class: usize) -> &[Part] {
        self.by_class.get(&class).map_or(&[], |contract| &self.parts[contract.parts.clone()])
    }

    pub fn precondition_sites(&self, program: &Program, id: MethodId) -> Vec<usize> {
        let parts = self.parts_of(program, id);
        parts.filter(|(_, part)| part.role.is_precondition()).map(|(site, _)| site).collect()
    }

    /// Whether a class has an instance invariant or an `initially` clause of its own.
    pub fn speaks_of_new_objects(&self, class: usize) -> bool {
        let contract = self.by_class.get(&class);
        contract.is_some_and(|own| own.of_objects.invariants.len() + own.initially.len() > 0)
    }

    pub fn may_diverge(&self, program: &Program, id: MethodId) -> bool {
        program
            .lineage(id)
            .any(|id| self.by_method.get(&id).is_some_and(|contract| contract.may_diverge))
    }

    /// Whether a method may have a precondition that no worker knows of.
    pub fn is_doubted(&self, program: &Program, id: MethodId) -> bool {
        program.lineage(id).any(|id| {
            self.is_abandoned(program, id.class)
                || self.doubted.contains(&program.classes[id.class].file)
        })
    }

    /// The written clauses that hold for a method.
    pub fn clauses(&self, program: &Program, id: MethodId) -> Vec<ClauseStatus> {
        self.statuses(program, self.parts_of(program, id).map(|(_, part)| part))
    }

    /// Those that stand among the members of a class.
    pub fn class_clauses(&self, program: &Program, class: usize) -> Vec<ClauseStatus> {
        self.statuses(program, self.parts_of_class(class).iter())
    }

    /// How many clauses are written in all the sources, and how many are checked in full.
    pub fn clause_counts(&self, program: &Program) -> (usize, usize) {
        let clauses = self.statuses(program, self.parts.iter());
        (
            clauses.len() + self.attached.unchecked.len(),
            clauses.iter().filter(|clause| clause.problem.is_none()).count(),
        )
    }

    fn statuses<'p>(
        &self,
        program: &Program,
        parts: impl Iterator<Item = &'p Part>,
    ) -> Vec<ClauseStatus> {
        let mut clauses: BTreeMap<_, Vec<&Part>> = BTreeMap::new();
        for part in parts.filter(|part| !part.role.is_implicit()) {
            clauses.entry((part.scope.file, part.clause)).or_default().push(part);
        }
        let status = |((file, clause), parts): ((FileId, Span), Vec<&Part>)| ClauseStatus {
            location: program.files[file].at_offset(clause.start),
            text: self.layers[file].quote(clause),
            partly_checked: parts.iter().any(|part| part.problem.is_none()),
            problem: parts.iter().find_map(|part| Some(part.problem.as_ref()?.message.clone())),
        };
        clauses.into_iter().map(status).collect()
    }

    /// The integers, the floating-point numbers and the strings written in the contracts of a class.
    pub fn constants(
        &self,
        program: &Program,
        class: usize,
    ) -> (Vec<i64>, Vec<f64>, Vec<Vec<u16>>) {
        let (mut integers, mut floats, mut strings) = (Vec::new(), Vec::new(), Vec::new());
        let of_methods = program
            .methods_of(class)
            .flat_map(|id| self.parts_of(program, id))
            .map(|(_, part)| part);
        let of_classes =
            program.with_supertypes(class).flat_map(|class| self.parts_of_class(class));
        for expr in of_methods.chain(of_classes).flat_map(Part::descendants) {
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
        let parts = self.parts.iter().filter(|part| {
            !self.is_abandoned(program, part.scope.class)
                && (!only_preconditions || part.role.is_precondition())
        });
        let in_contracts = parts.filter_map(|part| {
            let conjunct = part.expr.as_ref().filter(|_| !part.role.is_two_run());
            let span = conjunct.map_or(part.clause, |expr| expr.span);
            Some(self.note(
                program,
                part.scope.file,
                (part.clause.start, span),
                part.problem.as_ref()?,
            ))
        });
        let elsewhere = self
            .attached
            .unchecked
            .iter()
            .filter(|(_, _, problem)| !only_preconditions || problem.is_mistake);
        let elsewhere = elsewhere
            .map(|(file, span, problem)| self.note(program, *file, (span.start, *span), problem));
        let abandoned = self.abandoned.iter().map(|(&file, reason)| {
            Note::new(NoteKind::Unchecked, Some(program.files[file].at_line(None)), reason)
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
        let message = match self.short_quote(file, quoted) {
            nothing if nothing.is_empty() => problem.message.clone(),
            quote => format!("{}: {quote}", problem.message),
        };
        Note::new(NoteKind::Unchecked, Some(source.at_offset(start)), message)
    }

    pub(super) fn short_quote(&self, file: FileId, span: Span) -> String {
        console::truncate_str(&self.layers[file].quote(span), LONGEST_QUOTE, "...").into_owned()
    }
}
