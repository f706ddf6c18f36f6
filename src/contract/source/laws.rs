//! The JDK's Javadoc as a source of contracts: which methods of a program have laws.

use crate::contract::model::{Contracts, Law, Role};
use crate::input::LawMethod;
use crate::java::{Location, MethodId, Program};

/// An interface, the name of its method, and how that method's descriptor starts.
const OF_INTERFACES: [(&str, &str, &str, LawMethod); 10] = [
    ("java.lang.Comparable", "compareTo", "(L", LawMethod::CompareTo),
    ("java.util.Collection", "contains", "(L", LawMethod::Contains),
    ("java.util.Collection", "isEmpty", "()", LawMethod::Size),
    ("java.util.Collection", "size", "()", LawMethod::Size),
    ("java.util.Comparator", "compare", "(L", LawMethod::Compare),
    ("java.util.Iterator", "hasNext", "()", LawMethod::HasNext),
    ("java.util.Iterator", "next", "()", LawMethod::Next),
    ("java.util.Map", "containsKey", "(L", LawMethod::Contains),
    ("java.util.Map", "isEmpty", "()", LawMethod::Size),
    ("java.util.Map", "size", "()", LawMethod::Size),
];

/// None for a method without laws. A law makes calls of its own, so a method whose contract turns
/// some calls down has none.
pub fn law_method(contracts: &Contracts, program: &Program, id: MethodId) -> Option<LawMethod> {
    let method = program.method(id);
    let overridden = method.overrides.iter().map(|other| (&other.class, &other.descriptor));
    let mut declared =
        overridden.chain([(&program.classes[id.class].binary_name, &method.descriptor)]);
    let law = match (&*method.name, &*method.descriptor) {
        _ if method.is_static() || !contracts.has_laws => None,
        ("equals", "(Ljava/lang/Object;)Z") => Some(LawMethod::Equals),
        ("hashCode", "()I") => Some(LawMethod::HashCode),
        ("toString", "()Ljava/lang/String;") => Some(LawMethod::ToString),
        _ => declared.find_map(|(class, descriptor)| {
            let row = OF_INTERFACES.iter().find(|(interface, name, start, _)| {
                interface == class && *name == method.name && descriptor.starts_with(start)
            });
            row.map(|&(.., law)| law)
        }),
    };
    let is_choosy =
        || contracts.conjuncts_of(program, id).any(|it| matches!(it.role, Role::Requires));
    law.filter(|_| !is_choosy() && !contracts.is_skipped(program, id))
}

/// The method that answers for a law on the objects of a class. None if the class declares and
/// inherits none in the program, or is an anonymous class of a jar, whose members are not known.
pub fn blamed_method(
    contracts: &Contracts,
    program: &Program,
    law: Law,
    class: usize,
) -> Option<MethodId> {
    let methods = || program.with_supertypes(class).flat_map(|class| program.methods_of(class));
    law.methods().iter().find_map(|name| {
        methods().find(|&id| {
            program.method(id).name == *name
                && program.has_code(id)
                && law_method(contracts, program, id).is_some()
        })
    })
}

/// Where a broken law is reported.
pub fn location(contracts: &Contracts, program: &Program, law: Law, class: usize) -> Location {
    let blamed = blamed_method(contracts, program, law, class);
    blamed.map_or_else(|| program.file_of(class).at_line(None), |id| program.location_of(id))
}
