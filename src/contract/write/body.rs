//! Writes the checks in a method's body. Each clause gets a method that is passed the variables
//! that it uses, so the body itself gains only calls.

use super::parts::PartWriter;
use super::{FRAME_PARAMETER, VALIDITY};
use crate::contract::ast::ExprKind;
use crate::contract::contract::Contract;
use crate::contract::header::{Moment, Signature, Visibility};
use crate::contract::lower::{Needs, Surroundings};
use crate::contract::part::{PartId, Role};
use crate::contract::points::{LoopContract, Point, Position};
use crate::contract::typing::words;
use crate::contract::weave::{Code, Edits, Mark};
use crate::java::{FileId, Loop, LoopKind, MethodId, Span};
use std::collections::BTreeMap;

const STATEMENTS: &str = "jmlfuzz.runtime.contract.Statements";
const LOOPS: &str = "jmlfuzz.runtime.contract.Loops";
const OWN_FRAME: &str = "jmlfuzz.runtime.contract.Statements.frame()";

pub struct BodyWriter<'a> {
    parts: PartWriter<'a>,
    edits: &'a mut Edits,
    class: usize,
    file: FileId,
    has_loop_frame: bool,
    at_entry: String,
}

pub struct WrittenBody {
    /// They are the first of the frame's.
    pub slots: usize,
    /// The statements that must run at entry.
    pub saves: String,
    pub has_loop_frame: bool,
}

/// The call that runs a clause. It gives a boolean that means nothing.
pub struct Run {
    call: Code,
    variables: Vec<String>,
}

struct LoopChecks {
    /// The opening of a block around the loop.
    start: String,
    /// The slot that counts them.
    turns: usize,
    /// The invariants and the variants, for the start of each turn.
    tests: Vec<Run>,
    frame: Option<Run>,
    /// The statements for a turn that the loop's test has let begin.
    on_entering: String,
}

impl<'a> BodyWriter<'a> {
    pub fn new(
        surroundings: Surroundings<'a>,
        needs: &'a mut Needs,
        edits: &'a mut Edits,
        id: MethodId,
    ) -> Self {
        let file = surroundings.program.classes[id.class].file;
        Self {
            parts: PartWriter::new(surroundings, needs),
            edits,
            class: id.class,
            file,
            has_loop_frame: false,
            at_entry: String::new(),
        }
    }

    pub fn write(mut self, contract: &Contract) -> WrittenBody {
        for point in &contract.points {
            match point {
                Point::Statement(position, clause) => {
                    let run = self.parts.statement(clause, OWN_FRAME);
                    position.put(self.edits, self.file, statements(&run));
                    self.write_doubt(*position, clause);
                }
                Point::Loop(own) => self.write_loop(own),
                Point::NonNull(id, values) => self.write_null_checks(*id, values),
                Point::LostAssumption(id) => self.at_entry += &self.doubt(*id),
            }
        }
        if !self.parts.code.text.is_empty() {
            self.edits
                .members_of(self.parts.surroundings.program, self.class)
                .append(&self.parts.code);
        }
        WrittenBody {
            slots: self.parts.slots.taken,
            saves: self.parts.saves + &self.at_entry,
            has_loop_frame: self.has_loop_frame,
        }
    }

    /// What follows an `assume` that is not evaluated in full may rely on it.
    fn write_doubt(&mut self, position: Position, clause: &[PartId]) {
        let is_doubt = |&&id: &&PartId| {
            let part = self.parts.part(id);
            matches!(part.role, Role::Assume)
                && part.problem.is_some()
                && !self.parts.surroundings.contracts.unreachable.contains(&id)
        };
        if let Some(&id) = clause.iter().find(is_doubt) {
            let mut code = Code::default();
            code.marked(Mark::Doubt(id), |code| code.push(&self.doubt(id)));
            position.put(self.edits, self.file, code);
        }
    }

    fn doubt(&self, assumption: PartId) -> String {
        format!("{STATEMENTS}.skipAssumption({});", self.parts.site(assumption))
    }

    fn write_null_checks(&mut self, id: PartId, values: &[Span]) {
        for &value in values.iter().filter(|_| self.parts.part(id).problem.is_none()) {
            let opening = format!("{STATEMENTS}.nonNull({OWN_FRAME}, {}, ", self.parts.site(id));
            self.edits.surround(self.file, value, opening.into(), ")".into());
        }
    }

    fn write_loop(&mut self, own: &LoopContract) {
        let parts = &mut self.parts;
        let turns = parts.slots.take();
        let (frame, variants): (_, Vec<_>) =
            (parts.slots.take(), own.variants.iter().map(|&id| (id, parts.slots.take())).collect());
        let start =
            format!("{{ {LOOPS}.start({OWN_FRAME}, {turns}, {});", parts.slots.taken - turns);
        parts.slots.turns = Some(turns);
        let invariants = own.invariants.iter();
        let mut tests: Vec<_> =
            invariants.filter_map(|it| parts.statement(it, OWN_FRAME)).collect();
        let mut on_entering = String::new();
        for (id, slot) in variants {
            if let Some(measure) = parts.variant(id, slot) {
                tests.push(measure);
                on_entering += &format!("{LOOPS}.enter({OWN_FRAME}, {slot}, {});", parts.site(id));
            }
        }
        let frame = parts.loop_frame(&own.frame, frame);
        parts.slots.turns = None;
        self.has_loop_frame |= frame.is_some();
        if !tests.is_empty() || frame.is_some() {
            let checks = LoopChecks { start, turns, tests, frame, on_entering };
            self.place_in_loop(&own.shape, checks);
        }
    }

    /// Where a loop has no test before its body, the checks stand where one would be reached.
    fn place_in_loop(&mut self, shape: &Loop, checks: LoopChecks) {
        let LoopChecks { start, turns, tests, frame, on_entering } = checks;
        let state = |name: &str| format!("{LOOPS}.{name}({OWN_FRAME}, {turns})");
        let all = || tests.iter().chain(&frame);
        let is_tested_first = shape.kind == LoopKind::TestFirst && shape.test.is_some();
        let mut top = if is_tested_first { Code::default() } else { statements(all()) };
        top.push(&format!("{on_entering} {};", state("turn")));
        let mut after = Code::default();
        if shape.kind == LoopKind::ForEach {
            let variable = self.element_variable(shape);
            let outside =
                all().filter(|run| !run.variables.iter().any(|it| Some(&**it) == variable));
            after = only_if(&state("ranOut"), &statements(outside));
        }
        after.push("}");
        self.edits.surround(self.file, shape.span, start.into(), after);
        Position::Before(shape.body).put(self.edits, self.file, top);
        if let Some(test) = shape.test {
            // With `|| true`, javac still knows which variables the test has assigned.
            let mut before = Code::from("(");
            // The last turn of a `do` loop owes nothing but its frame.
            for run in tests.iter().filter(|_| is_tested_first).chain(&frame) {
                before.append(&run.call);
                before.push(" | ");
            }
            before.push("false || true) && (");
            self.edits.surround(self.file, test, before, ")".into());
        }
        for &leaving in shape.breaks.iter().filter(|_| shape.kind == LoopKind::ForEach) {
            self.edits.surround(
                self.file,
                leaving,
                format!("{{ {};", state("breakOff")).into(),
                "}".into(),
            );
        }
    }

    fn element_variable(&self, shape: &Loop) -> Option<&'a str> {
        let code = &self.parts.surroundings.contracts.layers[self.file].code;
        let colon = shape.keyword + code[shape.keyword..].find(':')?;
        Some(words(code, Span::new(shape.keyword, colon)).last()?.of(code))
    }
}

pub fn statements<'r>(runs: impl IntoIterator<Item = &'r Run>) -> Code {
    let mut code = Code::default();
    for run in runs {
        code.append(&run.call);
        code.push(";");
    }
    code
}

fn only_if(test: &str, statements: &Code) -> Code {
    let mut code = Code::from(format!("if ({test}) {{"));
    code.append(statements);
    code.push("}");
    code
}

impl PartWriter<'_> {
    /// The conjuncts of a clause, or the one part of a `set`.
    pub(super) fn statement(&mut self, clause: &[PartId], frame: &str) -> Option<Run> {
        let first = self.part(clause[0]);
        self.run(clause, frame, |parts, site| {
            let statements = match first.role {
                Role::Set(_) => {
                    let result = parts.result(clause[0], VALIDITY)?;
                    if first.ghost_variable().is_none() {
                        return Some(field_update(site, &result));
                    }
                    format!("{STATEMENTS}.updated($f, {site}, {result});")
                }
                Role::Assume => {
                    let judged = parts.clause_judged_by(
                        &format!("{STATEMENTS}.assume($f"),
                        clause,
                        VALIDITY,
                    );
                    return Some(format!(
                        "{} else {STATEMENTS}.skipAssumption({site});",
                        if_checked(site, &judged)
                    ));
                }
                _ => parts.clause_judged_by(&format!("$f.ensure({VALIDITY}"), clause, VALIDITY),
            };
            Some(if_checked(site, &statements))
        })
    }

    fn variant(&mut self, id: PartId, slot: usize) -> Option<Run> {
        self.run(&[id], OWN_FRAME, |parts, site| {
            Some(if_checked(
                site,
                &format!("{LOOPS}.variant($f, {slot}, {site}, {});", parts.result(id, VALIDITY)?),
            ))
        })
    }

    fn loop_frame(&mut self, clauses: &[PartId], slot: usize) -> Option<Run> {
        if !self.is_restrictive(clauses) {
            return None;
        }
        self.run(clauses, OWN_FRAME, |parts, site| {
            let results = clauses.iter().filter_map(|&id| parts.result(id, VALIDITY));
            let worst =
                results.reduce(|first, next| format!("java.lang.Math.min({first}, {next})"))?;
            Some(if_checked(
                site,
                &format!("{LOOPS}.list($f, {slot}, {site}); {LOOPS}.listed($f, {worst});"),
            ))
        })
    }

    /// Writes the method for a clause. Its statements are written given the site of the clause.
    fn run(
        &mut self,
        clause: &[PartId],
        frame: &str,
        write: impl FnOnce(&mut Self, usize) -> Option<String>,
    ) -> Option<Run> {
        let checked: Vec<_> =
            clause.iter().copied().filter(|&id| self.part(id).problem.is_none()).collect();
        let first = *checked.first()?;
        let signature = Signature {
            parameters: self.variables(&checked),
            ..(*self.part(first).scope.signature).clone()
        };
        self.in_scope = Some(signature.clone());
        let statements = write(self, self.site(first));
        self.in_scope = None;
        let (header, name, statements) =
            (signature.at(Moment::Midway), format!("run{first}"), statements?);
        let declaration = header.declare(Visibility::Private, "boolean", &name, &[FRAME_PARAMETER]);
        self.code.marked(Mark::Part(first), |code| {
            code.push(&format!("{declaration} {{ int $at = 0; {statements} return true; }}"));
        });
        let mut call = Code::default();
        call.marked(Mark::Part(first), |code| code.push(&header.call(&name, &[frame])));
        Some(Run {
            call,
            variables: signature.parameters.into_iter().map(|(_, name)| name).collect(),
        })
    }

    /// The parameters and local variables that some parts use, each with its type first.
    fn variables(&self, parts: &[PartId]) -> Vec<(String, String)> {
        let mut types = BTreeMap::new();
        for part in parts.iter().map(|&id| self.part(id)) {
            let is_of_a_lambda = |name: &String| {
                part.descendants().any(
                    |expr| matches!(&expr.kind, ExprKind::Lambda(own, _) if own.contains(name)),
                )
            };
            for expr in part.descendants() {
                if let ExprKind::Name(name) = &expr.kind
                    && let Some(typed) = self.surroundings.types.get(part.scope.file, expr.span)
                    && typed.variable.is_some()
                    && !is_of_a_lambda(name)
                {
                    types.insert(name.clone(), typed.ty.text.clone());
                }
            }
        }
        types.into_iter().map(|(name, ty)| (ty, name)).collect()
    }
}

fn if_checked(site: usize, statements: &str) -> String {
    format!("if ({STATEMENTS}.begin($f, {site})) {{ {statements} {STATEMENTS}.end(); }}")
}

fn field_update(site: usize, result: &str) -> String {
    format!(
        "int $state = {STATEMENTS}.beginUpdate(); \
         if ($state != {STATEMENTS}.SKIP) {STATEMENTS}.endUpdate($f, $state, {site}, {result});"
    )
}
