//! Where a new `requires` goes in the source, and how it is spelt there.

use crate::contract::{Behavior, Contracts, Origin, SpecCase};
use crate::java::{FileId, MethodId, Program, Span};

/// A text, and the offset at which it is added.
pub type Insertion = (usize, String);

/// Each spec case gets the clause after its own preconditions, which it may rely on. A method without
/// a case gets a comment of its own.
pub fn insertions(
    program: &Program,
    contracts: &Contracts,
    id: MethodId,
    clause: &str,
) -> Vec<(FileId, Insertion)> {
    let (clause, mut all) = (format!("requires {clause};"), Vec::new());
    let mut cases: Vec<&SpecCase> =
        contracts.methods.get(&id).into_iter().flat_map(|it| &it.cases).collect();
    while let Some(case) = cases.pop() {
        let written = |ids: &[usize]| {
            let clauses = ids.iter().map(|&id| &contracts.conjuncts[id].clause);
            clauses
                .filter(|it| it.origin == Origin::Jml)
                .map(|it| (it.file, it.span))
                .collect::<Vec<_>>()
        };
        if let Some((file, span)) = written(&case.entry).into_iter().max() {
            all.push((file, after(&program.files[file].text, span, &clause)));
        } else if !case.nested.is_empty() {
            cases.extend(&case.nested);
        } else if let Some((file, span)) = written(&case.conjuncts).into_iter().min() {
            // The word `exceptional_behavior` is a promise too, and no clause may come before it.
            let (text, is_heading) =
                (&program.files[file].text, case.behavior == Some(Behavior::Exceptional));
            all.push((
                file,
                if is_heading {
                    (span.end, format!(" {clause}"))
                } else {
                    before(text, span.start, &clause)
                },
            ));
        }
    }
    if let Some(span) = program.method(id).span.filter(|_| all.is_empty()) {
        all.push((
            program.classes[id.class].file,
            above(&program.file_of(id.class).text, span.start, &clause),
        ));
    }
    all
}

/// What stands on a line before an offset.
fn lead(text: &str, at: usize) -> &str {
    &text[text[..at].rfind('\n').map_or(0, |it| it + 1)..at]
}

/// The start of a clause's line, if another line of the comment can start in the same way.
fn margin(text: &str, at: usize) -> Option<&str> {
    Some(lead(text, at))
        .filter(|lead| lead.trim().trim_start_matches("//").chars().all(|c| c == '@'))
}

fn before(text: &str, at: usize, clause: &str) -> Insertion {
    (
        at,
        margin(text, at)
            .map_or_else(|| format!("{clause} "), |margin| format!("{clause}\n{margin}")),
    )
}

fn after(text: &str, other: Span, clause: &str) -> Insertion {
    let rest = text[other.end..].split('\n').next().unwrap_or_default();
    match margin(text, other.start) {
        Some(margin) if rest.trim().is_empty() => {
            (other.end + rest.len(), format!("\n{margin}{clause}"))
        }
        _ => (other.end, format!(" {clause}")),
    }
}

/// A comment with a modifier, such as `/*@ pure @*/`, belongs to the declaration after it.
fn above(text: &str, at: usize, clause: &str) -> Insertion {
    let lead = lead(text, at);
    let indentation = &lead[..lead.len() - lead.trim_start().len()];
    if lead == indentation || lead.trim_start().starts_with("/*@") {
        (at - lead.len() + indentation.len(), format!("//@ {clause}\n{indentation}"))
    } else {
        (at, format!("/*@ {clause} @*/ "))
    }
}

/// The insertions are in the order of their offsets.
pub fn apply(text: &str, insertions: &[Insertion]) -> String {
    let mut text = text.to_owned();
    insertions.iter().rev().for_each(|(at, added)| text.insert_str(*at, added));
    text
}
