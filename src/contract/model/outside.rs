//! A method as a *companion* sees it: a generated class that checks annotations from outside, and can
//! name no type of the program.

use super::{Parameter, Signature, SpecType};
use crate::java::{ClassKind, Generic, MethodId, Nesting, Program, Type};

pub const OBJECT: &str = "java.lang.Object";
pub const STRING: &str = "java.lang.String";
pub const DECIMAL: &str = "java.math.BigDecimal";
pub const LIST: &str = "java.util.List<?>";
pub const COLLECTION: &str = "java.util.Collection<?>";
pub const MAP: &str = "java.util.Map<?, ?>";
pub const OPTIONAL: &str = "java.util.Optional<?>";
pub const BEAN: &str = "bean";

/// How the names of the containers in `java.util` end.
const CONTAINERS: [(&str, &str); 8] = [
    ("List", LIST),
    ("Vector", LIST),
    ("Collection", COLLECTION),
    ("Deque", COLLECTION),
    ("Queue", COLLECTION),
    ("Set", COLLECTION),
    ("Map", MAP),
    (".Optional", OPTIONAL),
];

/// The type under which a companion sees a value: its own for a number, a text or an array, an
/// interface for a container, and else `Object`.
pub fn outside_type(program: &Program, ty: &Generic) -> String {
    let of_container = |ancestor: &Generic| {
        let name = ancestor.class()?.binary_name.strip_prefix("java.util")?;
        let row = CONTAINERS.iter().find(|(end, _)| name.ends_with(end) && name != ".BitSet");
        row.map(|(_, interface)| *interface)
    };
    match ty {
        Generic::Primitive(_) => ty.text(),
        Generic::Array(element) => outside_type(program, element) + "[]",
        _ if ty.unboxed().is_some() || ty.is_named(STRING) || ty.is_named(DECIMAL) => ty.text(),
        _ => program.ancestry(ty).iter().find_map(of_container).unwrap_or(OBJECT).to_owned(),
    }
}

/// The signature of a method's checks in its companion, where they are static.
pub fn outside_signature(program: &Program, id: MethodId) -> Signature {
    let method = program.method(id);
    let seen = |ty: &Type| SpecType::named(&outside_type(program, &ty.generic));
    let parameters = method.parameters.iter().enumerate();
    let parameters =
        parameters.map(|(index, it)| Parameter { name: name_of(index), ty: seen(&it.ty) });
    Signature {
        parameters: parameters.collect(),
        result: (method.result.text != "void").then(|| seen(&method.result)),
        ..Signature::of_class(true)
    }
}

/// The signature of the checks on an object's fields.
pub fn bean_signature() -> Signature {
    let bean = Parameter { name: BEAN.to_owned(), ty: SpecType::named(OBJECT) };
    Signature { parameters: vec![bean], ..Signature::of_class(true) }
}

/// A name in a class file need not be one that Java allows.
pub fn name_of(parameter: usize) -> String {
    format!("argument{parameter}")
}

/// Whether a companion can check a method. javac passes the constructor of an enum or a local class
/// more arguments than it declares.
pub fn can_be_checked(program: &Program, id: MethodId) -> bool {
    let class = &program.classes[id.class];
    let is_plain = class.kind != ClassKind::Enum
        && matches!(class.nesting, Nesting::TopLevel | Nesting::Member);
    class.kind != ClassKind::AnnotationType && (is_plain || !program.method(id).is_constructor())
}
