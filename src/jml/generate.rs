//! The two copies of the sources: one that tells the types, and one that checks the contracts.

use super::Contracts;
use super::access::write_accessor;
use super::ast::{ExprKind, Problem};
use super::checker::{ContractWriter, Hooks};
use super::contract::{Contract, PartId, Role};
use super::lower::{Lowering, Needs, Surroundings};
use super::typing::{Types, write_probe};
use super::weave::{Code, Edits, Mark, Visibility};
use crate::java::{CompileError, FileId, MethodId, Program, TypedExpression};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// Changed copies of some source files.
pub struct Copies(BTreeMap<FileId, Code>);

impl Copies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn texts(&self) -> Vec<(FileId, &str)> {
        self.0.iter().map(|(&file, code)| (file, code.text.as_str())).collect()
    }

    pub fn types(&self, expressions: Vec<TypedExpression>) -> Types {
        Types::new(&self.0, expressions)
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
}

impl Contracts {
    pub fn typing_copies(&self, program: &Program) -> Copies {
        let mut edits = Edits::default();
        let mut any = false;
        for (id, part) in self.parts.iter().enumerate() {
            let needs_types = part.expr.is_some() || matches!(part.role, Role::Thrown(_));
            if needs_types && part.problem.is_none() && !self.is_abandoned(program, part.method) {
                write_probe(edits.members_of(program, part.method.class), program, id, part);
                any = true;
            }
        }
        if any {
            self.exposed.widen(program, &self.layers, &mut edits);
        }
        Copies(edits.apply(program))
    }

    /// Marks the parts that do not type-check. Errors elsewhere come from widened members.
    pub fn blame_typing(&mut self, copies: &Copies, errors: &[CompileError]) -> bool {
        self.blame_parts(copies, errors, true)
    }

    /// Marks what keeps the checking copy from compiling. Tells whether anything was marked.
    pub fn blame_checking(&mut self, copies: &Copies, errors: &[CompileError]) -> bool {
        if self.blame_parts(copies, errors, false) {
            return true;
        }
        let known = self.abandoned.len();
        for error in errors {
            if let Some(file) = error.file {
                self.abandoned.entry(file).or_insert_with(|| one_line(&error.message));
            }
        }
        self.abandoned.len() > known
    }

    fn blame_parts(&mut self, copies: &Copies, errors: &[CompileError], is_mistake: bool) -> bool {
        errors.iter().filter(|error| self.blame_part(copies, error, is_mistake)).count() > 0
    }

    fn blame_part(&mut self, copies: &Copies, error: &CompileError, is_mistake: bool) -> bool {
        let Some(copy) = error.file.and_then(|file| copies.0.get(&file)) else { return false };
        let (mut part, mut offset) = (None, None);
        for mark in copy.marks_at(error.offset) {
            match mark {
                Mark::Part(id) => part = Some(id),
                Mark::Expression(span) => offset = offset.or(Some(span.start)),
            }
        }
        let Some(id) = part.filter(|&id| self.parts[id].problem.is_none()) else { return false };
        let offset = offset.unwrap_or(self.parts[id].clause.start);
        let problem = match self.specification_only_name(id) {
            Some(name) => Problem::unsupported(
                offset,
                format!("`{name}` is a ghost or model member, which is not supported"),
            ),
            None => Problem { offset, message: one_line(&error.message), is_mistake },
        };
        self.parts[id].problem = Some(problem);
        true
    }

    fn specification_only_name(&self, part: PartId) -> Option<&str> {
        self.parts[part].expr.as_ref()?.descendants().find_map(|expr| match &expr.kind {
            ExprKind::Name(name) | ExprKind::Field(_, name) | ExprKind::Call { name, .. } => {
                self.attached.specification_only.get(name).map(String::as_str)
            }
            _ => None,
        })
    }

    pub fn checking_copies(
        &mut self,
        program: &Program,
        types: &Types,
        first_counter: u32,
    ) -> (Copies, Checking) {
        let surroundings =
            Surroundings { program, layers: &self.layers, types, exposed: &self.exposed };
        let (mut edits, mut needs, mut checking) = (
            Edits::default(),
            Needs::default(),
            Checking { counters: first_counter, ..Checking::default() },
        );
        let mut slots = HashMap::new();
        let mut problems = Vec::new();
        for (&id, contract) in &self.by_method {
            if !contract.cases.is_empty() && !self.is_abandoned(program, id) {
                let first_counter = checking.counters;
                let lowering = Lowering::new(surroundings, &mut needs, id.class, contract.wraps);
                let writer =
                    ContractWriter::new(program.method(id), self, lowering, &mut checking.counters);
                let written = writer.write(id, contract, Visibility::public_in(program, id.class));
                edits.members_of(program, id.class).append(&written.code);
                slots.insert(id, written.slots);
                checking.case_counters.push((id, first_counter..checking.counters));
                problems.extend(written.problems);
            }
        }
        let nothing = Contract::default();
        for id in program.methods().filter(|&id| self.has_hooks(program, id)) {
            let contracts =
                program.lineage(id).filter_map(|id| Some((id, *slots.get(&id)?))).collect();
            let own = self.by_method.get(&id).unwrap_or(&nothing);
            let hooks = Hooks { id, number: checking.methods.len(), own, contracts };
            let code = hooks.write(program, self, &mut checking.counters);
            edits.members_of(program, id.class).push(&code);
            checking.methods.push(id);
        }
        for &declaration in &needs.accessors {
            write_accessor(program, declaration, &mut edits);
        }
        for (id, problem) in problems {
            self.parts[id].problem = Some(problem);
        }
        checking.shown = needs.shown;
        let mut copies = edits.apply(program);
        copies.retain(|file, _| !self.abandoned.contains_key(file));
        (Copies(copies), checking)
    }

    fn has_hooks(&self, program: &Program, id: MethodId) -> bool {
        program.has_code(id)
            && (self.by_method.contains_key(&id) || self.has_cases(program, id))
            && !program.lineage(id).any(|id| self.is_abandoned(program, id))
    }

    pub(super) fn is_abandoned(&self, program: &Program, id: MethodId) -> bool {
        self.abandoned.contains_key(&program.classes[id.class].file)
    }
}

/// javac's message, in the user's own names.
fn one_line(message: &str) -> String {
    let lines = message.lines().map(str::trim).filter(|line| !line.starts_with("location:"));
    let text = lines
        .take(2)
        .collect::<Vec<_>>()
        .join("; ")
        .replace("; symbol:", ":")
        .replace("$result", "\\result");
    let without_offset = |word: &str| {
        let trimmed = word.trim_end_matches(|c: char| c.is_ascii_digit());
        trimmed.strip_suffix('$').unwrap_or(word).to_owned()
    };
    text.split_whitespace().map(without_offset).collect::<Vec<_>>().join(" ")
}
