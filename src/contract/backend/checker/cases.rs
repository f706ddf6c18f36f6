//! Writes `pre`, `post` and `signals` for the spec cases of a contract, and the calls of these from
//! each method that the contract binds.

use super::conjuncts::{ConjunctWriter, declare};
use super::{Context, Output};
use crate::contract::model::{
    Behavior, ConjunctId, MethodSpec, Moment, Role, Signals, Signature, SpecCase,
};
use crate::contract::runtime::{BUILTINS, CHECKED_CALL, COUNTS, MEASURES, PAIRS};
use crate::contract::weave::{Code, Header, Visibility, emit};
use crate::java::MethodId;
use std::collections::{BTreeMap, HashMap};

pub const ALLOW_EXCEPTION: &str = "$call.allowException();";
const FORBID_EXCEPTION: &str = "$call.forbidException($applies);";

/// The name of the method that evaluates a method's precondition, and nothing else.
pub fn admission_name(id: MethodId) -> String {
    format!("admission{}_{}", id.class, id.index)
}

/// Statements for the entry of a call, for its return, and for an exception.
#[derive(Default)]
pub struct Stages {
    pub pre: Code,
    pub post: Code,
    pub signals: Code,
}

impl Stages {
    /// Each with its moment, and the name of the checker that a contract has for it.
    fn named(&mut self, owner: MethodId) -> [(&mut Code, Moment, String); 3] {
        let name = |stage| format!("{stage}{}_{}", owner.class, owner.index);
        [
            (&mut self.pre, Moment::Entry, name("pre")),
            (&mut self.post, Moment::Return, name("post")),
            (&mut self.signals, Moment::Throw, name("signals")),
        ]
    }
}

/// The calls of the contracts that bind one method.
#[derive(Default)]
pub struct CaseCalls {
    pub stages: Stages,
    /// The first slot after those of these contracts.
    pub slots: usize,
}

/// The contracts whose checkers have been written.
pub(super) struct Cases<'a> {
    cx: Context<'a>,
    /// How many slots each needs.
    slots: HashMap<MethodId, usize>,
    /// In `class C extends B implements I`, a method of `B` may implement one of `I`, and must then
    /// meet its contract on objects of `C`. This maps `B.m` to `I.m`, and that to each such `C`.
    adoptions: HashMap<MethodId, BTreeMap<MethodId, Vec<usize>>>,
}

impl<'a> Cases<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        let Context { program, contracts, .. } = cx;
        let mut adoptions: HashMap<_, BTreeMap<_, Vec<_>>> = HashMap::new();
        for heir in 0..program.classes.len() {
            for (inherited, implemented) in program.adoptions(heir) {
                if contracts.has_cases(program, implemented)
                    && program.can_name(inherited.class, implemented.class)
                {
                    adoptions
                        .entry(inherited)
                        .or_default()
                        .entry(implemented)
                        .or_default()
                        .push(heir);
                }
            }
        }
        Self { cx, slots: HashMap::new(), adoptions }
    }

    /// `pre` is passed whether the rules against null are met, and whether the caller is the
    /// contract's own method and not an override.
    pub fn write(&mut self, out: &mut Output, id: MethodId, spec: &MethodSpec) {
        if spec.cases.is_empty() {
            return;
        }
        let (program, first_counter) = (self.cx.program, out.checking.counters);
        let mut writer =
            CaseWriter { conjuncts: ConjunctWriter::new(self.cx, out), stages: Stages::default() };
        let only_if_own = format!("($isOwn ? $nonNull : {CHECKED_CALL}.NO)");
        for case in &spec.cases {
            let applies = if case.binds_only_own_body { &only_if_own } else { "$nonNull" };
            writer
                .case(case, Outer { applies, behavior: None, names_exceptions: false, frame: &[] });
        }
        let CaseWriter { mut conjuncts, mut stages } = writer;
        stages.pre.append(&conjuncts.saves);
        let (signature, visibility) =
            (Signature::of(program.method(id)), Visibility::public_in(program, id.class));
        for (statements, moment, name) in stages.named(id) {
            let parameters = ["int $at", "int $nonNull", "boolean $isOwn"];
            let parameters = if moment == Moment::Entry { &parameters } else { &parameters[..1] };
            let head =
                declare(Header::new(&signature, moment), visibility, "void", &name, parameters);
            conjuncts.members.block(&head, statements);
        }
        conjuncts.add_members_to(id.class);
        self.slots.insert(id, conjuncts.slots.taken);
        out.checking.case_counters.push((id, first_counter..out.checking.counters));
    }

    /// The calls of a method's own and inherited contracts, whose slots start at `first_slot`.
    pub fn calls(&self, id: MethodId, first_slot: usize) -> CaseCalls {
        let mut calls = CaseCalls { slots: first_slot, ..CaseCalls::default() };
        self.add_calls(&mut calls, id, id, "");
        calls
    }

    /// Adds the contracts that bind a method only in some subclasses. Gives Java that tells whether
    /// the receiver is of one of those.
    pub fn add_adopted(&self, calls: &mut CaseCalls, id: MethodId) -> Option<String> {
        let classes = &self.cx.program.classes;
        let mut conditions = Vec::new();
        for (&implemented, heirs) in self.adoptions.get(&id)? {
            let test = |&heir: &usize| {
                format!("{BUILTINS}.isExactly(this, \"{}\")", classes[heir].binary_name)
            };
            let is_heir = heirs.iter().map(test).collect::<Vec<_>>().join(" || ");
            let interface = &classes[implemented.class].name;
            let prefix = format!("if ({is_heir}) (({interface}) (java.lang.Object) this).");
            self.add_calls(calls, id, implemented, &prefix);
            conditions.push(is_heir);
        }
        Some(conditions.join(" || "))
    }

    /// Adds calls from the method `id` to the contracts of `specified` and of what that overrides.
    fn add_calls(&self, calls: &mut CaseCalls, id: MethodId, specified: MethodId, prefix: &str) {
        let Context { program, contracts, .. } = self.cx;
        let binds = |&owner: &MethodId| contracts.cases_binding(owner, id).next().is_some();
        for owner in program.lineage(specified).filter(binds) {
            let Some(slots) = self.slots.get(&owner) else { continue };
            let signature = Signature::of(program.method(id));
            let arguments =
                ["$call", &calls.slots.to_string(), "$nonNull", &(owner == id).to_string()];
            for (statements, moment, name) in calls.stages.named(owner) {
                let arguments = if moment == Moment::Entry { &arguments } else { &arguments[..2] };
                emit!(
                    statements,
                    "{prefix}{};",
                    Header::new(&signature, moment).call(&name, arguments)
                );
            }
            calls.slots += slots;
        }
    }

    /// Writes the method by which a clause asks whether it may call the method `id`.
    pub fn write_admission(&self, out: &mut Output, id: MethodId) {
        let (program, calls) = (self.cx.program, self.calls(id, 0));
        let (signature, visibility) =
            (Signature::of(program.method(id)), Visibility::public_in(program, id.class));
        let code = out.edits.members_of(program, id.class);
        code.open(&declare(
            Header::new(&signature, Moment::Entry),
            visibility,
            "void",
            &admission_name(id),
            &[],
        ));
        emit!(code, "$call.reserve({});", calls.slots);
        emit!(code, "int $nonNull = {CHECKED_CALL}.YES;");
        code.append(&calls.stages.pre);
        code.close();
    }
}

/// Writes the cases of one contract.
struct CaseWriter<'a> {
    conjuncts: ConjunctWriter<'a>,
    stages: Stages,
}

/// What a nested case takes over from the cases around it.
#[derive(Clone, Copy)]
struct Outer<'a> {
    /// Java for whether they apply.
    applies: &'a str,
    behavior: Option<Behavior>,
    names_exceptions: bool,
    /// Each frame clause, with the Java that lists its locations.
    frame: &'a [(ConjunctId, Option<String>)],
}

impl CaseWriter<'_> {
    /// Gives the variable that tells whether the case applies. A slot keeps that for the exit.
    fn case(&mut self, case: &SpecCase, outer: Outer<'_>) -> String {
        let slot = self.conjuncts.slots.take();
        let applies = format!("$case{slot}");
        emit!(self.stages.pre, "int {applies} = {};", outer.applies);
        for &id in &case.entry {
            let next = match self.conjuncts.result(id, &applies) {
                Some(result) => format!("$call.require({applies}, {id}, {result})"),
                None => format!("{CHECKED_CALL}.MAYBE"),
            };
            emit!(self.stages.pre, "if ({applies} != {CHECKED_CALL}.NO) {applies} = {next};");
        }
        for &id in &case.measures {
            let Some(result) = self.conjuncts.result(id, &applies) else { continue };
            let (slot, result) = (
                self.conjuncts.slots.take(),
                format!("{applies} == {CHECKED_CALL}.NO ? 0 : {result}"),
            );
            emit!(
                self.stages.pre,
                "{MEASURES}.judge($call, $at + {slot}, {applies}, {id}, {result});"
            );
        }
        let own_frame = case.assignable.iter().map(|&id| (id, self.conjuncts.result(id, &applies)));
        let frame: Vec<_> = outer.frame.iter().cloned().chain(own_frame).collect();
        let own = Outer {
            applies: &applies,
            behavior: case.behavior.or(outer.behavior),
            names_exceptions: outer.names_exceptions
                || case.signals.len() + case.signals_only.len() > 0,
            frame: &frame,
        };
        let mut on_throw = self.exception_clauses(case, &applies);
        if case.nested.is_empty() {
            self.innermost_case(case, own, &mut on_throw);
        } else {
            let inner = case.nested.iter().map(|inner| self.case(inner, own));
            let any = inner.reduce(|any, next| format!("java.lang.Math.max({any}, {next})"));
            emit!(self.stages.pre, "{applies} = {};", any.unwrap_or_default());
        }
        emit!(self.stages.pre, "$call.setState($at + {slot}, {applies});");
        for clause in &case.two_runs {
            emit!(self.stages.pre, "{PAIRS}.entered({}, {applies});", clause.claims[0]);
        }

        let on_return = case.ensures.iter().map(|it| self.conjuncts.clause(it, &applies)).collect();
        for (statements, checks) in
            [(&mut self.stages.post, on_return), (&mut self.stages.signals, on_throw)]
        {
            if !checks.is_empty() {
                statements.open("");
                emit!(statements, "int $applies = $call.state($at + {slot});");
                statements.block(&format!("if ($applies != {CHECKED_CALL}.NO)"), &checks);
                statements.close();
            }
        }
        applies
    }

    /// Only a case without nested ones is complete: it makes a call valid, and has a whole frame.
    fn innermost_case(&mut self, case: &SpecCase, own: Outer<'_>, on_throw: &mut Code) {
        let (applies, pre) = (own.applies, &mut self.stages.pre);
        emit!(pre, "$call.enterCase({applies}, {});", self.conjuncts.out.next_counter());
        let (clauses, listings): (Vec<_>, Vec<_>) = own.frame.iter().cloned().unzip();
        if self.conjuncts.is_restrictive(&clauses) {
            pre.open(&format!("if ({applies} != {CHECKED_CALL}.NO)"));
            emit!(pre, "$call.list({applies}, {});", clauses[0]);
            for result in listings.into_iter().flatten() {
                emit!(pre, "$call.listed({result});");
            }
            pre.close();
        }
        if let Some(id) = case.counted_as {
            emit!(pre, "{COUNTS}.entered({applies}, {id});");
        }
        match own.behavior {
            Some(Behavior::Normal) => on_throw.line(FORBID_EXCEPTION),
            Some(Behavior::Exceptional) if !own.names_exceptions => on_throw.line(ALLOW_EXCEPTION),
            Some(Behavior::Exceptional | Behavior::Any) | None => {}
        }
    }

    /// A clause whose types are not understood allows every exception.
    fn exception_clauses(&mut self, case: &SpecCase, applies: &str) -> Code {
        let mut code = Code::default();
        for &id in case.ensures.iter().flatten() {
            if matches!(self.conjuncts.conjunct(id).role, Role::MustThrow) {
                emit!(code, "{COUNTS}.judged({id}, true);");
            }
        }
        for &id in &case.signals_only {
            let test = self
                .type_test(id)
                .map_or("true".to_owned(), |it| format!("{COUNTS}.judged({id}, {it})"));
            emit!(code, "if ({test}) {ALLOW_EXCEPTION}");
            emit!(code, "else {FORBID_EXCEPTION}");
        }
        for Signals { exception, predicate } in &case.signals {
            let Some(test) = self.type_test(*exception) else {
                code.line(ALLOW_EXCEPTION);
                continue;
            };
            code.open(&format!("if ({test})"));
            code.line(ALLOW_EXCEPTION);
            emit!(code, "{COUNTS}.judged({exception}, true);");
            code.append(&self.conjuncts.clause(predicate, applies));
            code.close();
        }
        code
    }

    fn type_test(&self, id: ConjunctId) -> Option<String> {
        let conjunct = self.conjuncts.conjunct(id);
        let (Role::Thrown(types), None) = (&conjunct.role, &conjunct.problem) else { return None };
        let tests = types.iter().map(|ty| format!(" || $thrown instanceof {}", ty.written));
        Some(std::iter::once("false".to_owned()).chain(tests).collect())
    }
}
