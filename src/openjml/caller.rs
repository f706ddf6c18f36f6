//! Writes a Java caller for each method. OpenJML compiles the check of a precondition into the
//! caller, so a call by reflection would not be checked.

use crate::input::{Callable, Form};
use crate::java::{ClassKind, FileId, Nesting, Program};

const NAME: &str = "JmlfuzzCaller";

/// A class whose one method passes its parameters on to a callable. It is nested in the
/// callable's class, as OpenJML checks only the specifications that a caller can see.
pub struct Caller {
    /// Its binary name.
    pub class: String,
    pub signature: u32,
    pub callee: String,
    pub descriptor: String,
    file: FileId,
    offset: usize,
    /// The class's declaration. It is one line, so that the file keeps its line numbers.
    source: String,
}

impl Caller {
    /// `None` if no enclosing class can hold the caller, or the callable is no plain call of the
    /// program's.
    pub fn of(program: &Program, callable: &Callable) -> Option<Self> {
        let class = callable.written_call()?.class;
        if program.is_library(class) || !program.is_nameable(class) {
            return None;
        }
        // Java 8 allows no static class in an inner one.
        let host = program
            .enclosing(callable.method.class)
            .map(|class| &program.classes[class])
            .find(|class| class.nesting == Nesting::TopLevel || class.modifiers.has("static"))?;
        let name = format!("{NAME}{}", callable.index);
        let descriptor = program.method(callable.method).descriptor.clone();
        let end_of_constants = if host.kind == ClassKind::Enum { ";" } else { "" };
        let source = format!(
            "{end_of_constants} /*@ nullable_by_default @*/ public static class {name} {{ {} }} ",
            method(program, callable)
        );
        Some(Self {
            class: format!("{}${name}", host.binary_name),
            signature: callable.signature,
            callee: callable.name.clone(),
            descriptor,
            file: host.file,
            offset: host.closing_brace()?,
            source,
        })
    }
}

/// The source of the caller's method. Its parameters have the erased types, which need no type
/// variables and select the same overload.
fn method(program: &Program, callable: &Callable) -> String {
    let (id, class) = (callable.method, &callable.class);
    let (outer, simple_name) = class.rsplit_once('.').unwrap_or(("", class));
    let receiver = match callable.form {
        Form::Instance => Some(class.as_str()),
        Form::InnerConstructor => Some(outer),
        _ => None,
    };
    let erased = program.method(id).parameters.iter().map(|parameter| parameter.erased.as_str());
    let names: Vec<_> =
        (0..callable.operands.len()).map(|index| format!("operand{index}")).collect();
    let typed = receiver.into_iter().chain(erased).zip(&names);
    let parameters: Vec<_> = typed.map(|(ty, name)| format!("{ty} {name}")).collect();
    let arguments = names[usize::from(receiver.is_some())..].join(", ");
    let call = match callable.form {
        Form::Constructor => format!("new {class}({arguments})"),
        Form::InnerConstructor => format!("operand0.new {simple_name}({arguments})"),
        Form::Instance => format!("operand0.{}({arguments})", callable.name),
        _ => format!("{class}.{}({arguments})", callable.name),
    };
    let may_build = program.method(id).is_constructor() || program.method(id).result.is_reference();
    let (result, keyword) = if may_build { ("java.lang.Object", "return ") } else { ("void", "") };
    format!(
        "public static {result} call({}) throws java.lang.Throwable {{ {keyword}{call}; }}",
        parameters.join(", ")
    )
}

/// The text of a file, with the callers that belong in it.
pub fn text_with_callers(program: &Program, file: FileId, callers: &[Caller]) -> String {
    let mut own: Vec<_> = callers.iter().filter(|caller| caller.file == file).collect();
    own.sort_by_key(|caller| caller.offset);
    let mut text = program.files[file].text.clone();
    for caller in own.iter().rev() {
        text.insert_str(caller.offset, &caller.source);
    }
    text
}

/// Whether a class name or a line of source belongs to a generated caller.
pub fn is_generated(text: &str) -> bool {
    text.contains(NAME)
}
