//! Makes a test for each finding. Several are tried, and the first that fails today is taken.

use super::draft::result_type;
use super::earlier::FINDING;
use super::imports::words;
use super::naming::{camel_case, test_name};
use super::observers::{Observers, Trust};
use super::stage::Ending as Tried;
use super::trial::{Compiled, Probe, TRIAL, Trials};
use super::{Fate, Test};
use crate::campaign::Witness;
use crate::contract::{Ending, Restated, Subject};
use crate::finding::{Finding, FindingKind};
use crate::input::{Invocation, Script, Step, block};
use crate::java::simple_name;
use crate::note::{Note, NoteKind};
use crate::project::Project;
use crate::worker::FailureKind;
use anyhow::Result;

/// A finding, and the scripts that may show it. The first is the likeliest.
pub struct Case<'a> {
    pub finding: &'a Finding,
    pub witness: &'a Witness,
    /// With the class whose tests each belongs to. The second has a variable for each operand.
    pub scripts: Vec<(usize, [Script; 2])>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    /// The clause that was broken.
    Own,
    /// Another that the method promises.
    Other,
    /// That the call ends, and throws only what is allowed.
    Ends,
    /// The call alone.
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

    /// The test needs no guard: its spec case is seen here to apply to its arguments.
    fn probe(&self) -> Vec<String> {
        let applies = |now: bool| [format!("{TRIAL}.applies({now});")];
        let guard = block("{", &self.guard, &["}"]);
        [&applies(false)[..], &self.setup, &guard, &self.before, &applies(true), &self.rest]
            .concat()
    }
}

/// Also gives the probes of those that fail and end.
pub fn tests(
    project: &Project,
    trials: &mut Trials<'_>,
    cases: &[Case<'_>],
    notes: &mut Vec<Note>,
) -> Result<(Vec<Test>, Vec<Probe>)> {
    let attempts: Vec<_> = cases.iter().map(|case| attempts(project, case)).collect();
    let bodies: Vec<_> = attempts.iter().flatten().map(|each| (each.class, each.probe())).collect();
    let mut compiled = trials.compile(&bodies)?.into_iter();
    let (mut tests, mut probes) = (Vec::new(), Vec::new());
    for (case, attempts) in cases.iter().zip(attempts) {
        let (finding, own) = (case.finding, compiled.by_ref().take(attempts.len()).collect());
        let Some((attempt, probe, mut fate)) = choose(trials, case, attempts, own)? else {
            notes.push(without_test(finding, "its calls cannot be written as Java"));
            continue;
        };
        let script = &case.scripts[attempt.script].1[0];
        let Some(method) = script.calls().next_back().map(|last| last.method) else { continue };
        if fate != Fate::Fails {
            // Only a run tells what it reads, and what it touches before it hangs.
            trials.run_alone(&probe)?;
            fate = trials.reach_of(&probe).map_or(fate, Fate::Strays);
        }
        let body = attempt.body();
        if fate != Fate::Unseen
            && has_literal(&case.finding.java)
            && trials.passes_with_other_settings(&probe)?
        {
            let reason = "it fails only with your environment variables or system properties, \
                          and its arguments may be derived from them";
            notes.push(without_test(finding, reason));
            continue;
        }
        let name = test_name(&project.program, script, &outcome(case));
        let comment = comment(case, attempt.claim, fate, trials.reads_settings(&probe));
        probes.extend((fate == Fate::Fails).then(|| probe.clone()));
        let (class, finding) = (attempt.class, Some(finding.clone()));
        tests.push(Test { class, method, name, comment, body, probe, finding, fate });
    }
    // A test may reach a file only after another has run.
    trials.run_together(&probes.iter().collect::<Vec<_>>())?;
    probes.retain(|probe| trials.reach_of(probe).is_none());
    Ok((tests, probes))
}

pub fn without_test(finding: &Finding, reason: &str) -> Note {
    let message = format!("finding {} has no test: {reason}", finding.id);
    Note::new(NoteKind::Skipped, Some(finding.location.clone()), message)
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
    let is_exception = is_exception(case.witness.failure.kind);
    let is_plain = |attempt: &Attempt| matches!(attempt.claim, Claim::Ends | Claim::Nothing);
    let mut fate = match case.finding.kind {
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
    let own = Some(failure.site).filter(|_| {
        matches!(failure.kind, FailureKind::ClauseFalse | FailureKind::ClauseUndefined)
    });
    let mut all = Vec::new();
    for (index, (class, [plain, named])) in case.scripts.iter().enumerate() {
        let Some((setup, call)) = split(project, *class, plain) else { continue };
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
        if let Some((setup, before, rest)) =
            own.and_then(|site| related(project, *class, named, site))
        {
            all.push(Attempt { expects_return: true, before, ..attempt(Claim::Own, setup, rest) });
        }
        let others = project
            .contracts
            .promises(program, call.method)
            .into_iter()
            .filter(|&site| Some(site) != own);
        let sites = own
            .map(|site| (site, Claim::Own))
            .into_iter()
            .chain(others.map(|site| (site, Claim::Other)));
        for (site, claim) in sites {
            let Some((setup, restated, rest)) =
                restated(project, *class, named, site, &failure.message)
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
        all.push(attempt(Claim::Ends, setup.clone(), catching(&statement, &allowed, "allowed")));
        all.push(attempt(Claim::Nothing, setup, statement.to_vec()));
    }
    all
}

/// The statements before the last call, and that call.
fn split<'s>(
    project: &Project,
    class: usize,
    script: &'s Script,
) -> Option<(Vec<String>, &'s Invocation)> {
    let (Step::Call(last), earlier) = script.steps.split_last()? else { return None };
    Some((statements(project, class, earlier), last))
}

fn statements<'s>(
    project: &Project,
    class: usize,
    steps: impl IntoIterator<Item = &'s Step>,
) -> Vec<String> {
    let lines = steps.into_iter().flat_map(|step| match step {
        Step::Line(line) => vec![line.clone()],
        Step::Call(call @ Invocation { variable: Some(variable), .. }) => {
            vec![format!(
                "{} {variable} = {};",
                result_type(call, observers(project, class)),
                call.java
            )]
        }
        Step::Call(call) => catching(&[format!("{};", call.java)], &thrown(call), "expected"),
    });
    lines.collect()
}

fn observers(project: &Project, class: usize) -> Observers<'_> {
    Observers { project, package: project.program.package_of(class), trust: Trust::OnlyPure }
}

/// The set-up, the clause, and the call with the assertions after it.
fn restated(
    project: &Project,
    class: usize,
    script: &Script,
    site: usize,
    change: &str,
) -> Option<(Vec<String>, Restated, Vec<String>)> {
    let ((setup, call), mut names) = (split(project, class, script)?, script.names.clone());
    let (program, ty) = (&project.program, result_type(call, observers(project, class)));
    let is_new = program.method(call.method).is_constructor();
    let result = if is_new { names.for_object(&ty) } else { names.fresh("result") };
    let subject = subject(project, class, call, &result);
    let restated = project.contracts.restate(site, change, subject, &mut names)?;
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

/// For a clause about two calls: the set-up, what it keeps from before them, and both with the
/// assertion.
fn related(
    project: &Project,
    class: usize,
    script: &Script,
    site: usize,
) -> Option<(Vec<String>, Vec<String>, Vec<String>)> {
    let mut last = script.calls().rev();
    let (second, first, mut names) = (last.next()?, last.next()?, script.names.clone());
    let results = [names.fresh("result"), names.fresh("otherResult")];
    let calls = [(first, &results[0]), (second, &results[1])];
    let subjects = calls.map(|(call, result)| subject(project, class, call, result));
    let restated = project.contracts.restate_for_pair(site, subjects, &mut names)?;
    let is_compared = |step: &&Step| matches!(step, Step::Call(call) if calls.iter().any(|(own, _)| std::ptr::eq(call, *own)));
    let setup = statements(project, class, script.steps.iter().filter(|step| !is_compared(step)));
    let ty = result_type(first, observers(project, class));
    let both = calls.map(|(call, result)| calling(call, (&ty, result), &restated.after));
    Some((setup, restated.before, [&both[..], &restated.after].concat()))
}

fn subject<'a>(
    project: &'a Project,
    class: usize,
    call: &'a Invocation,
    result: &'a str,
) -> Subject<'a> {
    Subject {
        program: &project.program,
        types: &project.checking.types,
        method: call.method,
        receiver: call.receiver.as_ref().map(|receiver| receiver.java.as_str()),
        arguments: &call.arguments,
        result,
        package: project.program.package_of(class),
    }
}

/// The statement keeps the result if the lines after it use that.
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
    let mut classes = project.contracts.signalled(&project.program, call.method);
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
    match case.finding.kind {
        _ if is_exception(failure.kind) => format!("throwsNo{}", simple_name(&failure.exception)),
        FindingKind::Hang | FindingKind::Variant => "terminates".to_owned(),
        FindingKind::Exit => "doesNotExit".to_owned(),
        FindingKind::Null => "givesNoNull".to_owned(),
        FindingKind::Overflow => "doesNotOverflow".to_owned(),
        FindingKind::Undefined => "hasDefinedContract".to_owned(),
        kind => format!("meets{}", camel_case(kind.name())),
    }
}

/// The finding's message without the values in it that may come from the environment. An exception's
/// message often holds a path or a setting, even where the test reads none.
fn public_message(case: &Case<'_>, reads_settings: bool) -> String {
    let (finding, failure) = (case.finding, &case.witness.failure);
    let private = match finding.kind {
        // The class of the exception comes first.
        FindingKind::Signals => failure.message.split_once(": ").map_or("", |(_, text)| text),
        FindingKind::Frame => "",
        _ if reads_settings || !failure.exception.is_empty() => &failure.message,
        _ => "",
    };
    let parts =
        finding.message.rsplit_once(&format!(": {private}")).filter(|_| !private.is_empty());
    parts.map_or_else(|| finding.message.clone(), |(before, after)| format!("{before}{after}"))
}

fn comment(case: &Case<'_>, claim: Claim, fate: Fate, reads_settings: bool) -> Vec<String> {
    let finding @ Finding { id, location, .. } = case.finding;
    let message = public_message(case, reads_settings);
    let file = location.file.rsplit('/').next().unwrap_or_default();
    let line = location.line.map(|line| format!(":{line}")).unwrap_or_default();
    let mut comment = vec![format!("{FINDING}{id} at {file}{line}: {message}")];
    let is_clause =
        !matches!(finding.kind, FindingKind::Exception | FindingKind::Signals | FindingKind::Hang);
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
