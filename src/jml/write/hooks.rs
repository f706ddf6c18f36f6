//! Writes the three methods that the agent calls for one method with a body.

use super::body::{BodyWriter, WrittenBody};
use super::cases::checker_name;
use super::{FRAME_PARAMETER, VALIDITY, Weaver};
use crate::java::{ClassKind, MethodId, Nesting, Shape};
use crate::jml::ast::ExprKind;
use crate::jml::attach::Declaration;
use crate::jml::contract::Contract;
use crate::jml::families::Phase;
use crate::jml::header::{GENERATED, Moment, Signature, Visibility};
use crate::jml::lower::{BUILTINS, FRAME, Surroundings};
use crate::jml::part::Role;

const CHECKS: &str = "jmlfuzz.runtime.Checks";

/// What the promises of a class add to the hooks of one of its methods.
#[derive(Default)]
struct ClassChecks {
    enter: String,
    returned: String,
    threw: String,
}

impl Weaver<'_> {
    pub(super) fn write_hooks(&mut self, id: MethodId) {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let (method, nothing) = (program.method(id), Contract::default());
        let own = contracts.by_method.get(&id);
        let is_implied = method.is_constructor() && self.constructs_freely(id.class);
        if !method.has_body() && !is_implied {
            return;
        }
        let body = BodyWriter::new(self.surroundings, &mut self.needs, &mut self.edits, id)
            .write(own.unwrap_or(&nothing));
        let (cases, slots) = self.case_calls(id, body.slots);
        let class = self.class_checks(id, slots);
        let purity = self.purity(id);
        if own.is_none() && cases[0].is_empty() && purity.is_empty() && class.returned.is_empty() {
            return;
        }
        let own = own.unwrap_or(&nothing);
        let [pre, post, signals] = cases;
        let (number, gate) = (self.checking.methods.len(), self.gate(id, own, pre.is_empty()));
        let watch = self.watch(id, &body);
        let if_valid = |statements: &str| match statements {
            "" => String::new(),
            _ => format!("if ({VALIDITY} != {FRAME}.NO) {{ {statements} }}"),
        };
        let non_null = own.non_null_result.map(|part| {
            format!("if ($result == null) $f.foundNull({});", contracts.first_site + part)
        });

        let (signature, visibility) =
            (Signature::of(method), Visibility::public_in(program, id.class));
        let header = |moment, name: &str, result, leading: &[&str]| {
            signature.at(moment).declare(visibility, result, &format!("{name}{number}"), leading)
        };
        let code = self.edits.members_of(program, id.class);
        code.push(&format!(
            "{} {{ {FRAME} $f = {CHECKS}.enter({number}, {slots}); \
             if ($f != null && $f.needsPrecondition()) {{ int $at = 0; {gate} {pre} {} $f.start(); }} return $f; }}",
            header(Moment::Entry, "enter", FRAME, &[]),
            if_valid(&[body.saves, class.enter, purity, watch].concat()),
        ));
        code.push(&format!(
            "{} {{ if ({CHECKS}.returning($f)) {{ {} {post} {} $f.finish(); }} }}",
            header(Moment::Return, "returned", "void", &[FRAME_PARAMETER]),
            if_valid(&non_null.unwrap_or_default()),
            if_valid(&class.returned),
        ));
        code.push(&format!(
            "{} {{ if ({CHECKS}.throwing($f, $thrown)) {{ {signals} {} $f.finish($thrown); }} }}",
            header(Moment::Throw, "threw", "void", &[FRAME_PARAMETER]),
            if_valid(&class.threw),
        ));
        self.write_pair_hooks(id, number);
        self.checking.methods.push(id);
    }

    /// An enum's objects are made by its initialiser, where nothing is checked. The constructors
    /// of a class in a method have parameters that the source does not show.
    fn constructs_freely(&self, class: usize) -> bool {
        let class = &self.surroundings.program.classes[class];
        class.span.is_some()
            && class.kind != ClassKind::Enum
            && matches!(class.nesting, Nesting::TopLevel | Nesting::Member)
    }

    /// Leaves in `$gate` whether the arguments that must not be null are not.
    fn gate(&mut self, id: MethodId, own: &Contract, is_the_only_case: bool) -> String {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let mut java = format!("int $gate = {FRAME}.YES;");
        for &part in &own.non_null_parameters {
            if let Role::NonNullParameter(index) = contracts.parts[part].role {
                let (site, name) =
                    (contracts.first_site + part, &program.method(id).parameters[index].name);
                java += &format!(
                    "if ($gate != {FRAME}.NO) $gate = $f.require($gate, {site}, {name} == null ? 1 : 0);"
                );
            }
        }
        if is_the_only_case {
            java += &format!("$f.enterCase($gate, {});", self.checking.counters);
            self.checking.counters += 1;
        }
        java
    }

    /// The calls of its own and its inherited cases at each moment, and the slot after theirs.
    fn case_calls(&self, id: MethodId, mut slot: usize) -> ([String; 3], usize) {
        let program = self.surroundings.program;
        let signature = Signature::of(program.method(id));
        let mut calls = [const { String::new() }; 3];
        for owner in program.lineage(id) {
            let Some(slots) = self.case_slots.get(&owner) else { continue };
            let at = slot.to_string();
            for (calls, moment) in
                calls.iter_mut().zip([Moment::Entry, Moment::Return, Moment::Throw])
            {
                let leading: &[&str] =
                    if moment == Moment::Entry { &["$f", &at, "$gate"] } else { &["$f", &at] };
                *calls += &(signature.at(moment).call(&checker_name(owner, moment), leading) + ";");
            }
            slot += slots;
        }
        (calls, slot)
    }

    fn purity(&self, id: MethodId) -> String {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let mut parts =
            program.lineage(id).filter_map(|owner| contracts.by_method.get(&owner)?.purity);
        let part = parts.find(|&part| contracts.is_checked(part));
        part.map(|part| format!("$f.list({VALIDITY}, {});", contracts.first_site + part))
            .unwrap_or_default()
    }

    /// Starts the log of writes, if any check of the method reads it.
    fn watch(&mut self, id: MethodId, body: &WrittenBody) -> String {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let parts = || {
            contracts
                .parts_of(program, id)
                .map(|(_, part)| part)
                .filter(|part| part.problem.is_none())
        };
        let asks_for_fresh = parts()
            .flat_map(super::super::part::Part::descendants)
            .any(|expr| matches!(expr.kind, ExprKind::Fresh(_)));
        let has_frame = parts().any(|part| {
            matches!((&part.role, &part.expr), (Role::Pure, _) | (Role::Assignable, Some(_)))
        });
        let is_needed_anyway = asks_for_fresh || body.has_loop_frame;
        if !is_needed_anyway && !has_frame {
            return String::new();
        }
        self.checking.logs_writes = true;
        let method = program.method(id);
        let receiver = (!method.is_static() && !method.is_constructor()).then_some("this");
        let objects = method.parameters.iter().filter(|parameter| {
            matches!(
                parameter.ty.shape,
                Shape::Object | Shape::Array { .. } | Shape::String | Shape::Enum { .. }
            )
        });
        let roots = receiver.into_iter().chain(objects.map(|parameter| parameter.name.as_str()));
        let roots: String = roots.map(|root| format!("$f.watchFrom({root});")).collect();
        format!("$f.watch({is_needed_anyway}); {roots}")
    }

    fn class_checks(&self, id: MethodId, first_slot: usize) -> ClassChecks {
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
                returned: once_built + &of_class,
                threw: String::new(),
            };
        }
        let on_exit =
            [of_object(Phase::Invariants), of_object(Phase::Constraints), of_class].concat();
        ClassChecks {
            enter: statics(Phase::Save).java + &of_object(Phase::Save),
            returned: on_exit.clone(),
            threw: on_exit,
        }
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
