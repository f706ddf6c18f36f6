//! Writes the checks of what a class promises: invariants, constraints and non-null fields.

use super::parts::PartWriter;
use super::{PARAMETERS, VALIDITY, Weaver};
use crate::contract::classes::{ClassContract, Promises};
use crate::contract::families::Phase;
use crate::contract::header::{GENERATED, Moment, Signature, Visibility};
use crate::contract::nullness::null_test;
use crate::contract::part::{PartId, Role};
use crate::java::{ClassKind, Program};

pub struct WrittenPromises {
    slots: usize,
    /// Those in which there is something to do.
    phases: Vec<Phase>,
}

/// The calls that run one phase for some classes.
pub struct Calls {
    pub java: String,
    pub slots: usize,
}

fn checker_name(class: usize, is_static: bool, phase: Phase) -> String {
    format!("{}Of{}{class}", phase.name(), if is_static { "Class" } else { "Object" })
}

impl Weaver<'_> {
    pub(super) fn write_promises(&mut self, class: usize, contract: &ClassContract) {
        self.write_checkers(class, false, &contract.of_objects, &contract.initially);
        self.write_checkers(class, true, &contract.of_class, &[]);
    }

    fn write_checkers(
        &mut self,
        class: usize,
        is_static: bool,
        promises: &Promises,
        initially: &[Vec<PartId>],
    ) {
        if promises.is_empty() && initially.is_empty() {
            return;
        }
        let program = self.surroundings.program;
        let mut parts = PartWriter::new(self.surroundings, &mut self.needs);
        let fields: String =
            promises.non_null_fields.iter().filter_map(|&id| non_null_check(&parts, id)).collect();
        let mut clauses = |clauses: &[Vec<PartId>]| -> String {
            clauses.iter().map(|clause| parts.clause(clause, VALIDITY)).collect()
        };
        let [mut invariants, constraints, initially] =
            [&promises.invariants, &promises.constraints, initially].map(&mut clauses);
        let initially = if is_static { invariants.clone() } else { initially };
        if promises.invariants.iter().flatten().any(|&id| parts.part(id).problem.is_some()) {
            invariants += "$f.skipInvariant();";
        }
        let code = self.edits.members_of(program, class);
        code.append(&parts.code);
        let mut phases = Vec::new();
        let all = [
            (Phase::Save, parts.saves),
            (Phase::Invariants, fields + &invariants),
            (Phase::Constraints, constraints),
            (Phase::Initially, initially),
        ];
        for (phase, statements) in all.into_iter().filter(|(_, statements)| !statements.is_empty())
        {
            let name = checker_name(class, is_static, phase);
            let header = header(Visibility::public_in(program, class), is_static, &name);
            code.push(&format!("{header} {{ int $applies = {VALIDITY}; {statements} }}"));
            if is_static && phase == Phase::Initially {
                code.push(&after_initialiser(program, class, &name));
            }
            phases.push(phase);
        }
        self.promises
            .insert((class, is_static), WrittenPromises { slots: parts.slots.taken, phases });
    }

    /// Writes the methods that check an object as one of the class that it really has.
    pub(super) fn write_dispatchers(&mut self, class: usize) {
        let (program, families) = (self.surroundings.program, self.surroundings.families);
        let overrides = program
            .with_supertypes(class)
            .any(|above| above != class && families.dispatches(above));
        let visibility = if overrides { Visibility::overriding_in } else { Visibility::public_in };
        for &phase in families.phases.iter().filter(|_| families.dispatches(class)) {
            let calls = self.promise_calls(class, false, phase, "$at").java;
            let header = header(visibility(program, class), false, phase.name());
            self.edits.members_of(program, class).push(&format!("{header} {{ {calls} }}"));
        }
    }

    /// For a class and all that it extends, with their slots from `at` on.
    pub(super) fn promise_calls(
        &self,
        class: usize,
        is_static: bool,
        phase: Phase,
        at: &str,
    ) -> Calls {
        let program = self.surroundings.program;
        let (mut java, mut slots) = (String::new(), 0);
        for owner in program.with_supertypes(class) {
            let Some(written) = self.promises.get(&(owner, is_static)) else { continue };
            if let Some(qualifier) = qualifier(program, class, owner, is_static)
                .filter(|_| written.phases.contains(&phase))
            {
                java += &format!(
                    "{qualifier}{GENERATED}{}($f, {at} + {slots});",
                    checker_name(owner, is_static, phase)
                );
            }
            slots += written.slots;
        }
        if phase == Phase::Save && slots > 0 {
            java.insert_str(0, &format!("$f.reserve({at} + {slots});"));
        }
        Calls { java, slots }
    }
}

/// A last member of a class, which has its static invariants checked once it is initialised. An
/// interface can have no initialiser block.
fn after_initialiser(program: &Program, class: usize, checker: &str) -> String {
    let call =
        format!("jmlfuzz.runtime.contract.Initialised.check($f -> {GENERATED}{checker}($f, 0))");
    match program.classes[class].kind {
        ClassKind::Interface => format!("boolean {GENERATED}initialised{class} = {call};"),
        _ => format!("static {{ {call}; }}"),
    }
}

fn header(visibility: Visibility, is_static: bool, name: &str) -> String {
    Signature::of_class(is_static).at(Moment::Midway).declare(visibility, "void", name, &PARAMETERS)
}

/// An interface's static methods are not inherited. None if the user cannot name it.
fn qualifier(program: &Program, user: usize, owner: usize, is_static: bool) -> Option<String> {
    let declared = &program.classes[owner];
    if !is_static || user == owner || declared.kind != ClassKind::Interface {
        return Some(String::new());
    }
    program.can_name(user, owner).then(|| format!("{}.", declared.name))
}

fn non_null_check(parts: &PartWriter<'_>, id: PartId) -> Option<String> {
    let part = parts.part(id);
    let (&Role::NonNullField { index, level }, None) = (&part.role, &part.problem) else {
        return None;
    };
    let name = &parts.surroundings.program.classes[part.scope.class].fields[index].name;
    Some(format!("if ({}) $f.foundNull({});", null_test(name, level), parts.site(id)))
}
