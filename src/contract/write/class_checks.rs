//! Writes what the promises of classes add to the hooks of a method.

use super::Weaver;
use crate::contract::attach::Declaration;
use crate::contract::families::Phase;
use crate::contract::header::GENERATED;
use crate::contract::lower::{BUILTINS, FRAME, Surroundings};
use crate::java::{MethodId, Shape, Type};

#[derive(Default)]
pub struct ClassChecks {
    pub enter: String,
    pub returned: String,
    pub threw: String,
}

impl Weaver<'_> {
    pub(super) fn class_checks(&self, id: MethodId, first_slot: usize) -> ClassChecks {
        let Surroundings { program, contracts, families, .. } = self.surroundings;
        let method = program.method(id);
        if method.is_constructor() && !self.constructs_freely(id.class) {
            return ClassChecks::default();
        }
        let statics = |phase| self.promise_calls(id.class, true, phase, &first_slot.to_string());
        let at = (first_slot + statics(Phase::Save).slots).to_string();
        let own = |phase| self.promise_calls(id.class, false, phase, &at).java;
        let has_object = !method.is_static() && families.is_bound(id.class);
        // A subclass that calls up is in the middle of its own work, and owes nothing yet.
        let of_object = |phase: Phase| {
            if has_object && families.phases.contains(&phase) {
                format!(
                    "if ($f.isOutermost()) {GENERATED}{}($f, {at}); else {{ {} }}",
                    phase.name(),
                    own(phase)
                )
            } else {
                String::new()
            }
        };
        if program
            .lineage(id)
            .any(|id| contracts.attached.modifier(Declaration::Method(id), "helper").is_some())
        {
            let dispatch = if has_object {
                &format!("{GENERATED}{}($f, 0);", Phase::Invariants.name())
            } else {
                ""
            };
            let probe = probe_after_helper(&(statics(Phase::Invariants).java + dispatch));
            let threw = if method.is_constructor() { String::new() } else { probe.clone() };
            return ClassChecks { enter: String::new(), returned: probe, threw };
        }
        let of_class = statics(Phase::Invariants).java + &statics(Phase::Constraints).java;
        let parameters = method.parameters.iter();
        let arguments: String =
            parameters.map(|it| self.operand_check(id, &it.name, &it.ty)).collect();
        let operands = arguments.clone() + &self.operand_check(id, "$result", &method.result);
        if method.is_constructor() {
            let (checks, name) = (
                own(Phase::Invariants) + &own(Phase::Initially),
                &program.classes[id.class].binary_name,
            );
            let once_built = if checks.is_empty() {
                checks
            } else {
                format!("if ({BUILTINS}.isExactly(this, \"{name}\")) {{ {checks} }}")
            };
            return ClassChecks {
                enter: statics(Phase::Save).java,
                returned: once_built + &of_class + &operands,
                threw: String::new(),
            };
        }
        let on_exit =
            [of_object(Phase::Invariants), of_object(Phase::Constraints), of_class].concat();
        ClassChecks {
            enter: statics(Phase::Save).java + &of_object(Phase::Save),
            returned: on_exit.clone() + &operands,
            threw: on_exit + &arguments,
        }
    }

    /// The invariants of an argument or the result, when the fuzzer's own call ends. The program's
    /// calls may pass on an object that is in the middle of some work.
    fn operand_check(&self, id: MethodId, name: &str, ty: &Type) -> String {
        let Surroundings { program, families, .. } = self.surroundings;
        let mut element = ty;
        while let Shape::Array { element: inner } = &element.shape {
            element = inner;
        }
        let may_have_invariants = match element.generic.class() {
            Some(class) => families.may_be_bound(&class.binary_name),
            None => element.shape == Shape::Object && families.may_be_bound("java.lang.Object"),
        };
        let receiver = if program.method(id).is_static() { "null" } else { "this" };
        let is_checked = may_have_invariants && !program.method(id).is_private();
        let check = format!("jmlfuzz.runtime.contract.Invariants.check($f, {name}, {receiver});");
        if is_checked { format!("if ($f.isOutermost()) {check}") } else { String::new() }
    }
}

/// The checks run against a frame that reports nothing.
fn probe_after_helper(checks: &str) -> String {
    if checks.is_empty() {
        return String::new();
    }
    format!(
        "if ($f.isOutermost()) {{ {FRAME} $own = $f; $f = {FRAME}.probe(null); \
         try {{ {checks} }} finally {{ $f.endProbeAfterHelper(); $f = $own; }} }}"
    )
}
