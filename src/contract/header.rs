//! The headers of generated methods, which see what the code that they stand in for sees.

use crate::java::{ClassKind, Method, Nesting, Program};

/// What is in scope for a piece of JML.
#[derive(Clone, Default)]
pub struct Signature {
    pub is_static: bool,
    pub is_constructor: bool,
    /// For a constructor, those of its class follow its own.
    pub type_parameters: Vec<String>,
    pub own_type_parameters: usize,
    /// Each with its type first.
    pub parameters: Vec<(String, String)>,
    pub result: Option<String>,
    /// For a clause about two calls: the receiver and the parameters of the second.
    pub of_other: Option<Vec<(String, String)>>,
}

/// The second call's receiver, and the end of the names of its arguments and its result.
pub const OTHER: &str = "$other";

/// When a generated method runs, which decides what it can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Entry,
    /// After the entry, with no outcome to speak of.
    Midway,
    Return,
    Throw,
}

impl Signature {
    pub fn of(method: &Method) -> Self {
        let parameters = method.parameters.iter().map(|p| (p.ty.text.clone(), p.name.clone()));
        Self {
            is_static: method.is_static(),
            is_constructor: method.is_constructor(),
            type_parameters: method.type_parameters.clone(),
            own_type_parameters: method.own_type_parameters,
            parameters: parameters.collect(),
            result: Some(method.result.text.clone()).filter(|result| result != "void"),
            of_other: None,
        }
    }

    /// With a second call in scope, on a receiver of this type.
    pub fn paired(&self, receiver: &str) -> Self {
        let receiver = (!self.is_static).then(|| (receiver.to_owned(), OTHER.to_owned()));
        let others =
            self.parameters.iter().map(|(ty, name)| (ty.clone(), format!("{name}{OTHER}")));
        Self { of_other: Some(receiver.into_iter().chain(others).collect()), ..self.clone() }
    }

    /// For JML that speaks of a class or its objects.
    pub fn of_class(is_static: bool) -> Self {
        Self { is_static, ..Self::default() }
    }

    pub fn at(&self, moment: Moment) -> Header<'_> {
        Header { signature: self, moment }
    }
}

#[derive(Clone, Copy)]
pub struct Header<'a> {
    signature: &'a Signature,
    moment: Moment,
}

impl Header<'_> {
    /// A constructor has no object before it has run, or after it has failed.
    pub fn is_static(self) -> bool {
        self.signature.is_static
            || (self.signature.is_constructor
                && matches!(self.moment, Moment::Entry | Moment::Throw))
    }

    fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        let outcome = match self.moment {
            Moment::Return => self.signature.result.as_deref().map(|ty| (ty, "$result")),
            Moment::Throw => Some(("java.lang.Throwable", "$thrown")),
            Moment::Entry | Moment::Midway => None,
        };
        let Signature { parameters, of_other, .. } = self.signature;
        let other_outcome =
            outcome.filter(|_| of_other.is_some()).map(|(ty, _)| (ty, "$result$other"));
        let operands = parameters.iter().chain(of_other.iter().flatten());
        operands.map(|(ty, name)| (&**ty, &**name)).chain(outcome).chain(other_outcome)
    }

    /// All from the visibility to the closing parenthesis.
    pub fn declare(
        self,
        visibility: Visibility,
        result: &str,
        name: &str,
        leading: &[&str],
    ) -> String {
        self.declare_as(visibility, result, &format!("{GENERATED}{name}"), leading)
    }

    /// The same, with the name as it is.
    pub fn declare_as(
        self,
        visibility: Visibility,
        result: &str,
        name: &str,
        leading: &[&str],
    ) -> String {
        let words = match (visibility, self.is_static()) {
            (Visibility::Private, true) => "private static",
            (Visibility::Private, false) => "private",
            (_, true) => "public static",
            (Visibility::Public, false) => "public",
            (Visibility::InInterface, false) => "default",
        };
        // In an instance method, a constructor's copies of the class's parameters would hide them.
        let Signature { type_parameters, own_type_parameters, is_constructor, .. } = self.signature;
        let hides = *is_constructor && !self.is_static();
        let generics =
            match if hides { &type_parameters[..*own_type_parameters] } else { type_parameters } {
                [] => String::new(),
                declared => format!("<{}> ", declared.join(", ")),
            };
        let declared = self.parameters().map(|(ty, name)| format!("{ty} {name}"));
        let parameters: Vec<_> =
            leading.iter().map(|&text| text.to_owned()).chain(declared).collect();
        format!("{words} {generics}{result} {name}({})", parameters.join(", "))
    }

    pub fn call(self, name: &str, leading: &[&str]) -> String {
        let own = self.parameters().map(|(_, name)| name);
        let arguments: Vec<_> = leading.iter().copied().chain(own).collect();
        format!("{GENERATED}{name}({})", arguments.join(", "))
    }
}

#[derive(Clone, Copy)]
pub enum Visibility {
    Private,
    Public,
    InInterface,
}

impl Visibility {
    /// In an anonymous class with `<>`, javac refuses a new method that is not private.
    pub fn public_in(program: &Program, class: usize) -> Self {
        match program.classes[class].nesting {
            Nesting::Anonymous => Self::Private,
            _ => Self::overriding_in(program, class),
        }
    }

    pub fn overriding_in(program: &Program, class: usize) -> Self {
        match program.classes[class].kind {
            ClassKind::Interface => Self::InInterface,
            _ => Self::Public,
        }
    }
}

/// Generated members start with this, and the agent knows them by it.
pub const GENERATED: &str = "$jml$";
