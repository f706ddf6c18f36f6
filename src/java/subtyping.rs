//! Enough of Java's subtyping to choose types for variables. Where it is unsure, it says no.

use super::{Bindings, Generic, Primitive, Program};

/// With types such as `class C implements List<List<? super C>>`, a question about subtypes can lead
/// to itself. At this depth the answer is no.
const DEEPEST: usize = 8;

impl Program {
    /// The class of the sources that a type names.
    pub fn class_of(&self, ty: &Generic) -> Option<usize> {
        self.class_index(&ty.class()?.binary_name)
    }

    /// The type, and all that it is known to extend.
    pub fn ancestry(&self, ty: &Generic) -> Vec<Generic> {
        let mut found = vec![ty.clone()];
        if let Some(class) = self.own_or_library_class(ty) {
            let (declared, mut bindings) = (&self.classes[class].ty, Bindings::new());
            for (own, given) in declared.generic.children().into_iter().zip(ty.children()) {
                bind_exactly(own, given, &mut bindings);
            }
            found.extend(declared.supertypes.iter().map(|each| each.substitute(&bindings)));
        } else {
            found.extend(jdk_supertypes(ty));
        }
        found
    }

    /// A type as an instance of a class that it extends: `Iterable<String>` for `List<String>`.
    pub fn view_as(&self, ty: &Generic, binary_name: &str) -> Option<Generic> {
        self.ancestry(ty).into_iter().find(|ancestor| ancestor.is_named(binary_name))
    }

    pub fn is_subtype(&self, ty: &Generic, of: &Generic) -> bool {
        self.is_subtype_within(ty, of, DEEPEST)
    }

    fn is_subtype_within(&self, ty: &Generic, of: &Generic, depth: usize) -> bool {
        if ty == of || of.is_named("java.lang.Object") {
            return true;
        }
        let Some(wanted) = of.class().filter(|_| depth > 0) else { return false };
        let Some(Generic::Class(seen)) = self.view_as(ty, &wanted.binary_name) else {
            return false;
        };
        let contains = |(wanted, given): (&Generic, &Generic)| match wanted {
            _ if wanted == given => true,
            Generic::Any => true,
            Generic::Extends(bound) => {
                let given = if let Generic::Extends(own) = given { own } else { given };
                self.is_subtype_within(given, bound, depth - 1)
            }
            Generic::Super(bound) => self.is_subtype_within(bound, given, depth - 1),
            _ => false,
        };
        let outers_fit = match (&seen.outer, &wanted.outer) {
            (Some(seen), Some(wanted)) => self.is_subtype_within(seen, wanted, depth - 1),
            _ => true,
        };
        outers_fit
            && seen.arguments.len() >= wanted.arguments.len()
            && wanted.arguments.iter().zip(&seen.arguments).all(contains)
    }
}

fn bind_exactly(declared: &Generic, given: &Generic, bindings: &mut Bindings) {
    if let Generic::Variable { name, .. } = declared {
        bindings.insert(name.clone(), given.clone());
    }
    for (declared, given) in declared.children().into_iter().zip(given.children()) {
        bind_exactly(declared, given, bindings);
    }
}

/// The commonest types of the JDK, which javac is not asked about: a program that uses no others
/// starts sooner.
fn jdk_supertypes(ty: &Generic) -> Vec<Generic> {
    let Some(class) = ty.class() else { return Vec::new() };
    let own = std::slice::from_ref(ty);
    let plain = |name| Generic::named(name, &[]);
    let ordered = |other: Option<Generic>| {
        let common = [Generic::named("java.lang.Comparable", own), plain("java.io.Serializable")];
        other.into_iter().chain(common).collect()
    };
    let same_arguments =
        |names: &[&str]| names.iter().map(|name| Generic::named(name, &class.arguments)).collect();
    match (class.binary_name.as_str(), ty.unboxed()) {
        _ if class.constants.is_some() => ordered(Some(Generic::named("java.lang.Enum", own))),
        (_, Some(Primitive::Boolean | Primitive::Char))
        | (
            "java.time.Instant" | "java.time.Duration" | "java.time.LocalTime" | "java.util.UUID",
            _,
        ) => ordered(None),
        (_, Some(_)) | ("java.math.BigInteger" | "java.math.BigDecimal", _) => {
            ordered(Some(plain("java.lang.Number")))
        }
        ("java.lang.String", _) => ordered(Some(plain("java.lang.CharSequence"))),
        ("java.time.LocalDate", _) => {
            let date = plain("java.time.chrono.ChronoLocalDate");
            vec![Generic::named("java.lang.Comparable", std::slice::from_ref(&date)), date]
        }
        ("java.util.List" | "java.util.Set" | "java.util.Queue" | "java.util.Deque", _) => {
            same_arguments(&["java.util.Collection", "java.lang.Iterable"])
        }
        ("java.util.Collection", _) => same_arguments(&["java.lang.Iterable"]),
        _ => Vec::new(),
    }
}
