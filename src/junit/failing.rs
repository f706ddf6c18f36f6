//! Makes a test for each finding. Several attempts are compiled and run, and the first that fails
//! on the program as it is becomes the test.

use super::file::earlier::FINDING;
use super::file::imports::words;
use super::naming::words::camel_case;
use super::naming::{Traits, names};
use super::passing::assertion;
use super::passing::draft::{declaration, result_type};
use super::trial::stage::Ending as Tried;
use super::trial::{Compiled, Probe, TRIAL, Trials};
use super::{Fate, Test};
use crate::campaign::Witness;
use crate::contract::backend::junit::{self, Ending, LawOperands, Restated, TestedCall};
use crate::contract::{ConjunctId, Law};
use crate::finding::{ChangedPlace, Finding, FindingCause, FindingKind};
use crate::input::{Invocation, Script, Step, block};
use crate::java::simple_name;
use crate::note::export::NoTest;
use crate::note::{ExportNote, Note};
use crate::project::Project;
use crate::worker::FailureKind;
use anyhow::Result;

/// A finding, and the scripts that may show it. The first is the likeliest.
pub struct Case<'a> {
    pub finding: &'a Finding,
    pub witness: &'a Witness,
    /// Each comes with the class whose tests it belongs to, and in two forms: plain, and with a
    /// variable for each operand, which assertions can name.
    pub scripts: Vec<(usize, [Script; 2])>,
}

/// What an attempt asserts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    /// The clause that was broken.
    Own,
    /// Another postcondition of the method, in case a test cannot see the broken one.
    Other,
    /// That the call ends, and throws only what is allowed.
    Ends,
    /// Nothing: the test only makes the call.
    Nothing,
}

struct Attempt {
    class: usize,
    script: usize,
    claim: Claim,
    /// Whether it expects the call to return, and so would also fail on an allowed exception.
    expects_return: bool,
    setup: Vec<String>,
    guard: Vec<String>,
    before: Vec<String>,
    rest: Vec<String>,
}

impl Attempt {
    fn body(&self) -> Vec<String> {
        [&*self.setup, &self.before, &self.rest].concat()
    }

    /// The body for the trial run. Only that has the guard: once the spec case is seen to apply to
    /// these arguments, the test itself needs none.
    fn probe(&self) -> Vec<String> {
        let applies = |now: bool| [format!("{TRIAL}.applies({now});")];
        let guard = block("{", &self.guard, &["}"]);
        [&applies(false)[..], &self.setup, &guard, &self.before, &applies(true), &self.rest]
            .concat()
    }
}

/// Gives the tests, and the probes of those that fail without hanging or leaving the sandbox.
pub fn tests(
    project: &Project,
    trials: &mut Trials<'_>,
    cases: &[Case<'_>],
    notes: &mut Vec<Note>,
) -> Result<(Vec<Test>, Vec<Probe>)> {
    let attempts: Vec<_> = cases.iter().map(|case| attempts(project, case)).collect();
    let bodies: Vec<_> = attempts.iter().flatten().map(|each| (each.class, each.probe())).collect();
    let mut compiled = trials.compile(&bodies)?.into_iter();
    let (mut tests, mut traits, mut probes) = (Vec::new(), Vec::new(), Vec::new());
    for (case, attempts) in cases.iter().zip(attempts) {
        let (finding, own) = (case.finding, compiled.by_ref().take(attempts.len()).collect());
        let Some((attempt, probe, mut fate)) = choose(trials, case, attempts, own)? else {
            notes.push(without_test(finding, NoTest::Unwritable));
            continue;
        };
        let script = &case.scripts[attempt.script].1[0];
        let Some(method) = script.calls().next_back().map(|last| last.method) else { continue };
        if fate != Fate::Fails {
            // Only a run tells which settings the test reads, and what it touches before it hangs.
            trials.run_alone(&probe)?;
            fate = trials.reach_of(&probe).map_or(fate, Fate::Strays);
        }
        let body = attempt.body();
        if fate != Fate::Unseen
            && has_literal(&case.finding.java)
            && trials.passes_with_other_settings(&probe)?
        {
            notes.push(without_test(finding, NoTest::NeedsSettings));
            continue;
        }
        traits.push(Traits::new(
            &project.program,
            (attempt.class, method),
            script,
            &[],
            outcome(case),
        ));
        if finding.accepted.is_some() && matches!(fate, Fate::Fails | Fate::Hangs) {
            fate = Fate::Accepted;
        }
        let comment = comment(case, attempt.claim, fate, trials.reads_settings(&probe));
        probes.extend((fate == Fate::Fails).then(|| probe.clone()));
        let (class, name, finding) = (attempt.class, String::new(), Some(finding.clone()));
        tests.push(Test {
            class,
            method,
            name,
            comment,
            body,
            probe,
            finding,
            throws: false,
            fate,
        });
    }
    for (test, name) in tests.iter_mut().zip(names(&traits)) {
        test.name = name;
    }
    // A test may reach a file only after another has run.
    trials.run_together(&probes.iter().collect::<Vec<_>>())?;
    probes.retain(|probe| trials.reach_of(probe).is_none());
    Ok((tests, probes))
}

fn without_test(finding: &Finding, reason: NoTest) -> Note {
    let cause = ExportNote::FindingWithoutTest { id: finding.id.clone(), reason };
    Note::new(cause, Some(finding.location.clone()))
}

/// Whether some statements hold a string, a character or a number.
fn has_literal(lines: &[String]) -> bool {
    lines.iter().any(|line| line.contains(['"', '\'']))
        || words(lines).any(|(word, _)| word.starts_with(|c: char| c.is_ascii_digit()))
}

fn choose(
    trials: &mut Trials<'_>,
    case: &Case<'_>,
    attempts: Vec<Attempt>,
    compiled: Vec<Compiled>,
) -> Result<Option<(Attempt, Probe, Fate)>> {
    let usable = attempts
        .into_iter()
        .zip(compiled)
        .filter_map(|(attempt, probe)| Some((attempt, probe.ok()?)));
    let mut usable: Vec<_> = usable.collect();
    // The call of a difference may throw in the old version alone, and then only its own claim fails.
    let is_exception =
        is_exception(case.witness.failure.kind) && case.witness.failure.difference.is_none();
    let is_plain = |attempt: &Attempt| matches!(attempt.claim, Claim::Ends | Claim::Nothing);
    let mut fate = match case.finding.cause.kind() {
        FindingKind::Hang => Fate::Hangs,
        FindingKind::Exit => Fate::Exits,
        _ => Fate::Unseen,
    };
    let (mut chosen, mut throws) =
        (usable.iter().position(|(attempt, _)| is_plain(attempt)), false);
    for (index, (attempt, probe)) in
        usable.iter().enumerate().filter(|_| fate == Fate::Unseen).collect::<Vec<_>>()
    {
        if attempt.claim == Claim::Nothing && !is_exception {
            continue;
        }
        let bare = usable
            .iter()
            .find(|(other, _)| other.script == attempt.script && other.claim == Claim::Nothing);
        if let Some((_, bare)) =
            bare.filter(|_| index == 0 || usable[index - 1].0.script != attempt.script)
        {
            match trials.run_alone(bare)? {
                Tried::Reported(report) => throws = report.failed,
                Tried::TimedOut => fate = Fate::Hangs,
                Tried::Strayed(reach) => fate = Fate::Strays(reach),
                Tried::Lost => fate = Fate::Exits,
            }
        }
        if fate != Fate::Unseen {
            // Whoever enables the test in a safe place should see it fail.
            if matches!(fate, Fate::Strays(_)) && attempt.claim == Claim::Own {
                chosen = Some(index);
            }
            break;
        } else if !(throws && attempt.expects_return)
            && matches!(trials.run_alone(probe)?, Tried::Reported(report) if report.failed && report.applies)
        {
            (chosen, fate) = (Some(index), Fate::Fails);
            break;
        }
    }
    Ok(chosen.map(|index| usable.swap_remove(index)).map(|(attempt, probe)| (attempt, probe, fate)))
}

fn is_exception(kind: FailureKind) -> bool {
    use FailureKind::{Exception, Linkage, OutOfMemory, StackOverflow};
    matches!(kind, Exception | StackOverflow | OutOfMemory | Linkage)
}

fn attempts(project: &Project, case: &Case<'_>) -> Vec<Attempt> {
    let (program, failure) = (&project.program, &case.witness.failure);
    let own = Some(failure.conjunct).filter(|_| {
        matches!(failure.kind, FailureKind::ClauseFalse | FailureKind::ClauseUndefined)
    });
    let (mut all, changed) = (Vec::new(), failure.changed.clone());
    for (index, (class, [plain, named])) in case.scripts.iter().enumerate() {
        let Some((setup, call)) = split(project, plain) else { continue };
        let attempt = |claim, setup, rest| {
            let (guard, before) = Default::default();
            Attempt {
                class: *class,
                script: index,
                claim,
                expects_return: false,
                setup,
                guard,
                before,
                rest,
            }
        };
        if let Some((setup, before, rest)) = own.and_then(|id| related(project, *class, named, id))
        {
            all.push(Attempt { expects_return: true, before, ..attempt(Claim::Own, setup, rest) });
        }
        if let Some((setup, rest)) = failure.law().and_then(|law| lawful(project, named, law)) {
            all.push(attempt(Claim::Own, setup, rest));
        }
        if let Some(seen) = &failure.difference {
            if let Some((setup, last)) = split(project, named) {
                let (ty, result) =
                    (result_type(program, last), named.names.clone().fresh("result"));
                let rest = super::difference::of(
                    seen,
                    last,
                    &program.classes[last.method.class].name,
                    (&ty, &result),
                );
                all.extend(rest.map(|rest| attempt(Claim::Own, setup, rest)));
            }
            all.push(attempt(Claim::Nothing, setup, vec![format!("{};", call.java)]));
            continue;
        }
        let promised = junit::postconditions(&project.contracts, program, call.method);
        let others =
            promised.into_iter().filter(|&id| Some(id) != own).map(|id| (id, Claim::Other));
        for (id, claim) in own.map(|id| (id, Claim::Own)).into_iter().chain(others) {
            let Some((setup, restated, rest)) =
                restated(project, *class, named, id, changed.as_ref())
            else {
                continue;
            };
            let Some(guard) = restated.guard.or((claim == Claim::Own).then(Vec::new)) else {
                continue;
            };
            let expects_return = matches!(restated.ending, Ending::Returns | Ending::Either)
                && call.thrown.is_none();
            let expects_return = expects_return || matches!(restated.ending, Ending::Returns);
            all.push(Attempt {
                expects_return,
                guard,
                before: restated.before,
                ..attempt(claim, setup, rest)
            });
        }
        let (statement, allowed) = ([format!("{};", call.java)], allowed_exceptions(project, call));
        // Javadoc may name an exception that the test has not imported, or one of a declared class.
        let qualified: Vec<_> = allowed.iter().filter(|it| it.contains('.')).cloned().collect();
        let other = (qualified.len() < allowed.len()).then_some(qualified);
        for allowed in std::iter::once(allowed).chain(other) {
            let caught = catching(&statement, &allowed, "allowed");
            let rest = match &allowed[..] {
                _ if !is_exception(failure.kind) => caught,
                [] => vec![assertion::of_return(&call.java)],
                _ => block("assertDoesNotThrow(() -> {", &caught, &["});"]),
            };
            all.push(attempt(Claim::Ends, setup.clone(), rest));
        }
        all.push(attempt(Claim::Nothing, setup, statement.to_vec()));
    }
    all
}

/// The statements before the last call, and that call.
fn split<'s>(project: &Project, script: &'s Script) -> Option<(Vec<String>, &'s Invocation)> {
    let (Step::Call(last), earlier) = script.steps.split_last()? else { return None };
    Some((statements(project, earlier), last))
}

fn statements<'s>(project: &Project, steps: impl IntoIterator<Item = &'s Step>) -> Vec<String> {
    let lines = steps.into_iter().flat_map(|step| match step {
        Step::Line(line) => vec![line.clone()],
        Step::Call(call @ Invocation { variable: Some(variable), .. }) => {
            vec![declaration(&project.program, call, variable)]
        }
        Step::Call(call) => catching(&[format!("{};", call.java)], &thrown(call), "expected"),
    });
    lines.collect()
}

/// Gives the statements before the last call, the restated conjunct, and that call with the
/// assertions after it.
fn restated(
    project: &Project,
    class: usize,
    script: &Script,
    id: ConjunctId,
    changed: Option<&ChangedPlace>,
) -> Option<(Vec<String>, Restated, Vec<String>)> {
    let ((setup, call), mut names) = (split(project, script)?, script.names.clone());
    let (program, ty) = (&project.program, result_type(&project.program, call));
    let is_new = program.method(call.method).is_constructor();
    let result = if is_new { names.for_object(&ty) } else { names.fresh("result") };
    let tested = tested_call(project, class, call, &result);
    let restated = junit::restate(&project.contracts, id, changed, tested, &mut names)?;
    let (java, after) = (&call.java, &restated.after);
    let statement = [calling(call, (&ty, &result), after)];
    let rest = match &restated.ending {
        Ending::Returns => [&statement[..], after].concat(),
        Ending::Either => [&*catching(&statement, &thrown(call), "expected"), after].concat(),
        Ending::MustThrow(class, variable) => {
            let kept =
                variable.as_ref().map(|name| format!("{class} {name} = ")).unwrap_or_default();
            [&[format!("{kept}assertThrows({class}.class, () -> {java});")][..], after].concat()
        }
        Ending::MayThrow(class, variable) => {
            let handler = block(&format!("}} catch ({class} {variable}) {{"), after, &["}"]);
            [block("try {", &statement, &[]), handler].concat()
        }
    };
    Some((setup, restated, rest))
}

/// For a two-run clause: the statements before the two calls, those that keep old values, and the
/// two calls with the assertion.
fn related(
    project: &Project,
    class: usize,
    script: &Script,
    id: ConjunctId,
) -> Option<(Vec<String>, Vec<String>, Vec<String>)> {
    let mut last = script.calls().rev();
    let (second, first, mut names) = (last.next()?, last.next()?, script.names.clone());
    let results = [names.fresh("result"), names.fresh("otherResult")];
    let calls = [(first, &results[0]), (second, &results[1])];
    let tested = calls.map(|(call, result)| tested_call(project, class, call, result));
    let restated = junit::restate_for_pair(&project.contracts, id, tested, &mut names)?;
    let is_compared = |step: &&Step| matches!(step, Step::Call(call) if calls.iter().any(|(own, _)| std::ptr::eq(call, *own)));
    let setup = statements(project, script.steps.iter().filter(|step| !is_compared(step)));
    let ty = result_type(&project.program, first);
    let both = calls.map(|(call, result)| calling(call, (&ty, result), &restated.after));
    Some((setup, restated.before, [&both[..], &restated.after].concat()))
}

/// For a law: the statements before the last call, and the assertions that take that call's place.
fn lawful(project: &Project, script: &Script, law: Law) -> Option<(Vec<String>, Vec<String>)> {
    let (setup, last) = split(project, script)?;
    let before = script.calls().nth_back(1).filter(|_| law.needs_three_objects());
    let first = before.and_then(|call| match &call.arguments[..] {
        [left, _] => Some(left),
        _ => call.receiver.as_ref(),
    });
    let class = &project.program.classes[last.method.class];
    let operands = LawOperands {
        receiver: &last.receiver.as_ref()?.java,
        arguments: last.arguments.iter().map(|argument| argument.java.as_str()).collect(),
        first: first.map(|operand| operand.java.as_str()),
        is_map: class.supertypes.iter().chain([&class.binary_name]).any(|it| it == "java.util.Map"),
    };
    Some((setup, junit::restate_law(law, &operands, &mut script.names.clone())?))
}

fn tested_call<'a>(
    project: &'a Project,
    class: usize,
    call: &'a Invocation,
    result: &'a str,
) -> TestedCall<'a> {
    TestedCall {
        program: &project.program,
        method: call.method,
        receiver: call.receiver.as_ref().map(|receiver| receiver.java.as_str()),
        arguments: &call.arguments,
        result,
        package: project.program.package_of(class),
    }
}

/// The call as a statement. It declares a variable for the result if the later lines use that.
fn calling(call: &Invocation, (ty, result): (&str, &str), after: &[String]) -> String {
    let mut words =
        after.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let kept =
        if words.any(|word| word == result) { format!("{ty} {result} = ") } else { String::new() };
    format!("{kept}{};", call.java)
}

fn thrown(call: &Invocation) -> Vec<String> {
    call.thrown.iter().map(ToString::to_string).collect()
}

fn allowed_exceptions(project: &Project, call: &Invocation) -> Vec<String> {
    let callable = project.targets.callables.iter().find(|callable| callable.method == call.method);
    let declared = callable
        .iter()
        .flat_map(|callable| &project.executable.callables[callable.index].allowed_exceptions);
    let mut classes = junit::signalled(&project.contracts, &project.program, call.method);
    classes.extend(declared.map(|class| class.replace('$', ".")));
    classes.sort_by(|one, other| {
        simple_name(one).cmp(&simple_name(other)).then(other.len().cmp(&one.len()))
    });
    classes.dedup_by(|one, other| simple_name(one) == simple_name(other));
    classes
}

fn catching(statements: &[String], classes: &[String], variable: &str) -> Vec<String> {
    if classes.is_empty() {
        return statements.to_vec();
    }
    let handler = format!("}} catch ({} {variable}) {{", classes.join(" | "));
    block("try {", statements, &[&handler, "    // The contract allows this.", "}"])
}

fn outcome(case: &Case<'_>) -> String {
    let failure = &case.witness.failure;
    match case.finding.cause.kind() {
        FindingKind::Difference => "doesAsBefore".to_owned(),
        _ if is_exception(failure.kind) => format!("throwsNo{}", simple_name(&failure.exception)),
        FindingKind::Hang | FindingKind::Variant => "terminates".to_owned(),
        FindingKind::Exit => "doesNotExit".to_owned(),
        FindingKind::Law => "keepsLaw".to_owned(),
        FindingKind::Null => "givesNoNull".to_owned(),
        FindingKind::Overflow => "doesNotOverflow".to_owned(),
        FindingKind::Undefined => "hasDefinedContract".to_owned(),
        kind => format!("meets{}", camel_case(kind.name())),
    }
}

/// The finding's message without the values in it that may come from the environment. An exception's
/// message often holds a path or a setting, even where the test reads none.
fn public_message(case: &Case<'_>, reads_settings: bool) -> String {
    let mut public = case.finding.cause.clone();
    match &mut public {
        FindingCause::Signals { thrown: Some(thrown), .. }
        | FindingCause::Law { thrown: Some(thrown), .. }
        | FindingCause::Exception { thrown, .. }
        | FindingCause::JavaAssertion(thrown) => thrown.message = None,
        FindingCause::Variant { values: detail, .. }
        | FindingCause::Overflow { operation: detail }
            if reads_settings =>
        {
            *detail = None;
        }
        FindingCause::Difference(_) if reads_settings => return "difference".to_owned(),
        _ => {}
    }
    public.to_string()
}

fn comment(case: &Case<'_>, claim: Claim, fate: Fate, reads_settings: bool) -> Vec<String> {
    let finding @ Finding { id, location, .. } = case.finding;
    let message = public_message(case, reads_settings);
    let file = location.file.rsplit('/').next().unwrap_or_default();
    let line = location.line.map(|line| format!(":{line}")).unwrap_or_default();
    let mut comment = vec![format!("{FINDING}{id} at {file}{line}: {message}")];
    let is_clause = !matches!(
        finding.cause.kind(),
        FindingKind::Exception | FindingKind::Signals | FindingKind::Hang
    );
    let replay = format!("`jmlfuzz replay {id}` checks it.");
    match fate {
        Fate::Unseen => comment.push(format!("A test cannot see this from outside. {replay}")),
        Fate::Strays(_) => comment.push(replay),
        Fate::Exits => comment.push(format!("This call would end the JVM. {replay}")),
        _ if claim != Claim::Own && is_clause => {
            comment.push(format!(
                "A test cannot see that clause from outside, only what follows from it. {replay}"
            ));
        }
        _ => {}
    }
    comment
}
