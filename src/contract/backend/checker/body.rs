//! Writes the checks in a method's body. Each clause gets a method `run` that is passed the variables
//! which it uses, so the body itself gains only calls.

use super::conjuncts::{ConjunctWriter, declare};
use super::{Context, Output, VALIDITY};
use crate::contract::model::{
    Conjunct, ConjunctId, Expr, ExprKind, LoopSpec, Moment, Parameter, Point, Position, Role,
    Signature,
};
use crate::contract::runtime::{CHECKED_CALL, LOOPS, STATEMENTS};
use crate::contract::weave::{Code, Header, Mark, Visibility, emit};
use crate::java::{FileId, LoopKind, MethodId, Span};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct WrittenBody {
    /// How many slots its clauses take. They are the first slots of the call.
    pub slots: usize,
    /// The statements that must run at entry.
    pub saves: Code,
    pub has_loop_frame: bool,
}

/// The call that checks a clause. It gives a boolean that means nothing, so that it can stand in
/// the test of a loop.
pub struct ClauseCall {
    java: Code,
    variables: Vec<String>,
}

/// Java for the `CheckedCall` of the method that it stands in. The agent replaces this placeholder.
fn own_call() -> String {
    format!("{STATEMENTS}.call()")
}

pub(super) fn write(
    cx: Context<'_>,
    out: &mut Output,
    id: MethodId,
    points: &[Point],
) -> WrittenBody {
    let file = cx.program.classes[id.class].file;
    let mut writer = ConjunctWriter::new(cx, out);
    let (mut lost, mut has_loop_frame) = (Code::default(), false);
    for point in points {
        match point {
            Point::Statement(position, clause) => {
                write_statement(&mut writer, file, *position, clause);
            }
            Point::Loop(spec) => has_loop_frame |= write_loop(&mut writer, file, spec),
            Point::BlockFrame(block, frame) => {
                has_loop_frame |= write_block_frame(&mut writer, file, *block, frame);
            }
            Point::NonNull(id, values) => {
                for &value in values.iter().filter(|_| cx.contracts.is_checked(*id)) {
                    let opening = format!("{STATEMENTS}.nonNull({}, {id}, ", own_call());
                    writer.out.edits.surround(file, value, opening.into(), ")".into());
                }
            }
            Point::LostAssumption(id) => lost.line(&skip_assumption(*id)),
        }
    }
    writer.add_members_to(id.class);
    writer.saves.append(&lost);
    WrittenBody { slots: writer.slots.taken, saves: writer.saves, has_loop_frame }
}

/// What fails after this call is no finding, since it may rely on the assumption.
fn skip_assumption(id: ConjunctId) -> String {
    format!("{STATEMENTS}.skipAssumption({id});")
}

fn write_statement(
    writer: &mut ConjunctWriter<'_>,
    file: FileId,
    position: Position,
    clause: &[ConjunctId],
) {
    let call = statement(writer, clause, &own_call());
    writer.out.edits.insert_statements(file, position, as_statements(&call));
    let is_skipped_assumption = |&&id: &&ConjunctId| {
        matches!(writer.conjunct(id).role, Role::Assume)
            && !writer.is_checked(id)
            && !writer.cx.contracts.unreachable.contains(&id)
    };
    if let Some(&id) = clause.iter().find(is_skipped_assumption) {
        let mut code = Code::default();
        code.marked(Mark::SkippedAssumption(id), |code| code.push(&skip_assumption(id)));
        writer.out.edits.insert_statements(file, position, code);
    }
}

/// Tells whether the loop has a frame condition.
///
/// The clauses are checked from the loop's test, so `continue` needs no care. Where a loop has no
/// test before its body, the checks stand where such a test would be reached.
fn write_loop(writer: &mut ConjunctWriter<'_>, file: FileId, spec: &LoopSpec) -> bool {
    let (call, shape) = (own_call(), &spec.shape);
    let (turns, frame_slot) = (writer.slots.take(), writer.slots.take());
    let variants: Vec<_> = spec.variants.iter().map(|&id| (id, writer.slots.take())).collect();
    let start = format!("{{ {LOOPS}.start({call}, {turns}, {});", writer.slots.taken - turns);
    writer.slots.turns = Some(turns);
    let mut tests: Vec<_> =
        spec.invariants.iter().filter_map(|it| statement(writer, it, &call)).collect();
    let mut on_entering = Vec::new();
    for (id, slot) in variants {
        if let Some(measure) = variant(writer, id, slot) {
            tests.push(measure);
            on_entering.push(format!("{LOOPS}.enter({call}, {slot}, {id});"));
        }
    }
    let frame = loop_frame(writer, &spec.frame, frame_slot);
    writer.slots.turns = None;
    if tests.is_empty() && frame.is_none() {
        return false;
    }

    let state = |name: &str| format!("{LOOPS}.{name}({call}, {turns})");
    let all = || tests.iter().chain(&frame);
    let is_tested_first = shape.kind == LoopKind::TestFirst && shape.test.is_some();
    let mut top = if is_tested_first { Code::default() } else { as_statements(all()) };
    top.push(&format!("{}{};", on_entering.concat(), state("turn")));
    let mut after = Code::default();
    if shape.kind == LoopKind::ForEach {
        let is_in_scope =
            |it: &&ClauseCall| !spec.element_variable.iter().any(|own| it.variables.contains(own));
        after.push(&format!("if ({}) {{", state("ranOut")));
        after.append(&as_statements(all().filter(is_in_scope)));
        after.push("}");
    }
    after.push("}");
    let edits = &mut writer.out.edits;
    edits.surround(file, shape.span, start.into(), after);
    edits.insert_statements(file, Position::Before(shape.body), top);
    if let Some(test) = shape.test {
        let mut before = Code::from("(");
        // After the last turn of a `do` loop, only its frame must hold.
        for check in tests.iter().filter(|_| is_tested_first).chain(&frame) {
            before.append(&check.java);
            before.push(" | ");
        }
        // With `|| true`, javac still knows which variables the loop's own test assigns.
        before.push("false || true) && (");
        edits.surround(file, test, before, ")".into());
    }
    for &leaving in shape.breaks.iter().filter(|_| shape.kind == LoopKind::ForEach) {
        edits.surround(file, leaving, format!("{{ {};", state("breakOff")).into(), "}".into());
    }
    frame.is_some()
}

/// A block's frame is checked like that of a loop with one turn. Tells whether it forbids anything.
fn write_block_frame(
    writer: &mut ConjunctWriter<'_>,
    file: FileId,
    block: Span,
    clauses: &[ConjunctId],
) -> bool {
    let (first, slot) = (writer.slots.take(), writer.slots.take());
    let Some(check) = loop_frame(writer, clauses, slot) else { return false };
    let start = Code::from(format!("{LOOPS}.start({}, {first}, 2);", own_call()));
    writer.out.edits.insert(
        file,
        block.start,
        [start, as_statements([&check])].into_iter().collect(),
    );
    writer.out.edits.insert(file, block.end, as_statements([&check]));
    true
}

pub fn as_statements<'c>(calls: impl IntoIterator<Item = &'c ClauseCall>) -> Code {
    calls.into_iter().flat_map(|call| [call.java.clone(), ";".into()]).collect()
}

/// For an `assert`, an `assume`, a loop invariant or a `set`. `call` is Java for the `CheckedCall`.
pub(super) fn statement(
    writer: &mut ConjunctWriter<'_>,
    clause: &[ConjunctId],
    call: &str,
) -> Option<ClauseCall> {
    let first = writer.conjunct(clause[0]);
    write_method(writer, clause, call, |writer, id| {
        Some(match first.role {
            Role::Set(_) if first.sets_local_variable() => {
                let result = writer.result(id, VALIDITY)?;
                if_checked(
                    id,
                    &Code::statement(&format!("{STATEMENTS}.updated($call, {id}, {result});")),
                )
            }
            // A ghost field outlives the call, so it is set even where nothing is checked.
            Role::Set(_) => {
                let result = writer.result(id, VALIDITY)?;
                let mut code =
                    Code::statement(&format!("int $state = {STATEMENTS}.beginUpdate();"));
                emit!(
                    code,
                    "if ($state != {STATEMENTS}.SKIP) {STATEMENTS}.endUpdate($call, $state, {id}, {result});"
                );
                code
            }
            Role::Assume => {
                let judge = format!("{STATEMENTS}.assume($call");
                let mut code = if_checked(id, &writer.clause_judged_by(&judge, clause, VALIDITY));
                emit!(code, "else {}", skip_assumption(id));
                code
            }
            _ => if_checked(
                id,
                &writer.clause_judged_by(&format!("$call.ensure({VALIDITY}"), clause, VALIDITY),
            ),
        })
    })
}

fn variant(writer: &mut ConjunctWriter<'_>, id: ConjunctId, slot: usize) -> Option<ClauseCall> {
    write_method(writer, &[id], &own_call(), |writer, id| {
        let result = writer.result(id, VALIDITY)?;
        Some(if_checked(
            id,
            &Code::statement(&format!("{LOOPS}.variant($call, {slot}, {id}, {result});")),
        ))
    })
}

fn loop_frame(
    writer: &mut ConjunctWriter<'_>,
    clauses: &[ConjunctId],
    slot: usize,
) -> Option<ClauseCall> {
    if !writer.is_restrictive(clauses) {
        return None;
    }
    write_method(writer, clauses, &own_call(), |writer, id| {
        let results = clauses.iter().filter_map(|&id| writer.result(id, VALIDITY));
        let worst = results.reduce(|first, next| format!("java.lang.Math.min({first}, {next})"))?;
        let mut code = Code::statement(&format!("{LOOPS}.list($call, {slot}, {id});"));
        emit!(code, "{LOOPS}.listed($call, {worst});");
        Some(if_checked(id, &code))
    })
}

/// The signature of a conjunct's method, if that is passed the variables among some expressions.
fn taking_variables<'e>(conjunct: &Conjunct, exprs: impl Iterator<Item = &'e Expr>) -> Signature {
    let used = exprs.filter_map(|expr| match &expr.kind {
        ExprKind::Parameter { name, .. } | ExprKind::Local { name, .. } => {
            Some((name.clone(), expr.ty.clone()))
        }
        _ => None,
    });
    let used: BTreeMap<_, _> = used.collect();
    let parameters = used.into_iter().map(|(name, ty)| Parameter { name, ty }).collect();
    Signature { parameters, ..(*conjunct.scope.signature).clone() }
}

/// For a conjunct that speaks of the state at a label: what its saves are passed there.
pub(super) fn variables_in_old(conjunct: &Conjunct) -> Signature {
    let olds = conjunct.descendants().filter(|it| matches!(it.kind, ExprKind::Old(_)));
    taking_variables(conjunct, olds.flat_map(Expr::descendants))
}

/// Has the call `save` fill a slot before the statement at an offset.
pub(super) fn insert_save(
    out: &mut Output,
    (file, at): (FileId, usize),
    id: ConjunctId,
    slot: usize,
    save: &str,
) {
    let mut code = Code::default();
    code.marked(Mark::Conjunct(id), |code| {
        code.push(&format!("{{ {CHECKED_CALL} $call = {}; int $at = 0;", own_call()));
        code.append(&if_checked(id, &Code::statement(&format!("$call.saved({slot}, {save});"))));
        code.push("}");
    });
    out.edits.insert_statements(file, Position::At(at), code);
}

fn if_checked(id: ConjunctId, statements: &Code) -> Code {
    let mut code = Code::default();
    code.open(&format!("if ({STATEMENTS}.begin($call, {id}))"));
    code.append(statements);
    emit!(code, "{STATEMENTS}.end();");
    code.close();
    code
}

/// Writes the method of a clause, if any of it is checked. `write` gives its statements, and is
/// passed the first checked conjunct, by whose number the clause goes.
fn write_method(
    writer: &mut ConjunctWriter<'_>,
    clause: &[ConjunctId],
    call: &str,
    write: impl FnOnce(&mut ConjunctWriter<'_>, ConjunctId) -> Option<Code>,
) -> Option<ClauseCall> {
    let checked = clause.iter().map(|&id| writer.conjunct(id)).filter(|it| it.problem.is_none());
    let first = checked.clone().next()?;
    let used = taking_variables(first, checked.flat_map(Conjunct::descendants));
    let variables = used.parameters.iter().map(|it| it.name.clone()).collect();
    writer.in_scope = Some(used);
    let statements = write(writer, first.id);
    let (signature, statements) = (writer.in_scope.take()?, statements?);

    let (header, name) = (Header::new(&signature, Moment::Midway), format!("run{}", first.id));
    writer.members.marked(Mark::Conjunct(first.id), |code| {
        code.open(&declare(header, Visibility::Private, "boolean", &name, &[]));
        code.line("int $at = 0;");
        code.append(&statements);
        code.line("return true;");
        code.close();
    });
    let mut java = Code::default();
    java.marked(Mark::Conjunct(first.id), |code| code.push(&header.call(&name, &[call])));
    Some(ClauseCall { java, variables })
}
