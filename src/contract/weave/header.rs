//! The headers of generated methods. Such a method takes the parameters of the method whose
//! contract it checks, under the same names, so a clause reads the same in it.

use crate::contract::model::{Moment, Run, Signature};
use crate::contract::runtime::GENERATED;
use crate::java::{ClassKind, Nesting, Program};

/// The Java name of a parameter or of `$result` in one call of a pair. The second call's receiver
/// has the suffix alone for its name.
pub fn of_run(name: &str, run: Run) -> String {
    match run {
        Run::First => name.to_owned(),
        Run::Second => format!("{name}$other"),
    }
}

#[derive(Clone, Copy)]
pub struct Header<'a> {
    signature: &'a Signature,
    moment: Moment,
}

impl<'a> Header<'a> {
    pub fn new(signature: &'a Signature, moment: Moment) -> Self {
        Self { signature, moment }
    }

    /// A constructor has no object before it has run, or after it has failed.
    fn is_static(self) -> bool {
        self.signature.is_static
            || (self.signature.is_constructor
                && matches!(self.moment, Moment::Entry | Moment::Throw))
    }

    /// Each with its type first: the operands of the first call, those of a second, the outcomes.
    fn parameters(self) -> Vec<(&'a str, String)> {
        let Signature { parameters, paired_with, result, is_static, .. } = self.signature;
        let of =
            |run| parameters.iter().map(move |it| (&*it.ty.java().text, of_run(&it.name, run)));
        let mut all: Vec<_> = of(Run::First).collect();
        if let Some(receiver) = paired_with {
            all.extend((!is_static).then(|| (&*receiver.java().text, of_run("", Run::Second))));
            all.extend(of(Run::Second));
        }
        match (self.moment, result) {
            (Moment::Return, Some(result)) => {
                let runs =
                    std::iter::once(Run::First).chain(paired_with.iter().map(|_| Run::Second));
                all.extend(runs.map(|run| (&*result.java().text, of_run("$result", run))));
            }
            (Moment::Throw, _) => all.push(("java.lang.Throwable", "$thrown".to_owned())),
            (Moment::Entry | Moment::Midway | Moment::Return, _) => {}
        }
        all
    }

    /// All from the modifiers to the closing parenthesis. The name gets the prefix of generated
    /// members, and the `leading` parameters come before the method's own.
    pub fn declare(
        self,
        visibility: Visibility,
        result: &str,
        name: &str,
        leading: &[&str],
    ) -> String {
        self.declare_as(visibility, result, &format!("{GENERATED}{name}"), leading)
    }

    /// As [`Self::declare`], with the name as it is.
    pub fn declare_as(
        self,
        visibility: Visibility,
        result: &str,
        name: &str,
        leading: &[&str],
    ) -> String {
        let modifiers = match (visibility, self.is_static()) {
            (Visibility::Private, true) => "private static",
            (Visibility::Private, false) => "private",
            (_, true) => "public static",
            (Visibility::Public, false) => "public",
            (Visibility::InInterface, false) => "default",
        };
        // An instance method sees the type parameters of its class, and copies would hide them.
        let Signature { type_parameters, own_type_parameters, is_constructor, .. } = self.signature;
        let sees_class = *is_constructor && !self.is_static();
        let generics = match if sees_class {
            &type_parameters[..*own_type_parameters]
        } else {
            type_parameters
        } {
            [] => String::new(),
            declared => format!("<{}> ", declared.join(", ")),
        };
        let own = self.parameters().into_iter().map(|(ty, name)| format!("{ty} {name}"));
        format!("{modifiers} {generics}{result} {name}({})", listed(leading, own))
    }

    /// A call of the method that [`Self::declare`] declares, from one with the same parameters.
    pub fn call(self, name: &str, leading: &[&str]) -> String {
        let own = self.parameters().into_iter().map(|(_, name)| name);
        format!("{GENERATED}{name}({})", listed(leading, own))
    }
}

fn listed(leading: &[&str], own: impl Iterator<Item = String>) -> String {
    leading.iter().map(|&text| text.to_owned()).chain(own).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Copy)]
pub enum Visibility {
    Private,
    Public,
    /// Public, as a `default` method.
    InInterface,
}

impl Visibility {
    /// For a new method. In an anonymous class with `<>`, javac refuses one that is not private.
    pub fn public_in(program: &Program, class: usize) -> Self {
        let is_anonymous = program.classes[class].nesting == Nesting::Anonymous;
        if is_anonymous { Self::Private } else { Self::overriding_in(program, class) }
    }

    /// For a method that overrides a generated one.
    pub fn overriding_in(program: &Program, class: usize) -> Self {
        let is_interface = program.classes[class].kind == ClassKind::Interface;
        if is_interface { Self::InInterface } else { Self::Public }
    }
}
