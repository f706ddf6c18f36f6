//! Writes the checks of the clauses of a class (invariants, constraints, `initially`, non-null
//! fields), and the calls of those checks around each method.

use super::cases::Stages;
use super::conjuncts::{ConjunctWriter, declare, null_test};
use super::families::Phase;
use super::{Context, Output, VALIDITY};
use crate::contract::model::{
    ClassClauses, ClassSpec, ConjunctId, Declaration, Modifier, Moment, Role, Signature,
};
use crate::contract::runtime::{BUILTINS, CHECKED_CALL, GENERATED, INITIALISED, INVARIANTS};
use crate::contract::weave::{Code, Header, Visibility, emit};
use crate::java::{ClassKind, MethodId, Nesting, Program, Shape, Type};
use std::collections::HashMap;

/// Whose clauses are meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
enum Of {
    Object,
    /// The static clauses.
    Class,
}

struct Written {
    slots: usize,
    /// The phases in which there is something to do.
    phases: Vec<Phase>,
}

/// The classes whose checkers have been written.
pub(super) struct ClassCheckers<'a> {
    cx: Context<'a>,
    written: HashMap<(usize, Of), Written>,
}

/// Whether the constructors of a class are checked against its clauses. An enum's objects are made
/// by its initialiser, where nothing is checked. The constructors of a class in a method have
/// parameters that the source does not show.
pub fn constructs_freely(program: &Program, class: usize) -> bool {
    let class = &program.classes[class];
    class.span.is_some()
        && class.kind != ClassKind::Enum
        && matches!(class.nesting, Nesting::TopLevel | Nesting::Member)
}

fn checker_name(class: usize, of: Of, phase: Phase) -> String {
    format!("{phase}Of{of}{class}")
}

fn head(visibility: Visibility, of: Of, name: &str) -> String {
    let signature = Signature::of_class(of == Of::Class);
    declare(Header::new(&signature, Moment::Midway), visibility, "void", name, &["int $at"])
}

impl<'a> ClassCheckers<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        Self { cx, written: HashMap::new() }
    }

    pub fn write(&mut self, out: &mut Output, class: usize, spec: &ClassSpec) {
        for (of, clauses) in [(Of::Object, &spec.of_objects), (Of::Class, &spec.of_class)] {
            if clauses.binds_methods() || !clauses.initially.is_empty() {
                self.write_checkers(out, class, of, clauses);
            }
        }
    }

    fn write_checkers(&mut self, out: &mut Output, class: usize, of: Of, clauses: &ClassClauses) {
        let program = self.cx.program;
        let mut writer = ConjunctWriter::new(self.cx, out);
        let mut fields = Code::default();
        for conjunct in clauses.non_null_fields.iter().map(|&id| writer.conjunct(id)) {
            if let (Role::NonNullField { index, level }, None) = (&conjunct.role, &conjunct.problem)
            {
                let is_null = null_test(&program.classes[class].fields[*index].name, *level);
                emit!(fields, "if ({is_null}) $call.foundNull({});", conjunct.id);
            }
        }
        let judged = |clauses: &Vec<Vec<ConjunctId>>| -> Code {
            clauses.iter().map(|clause| writer.clause(clause, VALIDITY)).collect()
        };
        let [constraints, initially] = [&clauses.constraints, &clauses.initially].map(judged);
        let mut invariants = Code::default();
        for (index, clause) in clauses.invariants.iter().enumerate() {
            if index > 0 {
                invariants.line("if ($call.isRefuted()) return;");
            }
            invariants.append(&writer.clause(clause, VALIDITY));
        }
        // What `initially` is to a new object, the static invariants are to a new class.
        let initially = if of == Of::Class { invariants.clone() } else { initially };
        if clauses.invariants.iter().flatten().any(|&id| !writer.is_checked(id)) {
            invariants.line("$call.skipInvariant();");
        }
        let all = [
            (Phase::Save, std::mem::take(&mut writer.saves)),
            (Phase::Invariants, [fields, invariants].into_iter().collect()),
            (Phase::Constraints, constraints),
            (Phase::Initially, initially),
        ];
        let mut phases = Vec::new();
        for (phase, statements) in all.into_iter().filter(|(_, statements)| !statements.is_empty())
        {
            let (name, code) = (checker_name(class, of, phase), &mut writer.members);
            code.open(&head(Visibility::public_in(program, class), of, &name));
            emit!(code, "int $applies = {VALIDITY};");
            code.append(&statements);
            code.close();
            if (of, phase) == (Of::Class, Phase::Initially) {
                // As the last member, this runs when the class is otherwise initialised.
                let call = format!("{INITIALISED}.check($call -> {GENERATED}{name}($call, 0))");
                if program.classes[class].kind == ClassKind::Interface {
                    emit!(code, "boolean {GENERATED}initialised{class} = {call};");
                } else {
                    emit!(code, "static {{ {call}; }}");
                }
            }
            phases.push(phase);
        }
        writer.add_members_to(class);
        self.written.insert((class, of), Written { slots: writer.slots.taken, phases });
    }

    pub fn write_dispatchers(&self, out: &mut Output, class: usize) {
        let Context { program, families, .. } = self.cx;
        let overrides =
            program.with_supertypes(class).any(|it| it != class && families.dispatches(it));
        let visibility = if overrides { Visibility::overriding_in } else { Visibility::public_in };
        for &phase in families.phases.iter().filter(|_| families.dispatches(class)) {
            let head = head(visibility(program, class), Of::Object, &phase.to_string());
            let calls = self.calls(class, Of::Object, phase, "$at").0;
            out.edits.members_of(program, class).block(&head, &calls);
        }
    }

    /// The calls that run a phase for a class and all that it extends, and how many slots those
    /// take from the Java `at` on.
    fn calls(&self, class: usize, of: Of, phase: Phase, at: &str) -> (Code, usize) {
        let program = self.cx.program;
        let (mut calls, mut slots) = (Code::default(), 0);
        for owner in program.with_supertypes(class) {
            let Some(written) = self.written.get(&(owner, of)) else { continue };
            let call =
                format!("{GENERATED}{}($call, {at} + {slots});", checker_name(owner, of, phase));
            slots += written.slots;
            // The static methods of an interface are not inherited.
            let declared = &program.classes[owner];
            let needs_name =
                of == Of::Class && owner != class && declared.kind == ClassKind::Interface;
            if written.phases.contains(&phase) && !needs_name {
                calls.line(&call);
            } else if written.phases.contains(&phase) && program.can_name(class, owner) {
                emit!(calls, "{}.{call}", declared.name);
            }
        }
        if phase == Phase::Save && slots > 0 {
            calls = [Code::statement(&format!("$call.reserve({at} + {slots});")), calls]
                .into_iter()
                .collect();
        }
        (calls, slots)
    }

    /// What the clauses of classes add to the hooks of a method.
    pub fn around(&self, id: MethodId, first_slot: usize) -> Stages {
        let Context { program, contracts, families, .. } = self.cx;
        let method = program.method(id);
        if method.is_constructor() && !constructs_freely(program, id.class) {
            return Stages::default();
        }
        let (mut pre, static_slots) =
            self.calls(id.class, Of::Class, Phase::Save, &first_slot.to_string());
        let at = (first_slot + static_slots).to_string();
        let statics = |phase| self.calls(id.class, Of::Class, phase, &first_slot.to_string()).0;
        let own = |phase| self.calls(id.class, Of::Object, phase, &at).0;
        let has_object = !method.is_static() && families.is_bound(id.class);
        if program
            .lineage(id)
            .any(|id| contracts.has_modifier(Declaration::Method(id), Modifier::Helper))
        {
            let mut checks = statics(Phase::Invariants);
            if has_object {
                emit!(checks, "{GENERATED}{}($call, 0);", Phase::Invariants);
            }
            let post = probe_after_helper(&checks);
            let signals = if method.is_constructor() { Code::default() } else { post.clone() };
            return Stages { pre: Code::default(), post, signals };
        }
        // Only the fuzzer's own call dispatches. A subclass that calls up is in the middle of its
        // own work, and its invariants need not hold yet.
        let of_object = |phase: Phase| {
            let mut code = Code::default();
            if has_object && families.phases.contains(&phase) {
                emit!(code, "if ($call.isOutermost()) {GENERATED}{phase}($call, {at});");
                code.block("else", &own(phase));
            }
            code
        };
        let of_receiver = if method.is_constructor() {
            let checks: Code = [Phase::Invariants, Phase::Initially].into_iter().map(own).collect();
            // The constructor of a superclass ends before the object is built.
            checks.under(&format!(
                "if ({BUILTINS}.isExactly(this, \"{}\"))",
                program.classes[id.class].binary_name
            ))
        } else {
            pre.append(&of_object(Phase::Save));
            [Phase::Invariants, Phase::Constraints].into_iter().map(of_object).collect()
        };
        let arguments = method.parameters.iter().map(|it| self.operand_check(id, &it.name, &it.ty));
        let on_exit = [of_receiver, statics(Phase::Invariants), statics(Phase::Constraints)];
        let mut post: Code = on_exit.into_iter().chain(arguments).collect();
        let signals = if method.is_constructor() { Code::default() } else { post.clone() };
        post.append(&self.operand_check(id, "$result", &method.result));
        Stages { pre, post, signals }
    }

    /// Checks the invariants of an argument or the result when the fuzzer's own call ends. The
    /// program's calls may pass on an object that is in the middle of some work.
    fn operand_check(&self, id: MethodId, name: &str, ty: &Type) -> Code {
        let (method, element) = (self.cx.program.method(id), ty.innermost_element());
        let may_have_invariants = match element.generic.class() {
            Some(class) => self.cx.families.may_be_bound(&class.binary_name),
            None => {
                element.shape == Shape::Object && self.cx.families.may_be_bound("java.lang.Object")
            }
        };
        let mut code = Code::default();
        if may_have_invariants && !method.is_private() {
            let receiver = if method.is_static() { "null" } else { "this" };
            emit!(code, "if ($call.isOutermost()) {INVARIANTS}.check($call, {name}, {receiver});");
        }
        code
    }
}

/// A helper may break the invariants, but then no later call of the input is valid. So they are
/// evaluated all the same, against a `CheckedCall` that reports nothing.
fn probe_after_helper(checks: &Code) -> Code {
    let mut code = Code::default();
    if !checks.is_empty() {
        code.open("if ($call.isOutermost())");
        emit!(code, "{CHECKED_CALL} $own = $call;");
        emit!(code, "$call = {CHECKED_CALL}.probe(null);");
        code.open("try");
        code.append(checks);
        code.chain("finally");
        code.line("$call.endProbeAfterHelper();");
        code.line("$call = $own;");
        code.close();
        code.close();
    }
    code
}
