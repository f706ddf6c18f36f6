//! Writes the hooks of a method: `enter`, `returned` and `threw`, which the agent calls from the
//! method's bytecode. They call every checker that binds the method.

use super::body::{self, WrittenBody};
use super::cases::{ALLOW_EXCEPTION, CaseCalls, Cases, Stages};
use super::companions::Calls;
use super::conjuncts::null_test;
use super::invariants::{ClassCheckers, constructs_freely};
use super::{Context, Output, VALIDITY, pairs};
use crate::contract::model::outside::{can_be_checked, outside_signature};
use crate::contract::model::{Conjunct, ExprKind, MethodSpec, Moment, Role, Signature};
use crate::contract::runtime::{CHECKED_CALL, CHECKS};
use crate::contract::weave::{Code, Header, Visibility, emit, open};
use crate::java::{ClassKind, MethodId, Shape};

pub(super) struct Hooks<'a> {
    pub cx: Context<'a>,
    pub cases: &'a Cases<'a>,
    pub class_checkers: &'a ClassCheckers<'a>,
}

impl Hooks<'_> {
    /// Writes nothing for a method that nothing binds.
    pub fn write(&self, out: &mut Output, id: MethodId) {
        let Context { program, contracts, .. } = self.cx;
        let is_implied =
            program.method(id).is_constructor() && constructs_freely(program, id.class);
        let binds_lambdas = self.binds_lambdas(id);
        // A stub of an abstract method calls these hooks too.
        let is_needed = binds_lambdas || is_implied || contracts.has_cases(program, id);
        if !program.has_code(id) && !is_needed {
            return self.write_in_companion(out, id);
        }
        let (own, nothing) =
            (contracts.methods.get(&id).filter(|it| it.has_jml()), MethodSpec::default());
        let spec = own.unwrap_or(&nothing);
        let body = body::write(self.cx, out, id, &spec.points);
        let mut calls = self.cases.calls(id, body.slots);
        let has_cases = !calls.stages.pre.is_empty();
        let is_adopted = self.cases.add_adopted(&mut calls, id);
        let CaseCalls { stages: mut cases, slots } = calls;
        let (mut class, purity) = (self.class_checkers.around(id, slots), self.purity(id));
        if own.is_none() && cases.pre.is_empty() && purity.is_empty() && class.post.is_empty() {
            return self.write_in_companion(out, id);
        }
        let signature = Signature::of(program.method(id));
        let annotated = Calls::of(self.cx, id, &signature);
        // Under this Java condition, a call need meet no written case.
        let is_unspecified = match is_adopted {
            _ if has_cases => {
                contracts.accepts_every_call(program, id).then(|| "!$call.isOutermost()".to_owned())
            }
            Some(is_adopted) => Some(format!("!$call.isOutermost() || !({is_adopted})")),
            None => Some("true".to_owned()),
        };
        let mut pre = self.argument_checks(spec);
        pre.append(&annotated.pre);
        if let Some(condition) = is_unspecified {
            emit!(pre, "if ({condition}) $call.enterCase($nonNull, {});", out.next_counter());
        }
        pre.append(&cases.pre);

        let (mut saves, mut result_checks) = (body.saves.clone(), Code::default());
        if contracts.is_skipped(program, id) {
            let signals =
                if has_cases { Code::statement(ALLOW_EXCEPTION) } else { Code::default() };
            (cases, class) = (Stages { signals, ..Stages::default() }, Stages::default());
        } else {
            saves = [saves, class.pre, purity, self.watch(out, id, &body)].into_iter().collect();
            result_checks =
                [self.result_checks(spec), annotated.post, annotated.fields].into_iter().collect();
        }
        let if_valid =
            |checks: &Code| checks.under(&format!("if ({VALIDITY} != {CHECKED_CALL}.NO)"));
        let stages = Stages {
            pre: [pre, if_valid(&saves)].into_iter().collect(),
            post: [if_valid(&result_checks), cases.post, if_valid(&class.post)]
                .into_iter()
                .collect(),
            signals: [cases.signals, if_valid(&class.signals)].into_iter().collect(),
        };
        let number = out.checking.methods.len();
        out.checking.methods.push(id);
        let (code, visibility) =
            (out.edits.members_of(program, id.class), Visibility::public_in(program, id.class));
        write_methods(code, (&signature, visibility), (number, slots), &stages, &[]);
        if binds_lambdas {
            self.write_lambda_wrapper(out, id, number);
        }
        pairs::write_hooks(self.cx, out, id, number);
    }

    /// For a method that only annotations bind, if any do. A stub calls those of an abstract method.
    fn write_in_companion(&self, out: &mut Output, id: MethodId) {
        let Context { program, contracts, .. } = self.cx;
        let is_annotated =
            contracts.inherited_specs(program, id).any(|(_, it)| !it.annotated.is_empty());
        let has_fields =
            program.with_supertypes(id.class).any(|it| contracts.classes.contains_key(&it));
        if !(is_annotated || has_fields) || !can_be_checked(program, id) {
            return;
        }
        let signature = outside_signature(program, id);
        let calls = Calls::of(self.cx, id, &signature);
        if calls.is_empty() {
            return;
        }
        let mut pre = Code::statement(&format!("int $nonNull = {CHECKED_CALL}.YES;"));
        pre.append(&calls.pre);
        emit!(pre, "$call.enterCase($nonNull, {});", out.next_counter());
        let receiver: &[_] =
            if calls.fields.is_empty() { &[] } else { &["java.lang.Object $this"] };
        let post: Code = [calls.post, calls.fields].into_iter().collect();
        let post = post.under(&format!("if ({VALIDITY} != {CHECKED_CALL}.NO)"));
        let (number, stages) =
            (out.checking.methods.len(), Stages { pre, post, ..Stages::default() });
        out.checking.methods.push(id);
        out.checking.in_companions.insert(id);
        let code = out.companions.entry(id.class).or_default();
        write_methods(code, (&signature, Visibility::Public), (number, 0), &stages, receiver);
    }

    /// Leaves in `$nonNull` whether the arguments meet the rules against null.
    fn argument_checks(&self, spec: &MethodSpec) -> Code {
        let mut code = Code::statement(&format!("int $nonNull = {CHECKED_CALL}.YES;"));
        for &id in &spec.non_null_parameters {
            let conjunct = &self.cx.contracts.conjuncts[id];
            if let Role::NonNullParameter { index, level } = conjunct.role {
                let is_null = null_test(&conjunct.scope.signature.parameters[index].name, level);
                emit!(
                    code,
                    "if ($nonNull != {CHECKED_CALL}.NO) $nonNull = $call.require($nonNull, {id}, {is_null} ? 1 : 0);"
                );
            }
        }
        code
    }

    fn result_checks(&self, spec: &MethodSpec) -> Code {
        let mut code = Code::default();
        for &id in &spec.non_null_results {
            if let Role::NonNullResult { level } = self.cx.contracts.conjuncts[id].role {
                emit!(code, "if ({}) $call.foundNull({id});", null_test("$result", level));
            }
        }
        code
    }

    /// `pure` is a frame condition with no location in it.
    fn purity(&self, id: MethodId) -> Code {
        let Context { program, contracts, .. } = self.cx;
        let mut all = contracts.inherited_specs(program, id).filter_map(|(_, spec)| spec.purity);
        let pure = all.find(|&id| contracts.is_checked(id));
        pure.map(|id| Code::statement(&format!("$call.list({VALIDITY}, {id});")))
            .unwrap_or_default()
    }

    /// Starts the log of writes, if any check of the method reads it. Only what the receiver and
    /// the arguments lead to counts as old.
    fn watch(&self, out: &mut Output, id: MethodId, body: &WrittenBody) -> Code {
        let Context { program, contracts, .. } = self.cx;
        let checked = || contracts.conjuncts_of(program, id).filter(|it| it.problem.is_none());
        let mut exprs = checked().flat_map(Conjunct::descendants);
        let is_always_needed =
            body.has_loop_frame || exprs.any(|it| matches!(it.kind, ExprKind::Fresh(_)));
        let has_frame = checked()
            .any(|it| matches!(it.role, Role::Pure | Role::Assignable) && !it.allows_everything());
        if !is_always_needed && !has_frame {
            return Code::default();
        }
        out.checking.logs_writes = true;
        let method = program.method(id);
        let receiver = (!method.is_static() && !method.is_constructor()).then_some("this");
        let objects = method.parameters.iter().filter(|it| {
            it.ty.may_be_mutable() || matches!(it.ty.shape, Shape::String | Shape::Enum { .. })
        });
        let mut code = Code::statement(&format!("$call.watch({is_always_needed});"));
        for root in receiver.into_iter().chain(objects.map(|it| it.name.as_str())) {
            emit!(code, "$call.watchFrom({root});");
        }
        code
    }

    /// Whether a method has a contract, and is the one that a lambda of its interface implements.
    fn binds_lambdas(&self, id: MethodId) -> bool {
        let Context { program, contracts, .. } = self.cx;
        let is_own_and_abstract = |&other: &MethodId| {
            let method = program.method(other);
            !method.has_body() && !["equals", "hashCode", "toString"].contains(&&*method.name)
        };
        program.classes[id.class].kind == ClassKind::Interface
            && program.methods_of(id.class).filter(is_own_and_abstract).eq([id])
            && (contracts.has_cases(program, id) || contracts.is_pure(program, id))
    }

    /// A lambda has no bytecode of the method to put hooks into. So the interface gains a method
    /// that makes the call between the hooks, and the agent's `LambdaContracts` routes each lambda
    /// through that.
    fn write_lambda_wrapper(&self, out: &mut Output, id: MethodId, number: usize) {
        let method = self.cx.program.method(id);
        let signature = Signature::of(method);
        let hook = |moment, name: &str, leading: &[&str]| {
            Header::new(&signature, moment).call(&format!("{name}{number}"), leading)
        };
        let (name, result) = (format!("lambda{number}${}", method.name), &method.result.text);
        let head = Header::new(&signature, Moment::Entry).declare(
            Visibility::InInterface,
            result,
            &name,
            &[],
        );
        let arguments: Vec<_> = method.parameters.iter().map(|it| it.name.as_str()).collect();
        let (declaration, assignment, end) = match signature.result {
            Some(_) => (format!("{result} $result;"), "$result = ", "return $result;"),
            None => Default::default(),
        };
        let code = out.edits.members_of(self.cx.program, id.class);
        open!(code, "{head} throws java.lang.Throwable");
        emit!(code, "{CHECKED_CALL} $call = {};", hook(Moment::Entry, "enter", &[]));
        code.line(&declaration);
        code.open("try");
        emit!(code, "{assignment}{}({});", method.name, arguments.join(", "));
        code.chain("catch (java.lang.Throwable $thrown)");
        emit!(code, "{};", hook(Moment::Throw, "threw", &["$call"]));
        code.line("throw $thrown;");
        code.close();
        emit!(code, "{};", hook(Moment::Return, "returned", &["$call"]));
        code.line(end);
        code.close();
    }
}

/// The hooks end in `number`, and need so many slots. `receiver` is what a static `returned` takes
/// before all else.
fn write_methods(
    code: &mut Code,
    (signature, visibility): (&Signature, Visibility),
    (number, slots): (usize, usize),
    stages: &Stages,
    receiver: &[&str],
) {
    let entry = Header::new(signature, Moment::Entry);
    code.open(&entry.declare(visibility, CHECKED_CALL, &format!("enter{number}"), &[]));
    emit!(code, "{CHECKED_CALL} $call = {CHECKS}.enter({number}, {slots});");
    // The fuzzer evaluates the precondition before its call, and that call then skips it.
    code.open("if ($call != null && $call.needsPrecondition())");
    code.line("int $at = 0;");
    code.append(&stages.pre);
    code.line("$call.start();");
    code.close();
    code.line("return $call;");
    code.close();

    for (moment, name, test, checks, outcome) in [
        (Moment::Return, "returned", "returning($call)", &stages.post, ""),
        (Moment::Throw, "threw", "throwing($call, $thrown)", &stages.signals, "$thrown"),
    ] {
        let header = Header::new(signature, moment);
        let (own, call) = (
            if moment == Moment::Return { receiver } else { &[] },
            format!("{CHECKED_CALL} $call"),
        );
        code.open(&header.declare(
            visibility,
            "void",
            &format!("{name}{number}"),
            &[own, &[&call]].concat(),
        ));
        open!(code, "if ({CHECKS}.{test})");
        code.append(checks);
        emit!(code, "$call.finish({outcome});");
        code.close();
        code.close();
    }
}
