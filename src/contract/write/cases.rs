//! Writes `pre`, `post` and `signals` for the spec cases of a method.

use super::pairs::PAIRS;
use super::parts::PartWriter;
use super::{FRAME_PARAMETER, PARAMETERS, Weaver};
use crate::contract::contract::{Case, Contract};
use crate::contract::header::{Moment, Signature, Visibility};
use crate::contract::keywords::Behavior;
use crate::contract::lower::{COUNTS, FRAME};
use crate::contract::part::{Part, PartId, Role};
use crate::java::MethodId;

/// The name of the method that checks a contract's cases at a moment.
pub fn checker_name(id: MethodId, moment: Moment) -> String {
    let name = match moment {
        Moment::Entry => "pre",
        Moment::Midway | Moment::Return => "post",
        Moment::Throw => "signals",
    };
    format!("{name}{}_{}", id.class, id.index)
}

impl Weaver<'_> {
    pub(super) fn write_cases(&mut self, id: MethodId, contract: &Contract) {
        if contract.cases.is_empty() {
            return;
        }
        let (program, first_counter) = (self.surroundings.program, self.checking.counters);
        let parts = PartWriter::new(self.surroundings, &mut self.needs);
        let mut writer = CaseWriter {
            parts,
            counters: &mut self.checking.counters,
            pre: String::new(),
            post: String::new(),
            signals: String::new(),
        };
        for case in &contract.cases {
            let applies = if case.binds_only_own_body {
                &format!("($isOwn ? $nonNull : {FRAME}.NO)")
            } else {
                "$nonNull"
            };
            writer
                .case(case, Outer { applies, behavior: None, names_exceptions: false, frame: &[] });
        }
        let CaseWriter { parts, pre, post, signals, .. } = writer;
        let code = self.edits.members_of(program, id.class);
        code.append(&parts.code);
        let (signature, visibility) =
            (Signature::of(program.method(id)), Visibility::public_in(program, id.class));
        let parameters = [FRAME_PARAMETER, "int $at", "int $nonNull", "boolean $isOwn"];
        for (moment, parameters, statements) in [
            (Moment::Entry, &parameters[..], pre + &parts.saves),
            (Moment::Return, &PARAMETERS, post),
            (Moment::Throw, &PARAMETERS, signals),
        ] {
            let header = signature.at(moment).declare(
                visibility,
                "void",
                &checker_name(id, moment),
                parameters,
            );
            code.push(&format!("{header} {{ {statements} }}"));
        }
        self.case_slots.insert(id, parts.slots.taken);
        self.checking.case_counters.push((id, first_counter..self.checking.counters));
    }
}

struct CaseWriter<'a> {
    parts: PartWriter<'a>,
    /// The number of the next coverage counter.
    counters: &'a mut u32,
    pre: String,
    post: String,
    signals: String,
}

/// What a nested case takes over from those around it.
#[derive(Clone, Copy)]
struct Outer<'a> {
    applies: &'a str,
    behavior: Option<Behavior>,
    names_exceptions: bool,
    /// Each frame clause, with the Java that lists its locations.
    frame: &'a [(PartId, Option<String>)],
}

impl CaseWriter<'_> {
    /// Gives the variable that tells whether the case applies.
    fn case(&mut self, case: &Case, outer: Outer<'_>) -> String {
        let slot = self.parts.slots.take();
        let applies = format!("$case{slot}");
        self.pre += &format!("int {applies} = {};", outer.applies);
        for &part in &case.entry {
            let next = match self.parts.result(part, &applies) {
                Some(result) => {
                    format!("$f.require({applies}, {}, {result})", self.parts.site(part))
                }
                None => format!("{FRAME}.MAYBE"),
            };
            self.pre += &format!("if ({applies} != {FRAME}.NO) {applies} = {next};");
        }
        let own_frame =
            case.assignable.iter().map(|&part| (part, self.parts.result(part, &applies)));
        let frame: Vec<_> = outer.frame.iter().cloned().chain(own_frame).collect();
        let own = Outer {
            applies: &applies,
            behavior: case.behavior.or(outer.behavior),
            names_exceptions: outer.names_exceptions
                || !case.signals.is_empty()
                || !case.signals_only.is_empty(),
            frame: &frame,
        };
        let mut on_throw = self.exception_clauses(case, &applies);
        if case.nested.is_empty() {
            on_throw += self.innermost_case(own);
            if let Some(part) = case.first_part {
                self.pre += &format!("{COUNTS}.entered({applies}, {});", self.parts.site(part));
            }
        } else {
            let inner = case.nested.iter().map(|inner| self.case(inner, own));
            let any = inner.reduce(|any, next| format!("java.lang.Math.max({any}, {next})"));
            self.pre += &format!("{applies} = {};", any.unwrap_or_default());
        }
        self.pre += &format!("$f.setState($at + {slot}, {applies});");
        for clause in &case.two_runs {
            let site = self.parts.site(clause.claims[0]);
            self.pre += &format!("{PAIRS}.entered({site}, {applies});");
        }

        let on_return: String =
            case.ensures.iter().map(|clause| self.parts.clause(clause, &applies)).collect();
        for (statements, checks) in [(&mut self.post, on_return), (&mut self.signals, on_throw)] {
            if !checks.is_empty() {
                *statements += &format!(
                    "{{ int $applies = $f.state($at + {slot}); if ($applies != {FRAME}.NO) {{ {checks} }} }}"
                );
            }
        }
        applies
    }

    /// Gives what its behavior says about any exception.
    fn innermost_case(
        &mut self,
        Outer { applies, behavior, names_exceptions, frame }: Outer<'_>,
    ) -> &'static str {
        self.pre += &format!("$f.enterCase({applies}, {});", self.counters);
        *self.counters += 1;
        let (clauses, listings): (Vec<_>, Vec<_>) = frame.iter().cloned().unzip();
        if self.parts.is_restrictive(&clauses) {
            let listed: String = listings
                .into_iter()
                .flatten()
                .map(|result| format!("$f.listed({result});"))
                .collect();
            let site = self.parts.site(clauses[0]);
            self.pre +=
                &format!("if ({applies} != {FRAME}.NO) {{ $f.list({applies}, {site}); {listed} }}");
        }
        match behavior {
            Some(Behavior::Normal) => "$f.forbidException($applies);",
            Some(Behavior::Exceptional) if !names_exceptions => "$f.allowException();",
            _ => "",
        }
    }

    fn exception_clauses(&mut self, case: &Case, applies: &str) -> String {
        let allow = "$f.allowException();";
        let mut checks = Vec::new();
        for &part in case.ensures.iter().flatten() {
            if matches!(self.parts.part(part).role, Role::MustThrow) {
                checks.push(self.counted(part, "true") + ";");
            }
        }
        for &listed in &case.signals_only {
            let test = self.type_test(listed).map(|test| self.counted(listed, &test));
            let test = test.unwrap_or_else(|| "true".to_owned());
            checks.push(format!("if ({test}) {allow} else $f.forbidException($applies);"));
        }
        for (exception, predicate) in &case.signals {
            checks.push(match self.type_test(*exception) {
                Some(test) => {
                    let (met, judged) =
                        (self.counted(*exception, "true"), self.parts.clause(predicate, applies));
                    format!("if ({test}) {{ {allow} {met}; {judged} }}")
                }
                None => allow.to_owned(),
            });
        }
        checks.concat()
    }

    /// Java that counts a verdict which the frame does not see, and gives it.
    fn counted(&self, part: PartId, holds: &str) -> String {
        format!("{COUNTS}.judged({}, {holds})", self.parts.site(part))
    }

    fn type_test(&self, part: PartId) -> Option<String> {
        let Part { role: Role::Thrown(types), problem: None, .. } = self.parts.part(part) else {
            return None;
        };
        let tests = types.iter().map(|ty| format!(" || $thrown instanceof {}", ty.0));
        Some(std::iter::once("false".to_owned()).chain(tests).collect())
    }
}
