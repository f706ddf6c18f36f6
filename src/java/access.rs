//! Where classes lie, and what code in a package may use.

use super::{Modifiers, Program, without_type_arguments};

impl Program {
    pub fn package_of(&self, class: usize) -> &str {
        self.classes[class].binary_name.rsplit_once('.').map_or("", |(package, _)| package)
    }

    pub fn top_level(&self, class: usize) -> usize {
        self.enclosing(class).last().unwrap_or(class)
    }

    /// The program's class with the name in the text of a type, such as `shop.Box<T>`.
    pub fn class_named(&self, ty: &str) -> Option<usize> {
        let raw = without_type_arguments(ty);
        self.classes.iter().position(|class| class.name == raw && !raw.is_empty())
    }

    /// Whether code in a package may use a member of a class.
    pub fn is_open_to(&self, class: usize, member: &Modifiers, package: &str) -> bool {
        member.has("public") || (!member.has("private") && self.package_of(class) == package)
    }
}
