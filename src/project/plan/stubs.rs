//! Plans the stubs of a type: which methods they implement, and what those can answer.

use super::draft::{Draft, Entry};
use super::libraries::WITHOUT_MEMBERS;
use super::schemas::argument;
use super::vetting;
use crate::contract::{Declaration, Nullable};
use crate::input::{Answer, Callable, Form, Kind, Schema, Stub, StubMethod, is_made_up};
use crate::java::{Bindings, ClassKind, Generic, Method, MethodId, is_of_jdk};
use std::fmt::Write;
use std::sync::Arc;

/// The operands become the parameters of a constructor, of which the JVM allows 255. In a type with
/// more methods than this, each answers one value; and beyond that many operands, none.
const MOST_CHANGING_METHODS: usize = 24;
const MOST_OPERANDS: usize = 200;

/// The most constructors of an abstract class that stubs call.
const MOST_CONSTRUCTORS: usize = 4;

/// Adds stubs as producers of a pool, if its type may have any.
pub fn supply(draft: &mut Draft<'_>, pool: usize) {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let wanted = draft.schemas.wanted[pool].ty.clone();
    let Some(index) = program.own_or_library_class(&wanted) else { return };
    let Some(ty) = without_wildcards(draft, index, &wanted) else { return };
    let (class, methods) = (&program.classes[index], catalogue.abstract_methods(index));
    let is_interface = class.kind == ClassKind::Interface;
    let is_functional = is_interface
        && matches!(&methods[..], [only] if program.method(only[0]).own_type_parameters == 0);
    let is_known = |name: &String| {
        WITHOUT_MEMBERS.contains(&&**name) || program.own_or_library_index(name).is_some()
    };
    let can_override = |&id: &MethodId| {
        let (modifiers, package) = (&program.method(id).modifiers, program.package_of(id.class));
        modifiers.has("public")
            || modifiers.has("protected")
            || (package == draft.scope.package && package == program.package_of(index))
    };
    // A library's other types have laws in their documentation, which no stub would know of.
    let is_allowed = !program.is_library(index)
        || (is_functional && (vetting::is_function(class) || !is_of_jdk(&class.binary_name)));
    let is_open = class.modifiers.has("abstract")
        && !class.modifiers.has("sealed")
        && matches!(class.kind, ClassKind::Class | ClassKind::Interface)
        && ty.class().is_some_and(|it| it.outer.is_none())
        && draft.scope.can_name(&ty);
    if !(is_allowed
        && is_open
        && class.supertypes.iter().all(is_known)
        && methods.iter().flatten().all(can_override))
    {
        return;
    }
    draft.schemas.level = draft.schemas.wanted[pool].level + 1;
    let (mut stub, mut operands) =
        (Stub { ty, is_interface, is_functional, methods: Vec::new() }, Vec::new());
    let may_change = methods.len() <= MOST_CHANGING_METHODS;
    for alike in &methods {
        let Some(method) = plan_method(draft, &stub.ty, alike, may_change, &mut operands) else {
            return;
        };
        stub.methods.push(method);
    }
    let is_inherited = |&id: &MethodId| {
        let method = program.method(id);
        method.is_constructor()
            && (method.modifiers.has("protected")
                || program.is_open_to(index, &method.modifiers, draft.scope.package))
    };
    let mut near: Vec<_> =
        program.methods_of(index).filter(is_inherited).take(MOST_CONSTRUCTORS).collect();
    if is_interface {
        // No method runs when such a stub is made, and any one stands in for its place.
        let any = catalogue
            .family(index)
            .chain([draft.class])
            .flat_map(|class| program.methods_of(class));
        near.extend(any.take(1));
    }
    for id in near {
        let entry = add(draft, &stub, operands.clone(), id);
        draft.schemas.wanted[pool].producers.extend(entry);
    }
}

/// An anonymous class cannot extend `Function<? super String, ?>`, and a raw type would draw a
/// warning.
fn without_wildcards(draft: &Draft<'_>, class: usize, wanted: &Generic) -> Option<Generic> {
    let program = draft.scope.catalogue.program;
    let one_of = |given: &Generic| argument(&Generic::named("", std::slice::from_ref(given)), 0);
    let instance = draft.scope.instance_for(class, wanted);
    instance
        .or_else(|| Some(wanted.map_arguments(one_of)).filter(|it| program.is_subtype(it, wanted)))
}

fn add(
    draft: &mut Draft<'_>,
    stub: &Stub,
    mut operands: Vec<(String, Schema)>,
    near: MethodId,
) -> Option<usize> {
    let catalogue = draft.scope.catalogue;
    let is_target = !stub.is_interface && catalogue.chosen.contains(&near);
    if !stub.is_interface {
        let bindings = draft.scope.bindings(near, &stub.ty, &Bindings::new()).ok()?;
        operands.extend(draft.parameters(near, &bindings).ok()?);
    }
    let (operand_names, operands) = operands.into_iter().unzip();
    let class = stub.ty.raw_text();
    let callable = Callable {
        operands,
        operand_names,
        result: Some(stub.ty.text()),
        is_overloaded: !stub.is_interface && catalogue.is_overloaded(near),
        is_target,
        stub: Some(Arc::new(stub.clone())),
        ..Callable::driver(near, Form::Stub, &class, &class)
    };
    let identity = identity(draft, &callable, stub);
    Some(draft.insert(Entry { identity, callable, result: Some(stub.ty.clone()) }))
}

/// It changes with the stub's methods, since a stored input would then have other operands.
fn identity(draft: &Draft<'_>, callable: &Callable, stub: &Stub) -> String {
    let mut identity = format!("stub of {}", stub.ty.text());
    for StubMethod { name, descriptors, answer, .. } in &stub.methods {
        write!(identity, " {name}{}:{answer:?}", descriptors[0]).expect("a string takes any text");
    }
    identity.extend(callable.called().map(|id| draft.scope.catalogue.signature_text(id)));
    identity
}

/// `alike` are the abstract methods that one method of the stub implements. None if Java could not
/// declare that method.
fn plan_method(
    draft: &mut Draft<'_>,
    ty: &Generic,
    alike: &[MethodId],
    may_change: bool,
    operands: &mut Vec<(String, Schema)>,
) -> Option<StubMethod> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let (id, method) = (alike[0], program.method(alike[0]));
    let bindings = draft.scope.bindings_of_class(id, ty);
    let result = method.result.generic.substitute(&bindings);
    let parameter = |(index, it): (usize, &crate::java::Variable)| {
        let name = if is_made_up(&it.name) {
            ["first", "second"].get(index).map_or("other", |it| it)
        } else {
            &it.name
        };
        let is_lone = is_made_up(&it.name) && method.parameters.len() == 1;
        (it.ty.generic.substitute(&bindings), if is_lone { "value" } else { name }.to_owned())
    };
    let parameters: Vec<_> = method.parameters.iter().enumerate().map(parameter).collect();
    let types = || parameters.iter().map(|(ty, _)| ty).chain([&result]);
    if !types().all(|ty| draft.scope.can_name(ty)) {
        return None;
    }
    let mut descriptors = Vec::new();
    for other in alike.iter().map(|&id| program.method(id)) {
        for descriptor in
            [&other.descriptor].into_iter().chain(other.overrides.iter().map(|it| &it.descriptor))
        {
            if !descriptors.contains(descriptor) {
                descriptors.push(descriptor.clone());
            }
        }
    }
    let heading =
        format!("public {}{}", type_parameters(method, types(), &bindings), result.text());
    let mut planned = StubMethod {
        id,
        name: method.name.clone(),
        descriptors,
        heading,
        parameters,
        answer: Answer::Refusal,
        argument: 0,
    };
    // The worker checks the contract of one declaration only.
    let has_unseen_contract =
        alike[1..].iter().any(|&other| catalogue.contracts.has_cases(program, other));
    if has_unseen_contract {
    } else if result == Generic::Other {
        planned.answer = Answer::Nothing;
    } else if !alike.iter().any(|&id| has_laws(draft, id)) && operands.len() < MOST_OPERANDS {
        let schemas = choose_answer(draft, ty, &result, may_change, &mut planned);
        operands.extend(schemas.into_iter().map(|schema| (method.name.clone(), schema)));
    }
    Some(planned)
}

/// Whether a method is one of the JDK's, such as `compareTo` or `hasNext`, or overrides one.
pub fn has_laws(draft: &Draft<'_>, id: MethodId) -> bool {
    let program = draft.scope.catalogue.program;
    let overridden = program.method(id).overrides.iter().map(|it| &it.class);
    let mut classes = overridden.chain([&program.classes[id.class].binary_name]);
    program.method(id).name != "toString"
        && classes.any(|class| is_of_jdk(class) && !vetting::is_function_of_jdk(class))
}

/// Sets the answer of a method with a result, and gives the schemas of its operands.
fn choose_answer(
    draft: &mut Draft<'_>,
    ty: &Generic,
    result: &Generic,
    may_change: bool,
    planned: &mut StubMethod,
) -> Vec<Schema> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    if result.has_variables() {
        if let Some(index) = planned.parameters.iter().position(|(ty, _)| ty == result) {
            (planned.answer, planned.argument) = (Answer::Argument, index);
        }
        return Vec::new();
    } else if !result.is_named("java.lang.Object") && program.is_subtype(ty, result) {
        planned.answer = Answer::Itself;
        return Vec::new();
    }
    let nullable = catalogue.contracts.nullable(Declaration::Method(planned.id));
    let Some(answer) = draft.schemas.boxed_schema(result, nullable) else { return Vec::new() };
    let list_of =
        |item: &Schema| Schema::new(Kind::Array(item.clone().into()), &format!("{}[]", item.java));
    let is_getter = ["get", "is"]
        .iter()
        .any(|it| planned.name != *it && vetting::starts_with_word(&planned.name, it))
        || ["size", "length", "toString"].contains(&&*planned.name);
    let is_function = !planned.parameters.is_empty()
        && program
            .own_or_library_class(ty)
            .is_some_and(|class| catalogue.abstract_methods(class).len() == 1);
    // A function gives equal results for equal arguments, and so does a getter or a pure method.
    let is_steady = is_getter || is_function || catalogue.contracts.is_pure(program, planned.id);
    let key = planned.parameters.iter().position(|(ty, _)| is_key(ty));
    let key = key.and_then(|index| {
        Some((
            index,
            draft.schemas.boxed_schema(&planned.parameters[index].0, Nullable::nowhere())?,
        ))
    });
    let schemas = match key {
        Some((index, key)) if may_change && is_steady => {
            (planned.answer, planned.argument) = (Answer::ByKey, index);
            return vec![answer.clone(), list_of(&key), answer];
        }
        _ if may_change && !is_steady => vec![answer.clone(), list_of(&answer)],
        _ => vec![answer],
    };
    planned.answer = if schemas.len() == 1 { Answer::Fixed } else { Answer::InTurn };
    schemas
}

/// Whether `equals` tells the values of a type apart as `==` or `Objects.equals` does.
fn is_key(ty: &Generic) -> bool {
    match ty {
        Generic::Primitive(primitive) => !primitive.is_floating(),
        _ => super::schemas::is_plain(ty),
    }
}

/// As in `<T extends java.lang.Number> `, or empty.
fn type_parameters<'t>(
    method: &Method,
    types: impl Iterator<Item = &'t Generic>,
    bindings: &Bindings,
) -> String {
    let mut variables = Vec::new();
    types.for_each(|ty| ty.collect_variables(&mut variables));
    let declaration = |written: &String| {
        let name = written.split(' ').next().unwrap_or_default();
        let Some((_, bounds)) = variables.iter().find(|(other, _)| *other == name) else {
            return written.clone();
        };
        let bounds: Vec<_> = bounds.iter().map(|bound| bound.substitute(bindings).text()).collect();
        format!("{name} extends {}", bounds.join(" & "))
    };
    let own: Vec<_> =
        method.type_parameters[..method.own_type_parameters].iter().map(declaration).collect();
    let own = own.iter().map(|it| it.trim_end_matches(" extends java.lang.Object"));
    if method.own_type_parameters == 0 {
        String::new()
    } else {
        format!("<{}> ", own.collect::<Vec<_>>().join(", "))
    }
}

/// Takes from a stub the answers of which no value can be had, so that it can be made without them.
/// Tells whether there were any.
pub fn drop_answers(
    draft: &mut Draft<'_>,
    entry: usize,
    is_lacking: impl Fn(&Schema) -> bool,
) -> bool {
    let mut callable = draft.entries[entry].callable.clone();
    let Some(mut stub) = callable.stub.take().map(Arc::unwrap_or_clone) else { return false };
    let before = callable.operands.len();
    for index in 0..stub.methods.len() {
        let operands = stub.first_operand(index)..stub.first_operand(index + 1);
        if callable.operands[operands.clone()].iter().any(&is_lacking) {
            callable.operands.drain(operands.clone());
            callable.operand_names.drain(operands);
            stub.methods[index].answer = Answer::Refusal;
        }
    }
    // A lambda without an answer would test nothing.
    if callable.operands.len() == before || stub.is_functional {
        return false;
    }
    callable.stub = Some(Arc::new(stub.clone()));
    draft.entries[entry].identity = identity(draft, &callable, &stub);
    draft.entries[entry].callable = callable;
    true
}
