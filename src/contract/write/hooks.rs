//! Writes the three methods that the agent calls for one method with a body.

use super::body::{BodyWriter, WrittenBody};
use super::cases::checker_name;
use super::class_checks::ClassChecks;
use super::{FRAME_PARAMETER, VALIDITY, Weaver};
use crate::contract::ast::ExprKind;
use crate::contract::contract::Contract;
use crate::contract::header::{Moment, Signature, Visibility};
use crate::contract::lower::{FRAME, Surroundings, admission_name};
use crate::contract::nullness::null_test;
use crate::contract::part::Role;
use crate::java::{ClassKind, MethodId, Nesting, Shape};

const CHECKS: &str = "jmlfuzz.runtime.contract.Checks";

/// The calls of the spec cases that bind a method.
#[derive(Default)]
pub struct CaseCalls {
    pub pre: String,
    pub post: String,
    pub signals: String,
    /// The first slot after theirs.
    pub slots: usize,
}

impl Weaver<'_> {
    pub(super) fn write_hooks(&mut self, id: MethodId) {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let (method, nothing) = (program.method(id), Contract::default());
        let own = contracts.by_method.get(&id);
        let is_implied = method.is_constructor() && self.constructs_freely(id.class);
        let is_for_lambdas = self.binds_lambdas(id);
        if !program.has_code(id) && !is_implied && !is_for_lambdas {
            return;
        }
        let body = BodyWriter::new(self.surroundings, &mut self.needs, &mut self.edits, id)
            .write(own.unwrap_or(&nothing));
        let mut cases = CaseCalls { slots: body.slots, ..CaseCalls::default() };
        self.add_case_calls(&mut cases, id, id, "");
        let has_cases = !cases.pre.is_empty();
        let is_adopted = self.add_adopted_cases(&mut cases, id);
        let CaseCalls { pre, mut post, mut signals, slots } = cases;
        let (mut class, mut purity) = (self.class_checks(id, slots), self.purity(id));
        if own.is_none() && pre.is_empty() && purity.is_empty() && class.returned.is_empty() {
            return;
        }
        let own = own.unwrap_or(&nothing);
        let mut non_null = self.result_checks(own);
        let is_skipped = contracts.skiprac(program, id).is_some();
        if is_skipped {
            signals = if has_cases { "$f.allowException();".to_owned() } else { String::new() };
            (post, purity, non_null, class) = <(_, _, _, ClassChecks)>::default();
        }
        let unwritten_case = match &is_adopted {
            _ if contracts.accepts_every_call(program, id) && has_cases => {
                Some("!$f.isOutermost()".to_owned())
            }
            _ if has_cases => None,
            Some(is_adopted) => Some(format!("!$f.isOutermost() || !({is_adopted})")),
            None => Some("true".to_owned()),
        };
        let (number, null_checks) =
            (self.checking.methods.len(), self.null_checks(id, own, unwritten_case));
        let watch = if is_skipped { String::new() } else { self.watch(id, &body) };
        let if_valid = |statements: &str| match statements {
            "" => String::new(),
            _ => format!("if ({VALIDITY} != {FRAME}.NO) {{ {statements} }}"),
        };

        let (signature, visibility) =
            (Signature::of(method), Visibility::public_in(program, id.class));
        let header = |moment, name: &str, result, leading: &[&str]| {
            signature.at(moment).declare(visibility, result, &format!("{name}{number}"), leading)
        };
        let code = self.edits.members_of(program, id.class);
        code.push(&format!(
            "{} {{ {FRAME} $f = {CHECKS}.enter({number}, {slots}); \
             if ($f != null && $f.needsPrecondition()) {{ int $at = 0; {null_checks} {pre} {} $f.start(); }} return $f; }}",
            header(Moment::Entry, "enter", FRAME, &[]),
            if_valid(&[body.saves, class.enter, purity, watch].concat()),
        ));
        code.push(&format!(
            "{} {{ if ({CHECKS}.returning($f)) {{ {} {post} {} $f.finish(); }} }}",
            header(Moment::Return, "returned", "void", &[FRAME_PARAMETER]),
            if_valid(&non_null),
            if_valid(&class.returned),
        ));
        code.push(&format!(
            "{} {{ if ({CHECKS}.throwing($f, $thrown)) {{ {signals} {} $f.finish($thrown); }} }}",
            header(Moment::Throw, "threw", "void", &[FRAME_PARAMETER]),
            if_valid(&class.threw),
        ));
        if is_for_lambdas {
            self.write_lambda_wrapper(id, number);
        }
        self.write_pair_hooks(id, number);
        self.checking.methods.push(id);
    }

    /// Writes the method by which a clause asks whether it may call this one.
    pub(super) fn write_admission(&mut self, id: MethodId) {
        let program = self.surroundings.program;
        let mut cases = CaseCalls::default();
        self.add_case_calls(&mut cases, id, id, "");
        let (signature, visibility) =
            (Signature::of(program.method(id)), Visibility::public_in(program, id.class));
        let header = signature.at(Moment::Entry);
        let header = header.declare(visibility, "void", &admission_name(id), &[FRAME_PARAMETER]);
        self.edits.members_of(program, id.class).push(&format!(
            "{header} {{ $f.reserve({}); int $nonNull = {FRAME}.YES; {} }}",
            cases.slots, cases.pre
        ));
    }

    fn result_checks(&self, own: &Contract) -> String {
        let contracts = self.surroundings.contracts;
        let check = |&part: &usize| {
            let Role::NonNullResult { level } = contracts.parts[part].role else { return None };
            let site = contracts.first_site + part;
            Some(format!("if ({}) $f.foundNull({site});", null_test("$result", level)))
        };
        own.non_null_results.iter().filter_map(check).collect()
    }

    /// An enum's objects are made by its initialiser, where nothing is checked. The constructors
    /// of a class in a method have parameters that the source does not show.
    pub(super) fn constructs_freely(&self, class: usize) -> bool {
        let class = &self.surroundings.program.classes[class];
        class.span.is_some()
            && class.kind != ClassKind::Enum
            && matches!(class.nesting, Nesting::TopLevel | Nesting::Member)
    }

    /// Leaves in `$nonNull` whether the arguments that must not be null are not. Under some
    /// condition, that is all that a call must meet.
    fn null_checks(
        &mut self,
        id: MethodId,
        own: &Contract,
        unwritten_case: Option<String>,
    ) -> String {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let mut java = format!("int $nonNull = {FRAME}.YES;");
        for &part in &own.non_null_parameters {
            if let Role::NonNullParameter { index, level } = contracts.parts[part].role {
                let (site, name) =
                    (contracts.first_site + part, &program.method(id).parameters[index].name);
                java += &format!(
                    "if ($nonNull != {FRAME}.NO) $nonNull = $f.require($nonNull, {site}, {} ? 1 : 0);",
                    null_test(name, level)
                );
            }
        }
        if let Some(condition) = unwritten_case {
            java +=
                &format!("if ({condition}) $f.enterCase($nonNull, {});", self.checking.counters);
            self.checking.counters += 1;
        }
        java
    }

    /// Adds the cases of a method, and those that it inherits, to the hooks of one that is it or
    /// implements it. The prefix stands before each call.
    pub(super) fn add_case_calls(
        &self,
        calls: &mut CaseCalls,
        id: MethodId,
        of: MethodId,
        prefix: &str,
    ) {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let signature = Signature::of(program.method(id));
        for owner in program.lineage(of).filter(|&it| contracts.cases_for(it, id).next().is_some())
        {
            let Some(slots) = self.case_slots.get(&owner) else { continue };
            let (at, is_own) = (calls.slots.to_string(), (owner == id).to_string());
            for (calls, moment, leading) in [
                (&mut calls.pre, Moment::Entry, &["$f", &at, "$nonNull", &is_own][..]),
                (&mut calls.post, Moment::Return, &["$f", &at]),
                (&mut calls.signals, Moment::Throw, &["$f", &at]),
            ] {
                let call = signature.at(moment).call(&checker_name(owner, moment), leading);
                *calls += &format!("{prefix}{call};");
            }
            calls.slots += slots;
        }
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
}
