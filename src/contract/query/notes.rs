//! The notes on all that is known not to be checked before anything has run.

use crate::contract::model::{Clause, Conjunct, ConjunctId, Contracts, Problem};
use crate::java::Program;
use crate::note::{ContractNote, Note};
use std::collections::BTreeSet;

/// Longer JML is cut short in a note.
const LONGEST_QUOTE: usize = 72;

pub(super) fn short(quote: &str) -> String {
    console::truncate_str(quote, LONGEST_QUOTE, "...").into_owned()
}

pub fn notes(contracts: &Contracts, program: &Program) -> Vec<Note> {
    notes_on(contracts, program, false)
}

/// Only the notes that may bear on which inputs are valid.
pub fn precondition_notes(contracts: &Contracts, program: &Program) -> Vec<Note> {
    notes_on(contracts, program, true)
}

/// The note for each sampled conjunct. It is due once the samples have left that conjunct undecided.
pub fn sampling_notes(contracts: &Contracts, program: &Program) -> Vec<(ConjunctId, Note)> {
    let sampled = contracts.conjuncts.all().filter(|it| it.sampled.is_some());
    let with_note = |it: &Conjunct| {
        let problem = Problem::unsupported(it.clause.span.start, it.shortfall()?);
        Some((it.id, note(program, &it.clause, &it.text, &problem)))
    };
    sampled.filter_map(with_note).collect()
}

fn notes_on(contracts: &Contracts, program: &Program, only_preconditions: bool) -> Vec<Note> {
    let mut notes = BTreeSet::new();
    for conjunct in contracts.conjuncts.all() {
        if let Some(problem) = &conjunct.problem
            && !contracts.is_abandoned(program, conjunct.scope.class)
            && (!only_preconditions || conjunct.role.is_precondition())
        {
            // The conjuncts of a two-run clause share their problem, and so get one note.
            let quote =
                if conjunct.role.is_two_run() { &conjunct.clause.text } else { &conjunct.text };
            notes.insert(note(program, &conjunct.clause, quote, problem));
        }
    }
    if only_preconditions {
        let sampled = sampling_notes(contracts, program).into_iter();
        notes.extend(
            sampled
                .filter(|(id, _)| contracts.conjuncts[*id].role.is_precondition())
                .map(|(_, note)| note),
        );
    }
    let strays =
        contracts.strays.iter().filter(|(_, problem)| !only_preconditions || problem.is_mistake);
    notes.extend(strays.map(|(clause, problem)| note(program, clause, &clause.text, problem)));
    notes.extend(contracts.abandoned.iter().map(|(&file, reason)| {
        Note::new(ContractNote::Unquoted(reason.clone()), Some(program.files[file].at_line(None)))
    }));
    notes.into_iter().collect()
}

fn note(program: &Program, clause: &Clause, quote: &str, problem: &Problem) -> Note {
    let (source, reason) = (&program.files[clause.file], problem.reason.clone());
    if problem.is_mistake {
        let note =
            Note::new(ContractNote::Unquoted(reason), Some(source.at_offset(problem.offset)));
        Note { mistake: Some(source.excerpt(problem.offset)), ..note }
    } else if quote.is_empty() {
        Note::new(ContractNote::Unquoted(reason), Some(clause.location(program)))
    } else {
        Note::new(
            ContractNote::Quoted { reason, quote: short(quote) },
            Some(clause.location(program)),
        )
    }
}
