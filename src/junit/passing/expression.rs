//! An expression of a test, with what its static type lets the test do with it.

use crate::java::{Program, is_primitive_type, simple_name, without_type_arguments};
use crate::junit::trial::sighting::{Notation, View};

/// Types of the JDK that tell too little of an object for any of its views.
const VAGUE: [&str; 9] = [
    "java.lang.Object",
    "java.lang.Comparable",
    "java.lang.Appendable",
    "java.lang.Readable",
    "java.lang.Runnable",
    "java.lang.AutoCloseable",
    "java.io.Closeable",
    "java.io.Serializable",
    "java.io.DataInput",
];

#[derive(Clone)]
pub struct Expression {
    pub java: String,
    /// Its static type, without type arguments.
    ty: String,
    /// All that its type extends, if that is a class of the program.
    supertypes: Vec<String>,
}

impl Expression {
    pub fn new(program: &Program, java: &str, ty: &str) -> Self {
        let mut expression = Self::plain(java.to_owned(), ty);
        if !expression.is_of_jdk() && !expression.is_primitive() && !expression.is_array() {
            let class = program.class_named(ty).map(|class| &program.classes[class]);
            expression.supertypes = class.map(|it| it.supertypes.clone()).unwrap_or_default();
        }
        expression
    }

    fn plain(java: String, ty: &str) -> Self {
        Self { java, ty: without_type_arguments(ty), supertypes: Vec::new() }
    }

    pub fn is_void(&self) -> bool {
        self.ty == "void"
    }

    pub fn is_primitive(&self) -> bool {
        is_primitive_type(&self.ty)
    }

    pub fn is_array(&self) -> bool {
        self.ty.ends_with(']')
    }

    /// A word for its type in the name of a test.
    pub fn noun(&self) -> String {
        match simple_name(&self.ty) {
            _ if self.is_array() => "Array".to_owned(),
            // The type may be a type variable.
            name if self.is_primitive() || name == "Object" || name.len() <= 2 => {
                "Value".to_owned()
            }
            name => name,
        }
    }

    fn is_of_jdk(&self) -> bool {
        self.ty.starts_with("java.")
    }

    /// Whether it has `size` and `isEmpty`, given that its value is a collection or a map.
    pub fn is_container(&self) -> bool {
        self.has_type("java.util.Collection") || self.has_type("java.util.Map")
    }

    /// Whether its static type is known to extend a class, given that its value is of that class.
    fn has_type(&self, class: &str) -> bool {
        let is_wider = VAGUE.contains(&&*self.ty)
            || class == "java.io.ByteArrayOutputStream"
            || (self.ty == "java.lang.Iterable" && class.starts_with("java.util."));
        self.ty == class
            || self.supertypes.iter().any(|supertype| supertype == class)
            || (self.is_of_jdk() && !is_wider)
    }

    /// A member of it, such as `length` or `size()`.
    pub fn dot(&self, member: &str) -> String {
        let java = &self.java;
        if java.starts_with('(') {
            format!("({java}).{member}")
        } else {
            format!("{java}.{member}")
        }
    }

    /// The expression for what a view gives.
    pub fn through(&self, view: Option<View>) -> Self {
        let Some(Notation { takes, java, gives }) = view.map(View::notation) else {
            return self.clone();
        };
        let (before, after) = java.split_once("{}").unwrap_or_default();
        let object = if self.has_type(&without_type_arguments(takes)) {
            self.clone()
        } else {
            Self::plain(format!("({takes}) {}", self.java), takes)
        };
        let rest = match after.strip_prefix('.') {
            Some(member) => object.dot(member),
            None => format!("{}{after}", object.java),
        };
        Self::plain(format!("{before}{rest}"), gives)
    }

    #[cfg(test)]
    pub fn of_jdk_type(java: &str, ty: &str) -> Self {
        Self::plain(java.to_owned(), ty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_casts_only_where_the_static_type_lacks_its_method() {
        let viewed = |ty, view| Expression::of_jdk_type("it", ty).through(Some(view)).java;
        assert_eq!(viewed("java.util.ListIterator<T>", View::Remaining), "toList(it)");
        assert_eq!(
            viewed("java.lang.Object", View::Remaining),
            "toList((java.util.Iterator<?>) it)"
        );
        assert_eq!(
            viewed("java.io.OutputStream", View::Written),
            "((java.io.ByteArrayOutputStream) it).toByteArray()"
        );
        assert_eq!(
            viewed("java.lang.Iterable<T>", View::Copied),
            "new java.util.ArrayList<>((java.util.Collection<?>) it)"
        );
    }
}
