//! The copies of the sources, and the making of the one that checks the contracts.

use super::Contracts;
use super::access::write_accessor;
use super::families::Families;
use super::lower::{Needs, Surroundings};
use super::members::Availability;
use super::part::PartId;
use super::typing::Types;
use super::weave::{Code, Edits, Mark};
use super::write::Weaver;
use crate::java::{CompileError, FileId, MethodId, Program, TypedExpression};
use std::collections::BTreeMap;
use std::ops::Range;

/// Changed copies of some source files.
pub struct Copies(pub(super) BTreeMap<FileId, Code>);

impl Copies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn texts(&self) -> Vec<(FileId, &str)> {
        self.0.iter().map(|(&file, code)| (file, code.text.as_str())).collect()
    }

    /// Innermost first.
    pub(super) fn marks_at(&self, error: &CompileError) -> impl Iterator<Item = Mark> {
        let copy = error.file.and_then(|file| self.0.get(&file));
        copy.into_iter().flat_map(|copy| copy.marks_at(error.offset))
    }

    pub(super) fn part_at(&self, error: &CompileError) -> Option<PartId> {
        self.marks_at(error).find_map(|mark| match mark {
            Mark::Part(id) => Some(id),
            _ => None,
        })
    }

    pub(super) fn source_offset(&self, error: &CompileError) -> Option<usize> {
        self.0.get(&error.file?)?.source_offset(error.offset)
    }
}

/// What the agent and the reports must know about the checking copy.
#[derive(Default)]
pub struct Checking {
    /// The methods that have hooks, by the number in their names.
    pub methods: Vec<MethodId>,
    /// The first coverage counter after those of the spec cases.
    pub counters: u32,
    /// Which of those belong to each contract.
    pub case_counters: Vec<(MethodId, Range<u32>)>,
    /// The text of each expression whose value can be shown.
    pub shown: Vec<String>,
    /// Whether some check needs the log of writes.
    pub logs_writes: bool,
    pub types: Types,
}

impl Contracts {
    pub fn types(&self, copies: &Copies, expressions: &[TypedExpression]) -> Types {
        Types::new(&copies.0, &self.parts, expressions)
    }

    /// A part that proves to be beyond the checker may take others with it, as a `set` takes the
    /// readers of its variable. So the copy is written again until no such part turns up.
    pub fn checking_copies(
        &mut self,
        program: &Program,
        types: &Types,
        first_counter: u32,
    ) -> (Copies, Checking) {
        loop {
            let (mut edits, needs, checking) = self.weave(program, types, first_counter);
            if needs.problems.is_empty() {
                for &declaration in &needs.accessors {
                    write_accessor(program, declaration, &mut edits);
                }
                self.write_imports(program, &mut edits);
                let mut copies = edits.apply(program);
                copies.retain(|file, _| !self.abandoned.contains_key(file));
                let (shown, types) = (needs.shown, types.clone());
                return (Copies(copies), Checking { shown, types, ..checking });
            }
            for (id, problem) in needs.problems {
                self.parts[id].problem.get_or_insert(problem);
            }
        }
    }

    fn weave(
        &self,
        program: &Program,
        types: &Types,
        first_counter: u32,
    ) -> (Edits, Needs, Checking) {
        let availability = &Availability::new(program, &self.parts, &self.members, types);
        let families = &Families::of(program, self);
        let mut weaver =
            Weaver::new(Surroundings { program, contracts: self, types, availability, families });
        weaver.checking.counters = first_counter;
        weaver.write_all();
        (weaver.edits, weaver.needs, weaver.checking)
    }

    /// Whether nothing is known so far that keeps a part from being checked.
    pub(super) fn is_checked(&self, part: PartId) -> bool {
        self.parts[part].problem.is_none()
    }

    pub(super) fn is_abandoned(&self, program: &Program, class: usize) -> bool {
        self.abandoned.contains_key(&program.classes[class].file)
    }
}
