//! Tells when an exception that no `throw` statement of the program made is a refusal all the same:
//! the input has gone against what the Javadoc says, and a method without JML has let the JVM or the
//! JDK say so.

use crate::contract::source::javadoc::{self, Complaint};
use crate::input::{Call, CallTable, Form, Input, Value};
use crate::java::{MethodId, Origin, Program, simple_name};
use crate::note::triage::Excuse;
use crate::project::Project;
use crate::worker::{Failure, FailureKind};

const CLOSED_MODULE: &str = "java.lang.reflect.InaccessibleObjectException";

pub fn of(
    project: &Project,
    table: &CallTable,
    input: &Input,
    failure: &Failure,
) -> Option<Excuse> {
    let (program, call) = (&project.program, input.calls.get(failure.call)?);
    let callable = &table.callables[call.callable];
    let id = callable.called().filter(|&id| {
        matches!(failure.kind, FailureKind::Exception | FailureKind::OutOfMemory)
            && failure.conjunct != Failure::OF_INNER_CALL
            && !callable.drives()
            && !project.contracts.has_cases(program, id)
    })?;
    let closes_receiver = |earlier: &Call| {
        let other = &table.callables[earlier.callable];
        other.form == Form::Instance
            && other.name == "close"
            && earlier.operands == call.operands[..1]
    };
    if callable.form == Form::Instance
        && callable.name != "close"
        && input.calls[..failure.call].iter().any(closes_receiver)
    {
        return Some(Excuse::Closed);
    } else if failure.exception == CLOSED_MODULE {
        return Some(Excuse::ClosedModule);
    }
    let classes: Vec<_> = failure.exception_classes().collect();
    let complaint = Complaint { classes: &classes, message: &failure.message };
    // With a counter, the failing turn had other arguments than the first.
    let mut operands = call.operands.clone();
    if let Some(Value::Scalar(first)) = call.counter.map(|at| &mut operands[at]) {
        *first += failure.repetition as i64;
    }
    let arguments = &operands[usize::from(callable.form.has_receiver())..];
    let maker = match call.operands.first().filter(|_| callable.form == Form::Instance) {
        Some(&Value::Result(made)) => table.callables[input.calls[made].callable].called(),
        _ => None,
    };
    javadoc::excuse(program, id, arguments, &complaint)
        .or_else(|| announced(project, failure))
        .or_else(|| passes_on(program, id, failure).then_some(Excuse::PassedOn))
        .or_else(|| unsupported(project, id, maker))
}

/// Whether the line that threw only hands a method's own arguments to `super`.
fn passes_on(program: &Program, id: MethodId, failure: &Failure) -> bool {
    let (method, owner) = (program.method(id), &program.classes[id.class].binary_name);
    let names: Vec<_> = method.parameters.iter().map(|it| it.name.as_str()).collect();
    let callee = if method.is_constructor() { String::new() } else { format!(".{}", method.name) };
    let call = format!("super{callee}({});", names.join(","));
    failure.frame.as_ref().is_some_and(|(class, line)| {
        let text: String = program.file_of(id.class).line(*line).split_whitespace().collect();
        class == owner && !names.is_empty() && text.ends_with(&call)
    })
}

/// A library promises nothing of what it has deprecated, or keeps in a package named `internal`. That
/// holds for the objects of a deprecated constructor too.
fn unsupported(project: &Project, id: MethodId, maker: Option<MethodId>) -> Option<Excuse> {
    let program = &project.program;
    let is_unsupported = |&id: &MethodId| {
        let is_internal = program.package_of(id.class).split('.').any(|name| name == "internal");
        program.method(id).origin == Origin::ClassFile
            && !program.is_library(id.class)
            && (is_internal || program.is_deprecated(id))
    };
    let constructor = maker.filter(|&it| program.method(it).is_constructor());
    let member = [id].into_iter().chain(constructor).find(is_unsupported)?;
    let is_whole_library = project.targets.passed_over.is_empty();
    is_whole_library.then(|| Excuse::Unsupported { member: program.display_name(member) })
}

/// A method that announces what the JDK throws for it has the JDK do its checks. The exceptions of
/// `java.lang` do not count, since any slip leads to those.
fn announced(project: &Project, failure: &Failure) -> Option<Excuse> {
    let (program, (class, line)) = (&project.program, failure.frame.as_ref()?);
    let id = program.method_at(program.classes[program.class_index(class)?].file, *line)?;
    let documented = program.method(id).documented_exceptions();
    let mut classes = failure.exception_classes().filter(|class| !is_of_java_lang(class));
    classes
        .any(|class| documented.iter().any(|it| simple_name(it) == simple_name(class)))
        .then(|| Excuse::Announced { by: program.display_name(id) })
}

/// The most general class of an exception that is not in `java.lang`, or else its own. Two
/// exceptions of one family, at one line, have one cause.
pub fn family(failure: &Failure) -> &str {
    let classes = failure.exception_classes().take_while(|class| !is_of_java_lang(class));
    classes.last().unwrap_or(&failure.exception)
}

fn is_of_java_lang(class: &str) -> bool {
    class.strip_prefix("java.lang.").is_some_and(|name| !name.contains('.'))
}
