//! Writes the methods that check contracts. They drive the agent's `Frame`.
//!
//! A contract becomes `pre`, `post` and `signals`, which call one small method for each part. A
//! method with a body also gets `enter`, `returned` and `threw`, which call those of its own
//! contract and of the ones it inherits. The agent calls these three from the method's bytecode.

use super::Contracts;
use super::ast::Problem;
use super::contract::{Case, Contract, Part, PartId, Role};
use super::keywords::Behavior;
use super::lower::{FRAME, Lowering};
use super::weave::{Code, Header, Mark, Moment, Visibility};
use crate::java::{Method, MethodId, Program};

const CHECKS: &str = "jmlfuzz.runtime.Checks";
const FRAME_PARAMETER: &str = "jmlfuzz.runtime.Frame $f";
const PARAMETERS: [&str; 2] = [FRAME_PARAMETER, "int $at"];
const ARGUMENTS: [&str; 2] = ["$f", "$at"];

fn suffix(id: MethodId) -> String {
    format!("{}_{}", id.class, id.index)
}

/// Writes the checkers of one contract.
pub struct ContractWriter<'a, 'w> {
    method: &'a Method,
    parts: &'a [Part],
    first_site: usize,
    lowering: Lowering<'a>,
    /// The number of the next coverage counter.
    counters: &'w mut u32,
    code: Code,
    /// The parts that turned out to be beyond the checker.
    problems: Vec<(PartId, Problem)>,
    pre: Vec<String>,
    saves: Vec<String>,
    post: Vec<String>,
    signals: Vec<String>,
}

pub struct WrittenContract {
    pub code: Code,
    pub slots: usize,
    pub problems: Vec<(PartId, Problem)>,
}

impl<'a, 'w> ContractWriter<'a, 'w> {
    pub fn new(
        method: &'a Method,
        contracts: &'a Contracts,
        lowering: Lowering<'a>,
        counters: &'w mut u32,
    ) -> Self {
        Self {
            method,
            parts: &contracts.parts,
            first_site: contracts.first_site,
            lowering,
            counters,
            code: Code::default(),
            problems: Vec::new(),
            pre: Vec::new(),
            saves: Vec::new(),
            post: Vec::new(),
            signals: Vec::new(),
        }
    }

    pub fn write(
        mut self,
        id: MethodId,
        contract: &Contract,
        visibility: Visibility,
    ) -> WrittenContract {
        for case in &contract.cases {
            self.case(case, "$gate", case.behavior, false);
        }
        self.pre.append(&mut self.saves);
        let with_gate = [FRAME_PARAMETER, "int $at", "int $gate"];
        for (name, moment, parameters, statements) in [
            ("pre", Moment::Entry, &with_gate[..], &self.pre),
            ("post", Moment::Return, &PARAMETERS, &self.post),
            ("signals", Moment::Throw, &PARAMETERS, &self.signals),
        ] {
            let header = Header { method: self.method, moment };
            let header =
                header.declare(visibility, "void", &format!("{name}{}", suffix(id)), parameters);
            self.code.push(&format!("{header} {{ {} }}", statements.concat()));
        }
        WrittenContract { code: self.code, slots: self.lowering.slots, problems: self.problems }
    }

    /// Gives the variable that tells whether the case applies.
    fn case(
        &mut self,
        case: &Case,
        outer: &str,
        behavior: Option<Behavior>,
        names_exceptions: bool,
    ) -> String {
        let slot = self.lowering.take_slot();
        let applies = format!("$case{slot}");
        self.pre.push(format!("int {applies} = {outer};"));
        for &part in &case.entry {
            let next = match self.part(part, &applies) {
                Some(result) => {
                    format!("$f.require({applies}, {}, {result})", self.first_site + part)
                }
                None => format!("{FRAME}.MAYBE"),
            };
            self.pre.push(format!("if ({applies} != {FRAME}.NO) {applies} = {next};"));
        }
        let names_exceptions =
            names_exceptions || !case.signals.is_empty() || !case.signals_only.is_empty();
        let mut on_throw = self.exception_clauses(case, &applies);
        if case.nested.is_empty() {
            self.pre.push(format!("$f.enterCase({applies}, {});", self.counters));
            *self.counters += 1;
            match behavior {
                Some(Behavior::Normal) => on_throw.push_str("$f.forbidException($applies);"),
                Some(Behavior::Exceptional) if !names_exceptions => {
                    on_throw.push_str("$f.allowException();");
                }
                _ => {}
            }
        } else {
            let inner = case.nested.iter().map(|inner| {
                self.case(inner, &applies, inner.behavior.or(behavior), names_exceptions)
            });
            let any = inner.reduce(|any, next| format!("java.lang.Math.max({any}, {next})"));
            self.pre.push(format!("{applies} = {};", any.unwrap_or_default()));
        }
        self.pre.push(format!("$f.setState($at + {slot}, {applies});"));

        let on_return: String =
            case.ensures.iter().map(|clause| self.clause(clause, &applies)).collect();
        for (statements, checks) in [(&mut self.post, on_return), (&mut self.signals, on_throw)] {
            if !checks.is_empty() {
                let test =
                    format!("int $applies = $f.state($at + {slot}); if ($applies != {FRAME}.NO)");
                statements.push(format!("{{ {test} {{ {checks} }} }}"));
            }
        }
        applies
    }

    fn exception_clauses(&mut self, case: &Case, applies: &str) -> String {
        let allow = "$f.allowException();";
        let mut checks = Vec::new();
        for &listed in &case.signals_only {
            let test = self.type_test(listed).unwrap_or_else(|| "true".to_owned());
            checks.push(format!("if ({test}) {allow} else $f.forbidException($applies);"));
        }
        for (exception, predicate) in &case.signals {
            checks.push(match self.type_test(*exception) {
                Some(test) => {
                    format!("if ({test}) {{ {allow} {} }}", self.clause(predicate, applies))
                }
                None => allow.to_owned(),
            });
        }
        checks.concat()
    }

    fn type_test(&self, part: PartId) -> Option<String> {
        let Part { role: Role::Thrown(types), problem: None, .. } = &self.parts[part] else {
            return None;
        };
        let tests = types.iter().map(|ty| format!(" || $thrown instanceof {}", ty.0));
        Some(std::iter::once("false".to_owned()).chain(tests).collect())
    }

    /// Judges the conjuncts of a clause up to the first that fails.
    fn clause(&mut self, conjuncts: &[PartId], applies: &str) -> String {
        let mut after_unchecked = false;
        let mut judgements = Vec::new();
        for &part in conjuncts {
            match self.part(part, applies) {
                Some(result) => judgements.push(format!(
                    "$f.ensure($applies, {}, {result}, {after_unchecked})",
                    self.first_site + part
                )),
                None => after_unchecked = true,
            }
        }
        if judgements.is_empty() {
            String::new()
        } else {
            format!("if ({}) {{}}", judgements.join(" && "))
        }
    }

    /// Writes a part's methods, and gives Java for its result. None if it is not checked.
    fn part(&mut self, id: PartId, applies: &str) -> Option<String> {
        let part = &self.parts[id];
        if part.problem.is_some() {
            return None;
        }
        let Some(expr) = &part.expr else { return Some("1".to_owned()) };
        let (body, saves) = self
            .lowering
            .part(part, expr)
            .map_err(|problem| self.problems.push((id, problem)))
            .ok()?;
        for save in saves {
            let call =
                self.method_for(id, &format!("save{id}_{}", save.slot), Moment::Entry, &save.body);
            self.saves.push(format!(
                "if ({applies} != {FRAME}.NO) $f.saved($at + {}, {call});",
                save.slot
            ));
        }
        Some(self.method_for(id, &format!("part{id}"), part.role.moment(), &body))
    }

    fn method_for(&mut self, part: PartId, name: &str, moment: Moment, body: &str) -> String {
        let header = Header { method: self.method, moment };
        self.code.marked(Mark::Part(part), |code| {
            code.push(&header.declare(Visibility::Private, "long", name, &PARAMETERS));
            code.push(body);
        });
        header.call(name, &ARGUMENTS)
    }
}

/// The three methods that the agent calls for one method with a body.
pub struct Hooks<'a> {
    pub id: MethodId,
    pub number: usize,
    pub own: &'a Contract,
    /// Each contract that has spec cases, with the slots that it needs.
    pub contracts: Vec<(MethodId, usize)>,
}

impl Hooks<'_> {
    pub fn write(&self, program: &Program, contracts: &Contracts, counters: &mut u32) -> String {
        let method = program.method(self.id);
        let visibility = Visibility::public_in(program, self.id.class);
        let number = self.number;
        let hook = |moment, name: &str, result, leading: &[&str]| {
            Header { method, moment }.declare(
                visibility,
                result,
                &format!("{name}{number}"),
                leading,
            )
        };

        let slots: usize = self.contracts.iter().map(|&(_, slots)| slots).sum();
        let mut pre = vec![format!("int $gate = {FRAME}.YES;")];
        for &part in &self.own.non_null_parameters {
            if let Role::NonNullParameter(index) = contracts.parts[part].role {
                let site = contracts.first_site + part;
                let result = format!("{} == null ? 1 : 0", method.parameters[index].name);
                pre.push(format!(
                    "if ($gate != {FRAME}.NO) $gate = $f.require($gate, {site}, {result});"
                ));
            }
        }
        if self.contracts.is_empty() {
            pre.push(format!("$f.enterCase($gate, {counters});"));
            *counters += 1;
        }
        let (pre, cases) = (pre.concat(), self.calls(method, Moment::Entry, "pre"));
        let enter = format!(
            "{} {{ {FRAME} $f = {CHECKS}.enter({number}, {slots}); \
             if ($f != null && $f.needsPrecondition()) {{ {pre} {cases} $f.start(); }} return $f; }}",
            hook(Moment::Entry, "enter", FRAME, &[])
        );

        let non_null = self.own.non_null_result.map(|part| {
 let site = contracts.first_site + part;
            format!("if ($result == null && $f.validity() != {FRAME}.NO) $f.ensure($f.validity(), {site}, 1, false);")
        });
        let returned = format!(
            "{} {{ if ({CHECKS}.returning($f)) {{ {} {} $f.finish(); }} }}",
            hook(Moment::Return, "returned", "void", &[FRAME_PARAMETER]),
            non_null.unwrap_or_default(),
            self.calls(method, Moment::Return, "post"),
        );
        let threw = format!(
            "{} {{ if ({CHECKS}.throwing($f, $thrown)) {{ {} $f.finish($thrown); }} }}",
            hook(Moment::Throw, "threw", "void", &[FRAME_PARAMETER]),
            self.calls(method, Moment::Throw, "signals"),
        );
        [enter, returned, threw].concat()
    }

    fn calls(&self, method: &Method, moment: Moment, name: &str) -> String {
        let mut first_slot = 0;
        let mut calls = Vec::new();
        for &(owner, slots) in &self.contracts {
            let at = first_slot.to_string();
            let leading = ["$f", &at, "$gate"];
            let leading = &leading[..if moment == Moment::Entry { 3 } else { 2 }];
            calls.push(
                Header { method, moment }.call(&format!("{name}{}", suffix(owner)), leading) + ";",
            );
            first_slot += slots;
        }
        calls.concat()
    }
}
