//! Chooses the classes of the JDK and the dependencies that planning must know.
//!
//! The choice depends on the program alone, and not on the targets. So javac's answer is cached for
//! all runs, and an input means the same in each.

use super::{elements, vetting};
use crate::input::jdk;
use crate::java::{Class, ClassKind, Generic, Nesting, Program, is_of_jdk};
use anyhow::Result;
use std::collections::BTreeSet;

/// The program's own signatures name the first types, and the factories of those the second.
const ROUNDS: usize = 2;

/// These declare nothing that an input could call or a stub must implement.
pub const WITHOUT_MEMBERS: [&str; 5] = [
    "java.io.Serializable",
    "java.lang.Cloneable",
    "java.lang.Enum",
    "java.lang.Object",
    "java.lang.Record",
];

/// `describe` takes the binary names of some classes, and of others whose relatives are wanted too.
/// It is not called for a program that only takes plain values.
pub fn add_libraries(
    program: &mut Program,
    mut describe: impl FnMut(Vec<String>, Vec<String>) -> Result<Vec<Class>>,
) -> Result<()> {
    let is_foreign =
        |name: &String| program.class_index(name).is_none() && !WITHOUT_MEMBERS.contains(&&**name);
    let mut extended: BTreeSet<_> = program.classes.iter().flat_map(needed_supertypes).collect();
    if program.methods().any(|id| elements::class_in_result(program, program.method(id)).is_some())
    {
        extended.extend([elements::ITERABLE, elements::ITERATOR].map(str::to_owned));
    }
    extended.retain(is_foreign);
    let mut wanted: BTreeSet<_> = program.classes.iter().flat_map(wanted_by_own).collect();
    let (mut asked, mut described) = (BTreeSet::new(), Vec::new());
    for _ in 0..ROUNDS {
        wanted.retain(|name| is_foreign(name) && !asked.contains(name));
        if wanted.is_empty() && extended.is_empty() {
            break;
        }
        asked.extend(wanted.iter().cloned());
        let plain = std::mem::take(&mut extended).into_iter().collect();
        let classes = describe(plain, wanted.iter().cloned().collect())?;
        wanted = classes.iter().flat_map(|class| wanted_by_producers(class, &asked)).collect();
        described.extend(classes);
    }
    program.set_libraries(described);
    Ok(())
}

/// A superclass has methods to inherit. An interface matters to a stub, and as the face of a hidden
/// class.
fn needed_supertypes(class: &Class) -> Vec<String> {
    let is_open = class.modifiers.has("abstract")
        || class.modifiers.has("private")
        || matches!(class.nesting, Nesting::Anonymous | Nesting::Local)
        || (class.is_class_file() && !class.modifiers.has("public"));
    match class.kind {
        ClassKind::AnnotationType | ClassKind::Enum => Vec::new(),
        _ if is_open => class.supertypes.clone(),
        // The superclass comes first.
        _ => class.supertypes.first().cloned().into_iter().collect(),
    }
}

/// The types of which some input may need an object, or whose lambdas the class returns.
fn wanted_by_own(class: &Class) -> Vec<String> {
    let mut types = Vec::new();
    for method in class.methods.iter().filter(|method| !method.is_private()) {
        types.extend(method.parameters.iter().map(|parameter| &parameter.ty.generic));
        let is_function = method
            .result
            .generic
            .class()
            .is_some_and(|it| vetting::is_function_of_jdk(&it.binary_name));
        types.extend((is_function || !method.has_body()).then_some(&method.result.generic));
    }
    let assignable =
        class.fields.iter().filter(|it| it.modifiers.has("public") && !it.modifiers.has("final"));
    types.extend(assignable.map(|field| &field.ty.generic));
    to_be_built(types)
}

/// The types that the constructors, factories and builders of some wanted types take.
fn wanted_by_producers(class: &Class, asked: &BTreeSet<String>) -> Vec<String> {
    let is_asked = |ty: &Generic| ty.class().is_some_and(|it| asked.contains(&it.binary_name));
    let producers = class.methods.iter().filter(|method| {
        let made = if method.is_constructor() { &class.ty } else { &method.result };
        (method.is_constructor() || method.is_static())
            && is_asked(&made.generic)
            && vetting::may_call(class, method)
    });
    to_be_built(producers.flat_map(|it| &it.parameters).map(|it| &it.ty.generic))
}

/// The names of the classes in some types, except those whose values need no description.
fn to_be_built<'t>(types: impl IntoIterator<Item = &'t Generic>) -> Vec<String> {
    let mut names = Vec::new();
    for ty in types {
        ty.visit(&mut |part| {
            let Some(class) = part.class() else { return };
            let name = &*class.binary_name;
            let is_plain = class.constants.is_some()
                || part.unboxed().is_some()
                || ["java.lang.String", "java.lang.Class"].contains(&name)
                || jdk::is_complete(name);
            if !is_plain && (!is_of_jdk(name) || vetting::is_harmless_package(name)) {
                names.push(name.to_owned());
            }
        });
    }
    names
}
