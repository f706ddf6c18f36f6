//! What stands around the calls of a fuzz test, or of a property in a test class: an object of its
//! class, and the methods that set it up and tear it down. The agent's `Lifecycle` makes these calls.

use super::{Constant, Kind, Schema};
use crate::java::MethodId;
use std::path::PathBuf;

#[derive(Debug)]
pub struct Fixture {
    /// The test's class, as source code names it.
    pub class: String,
    /// Whether any throwable fails the test, as it does a driver.
    pub is_fuzz_test: bool,
    /// None for a static test.
    pub constructor: Option<MethodId>,
    /// Whether each input gets a new object.
    pub is_per_input: bool,
    pub before_all: Vec<Hook>,
    pub before_each: Vec<Hook>,
    pub after_each: Vec<Hook>,
    pub after_all: Vec<Hook>,
    /// The folder against which the test's relative paths are resolved, if that is not the worker's.
    pub folder: Option<PathBuf>,
}

/// A set-up or tear-down method.
#[derive(Clone, Debug)]
pub struct Hook {
    pub method: MethodId,
    /// What follows the dot in a call of it, as `setUp()`.
    pub call: String,
}

impl Fixture {
    /// The schema of the test's receiver. It has one value, so no search spends time on it.
    pub fn receiver(&self) -> Option<Schema> {
        let only = || Kind::Enum(vec![Constant::new("instance")]);
        self.constructor.map(|_| Schema::new(only(), &self.class))
    }

    /// Whether a call of the test needs no other statement.
    pub fn stands_alone(&self) -> bool {
        self.variable().is_none() && self.before_all.is_empty() && self.after_all.is_empty()
    }

    /// The name of the test's object, if other calls than the test's need it too.
    pub fn variable(&self) -> Option<String> {
        let name = self.class.rsplit('.').next().unwrap_or_default();
        let name = format!("the{name}");
        (self.before_each.len() + self.after_each.len() > 0).then_some(name)
    }

    /// What stands before the dot in a call of the test.
    pub fn holder(&self) -> String {
        match (self.variable(), self.constructor) {
            (Some(variable), _) => variable,
            (None, Some(_)) => format!("new {}()", self.class),
            (None, None) => self.class.clone(),
        }
    }

    pub fn class_set_up(&self) -> Vec<String> {
        statements(&self.class, &self.before_all)
    }

    pub fn class_tear_down(&self) -> Vec<String> {
        statements(&self.class, &self.after_all)
    }

    /// Declares the [variable](Self::variable), and sets its object up.
    pub fn set_up(&self) -> Vec<String> {
        let Some(variable) = self.variable() else { return Vec::new() };
        let declaration = format!("{0} {variable} = new {0}();", self.class);
        [vec![declaration], statements(&variable, &self.before_each)].concat()
    }

    pub fn tear_down(&self) -> Vec<String> {
        statements(&self.holder(), &self.after_each)
    }
}

fn statements(holder: &str, hooks: &[Hook]) -> Vec<String> {
    hooks.iter().map(|hook| format!("{holder}.{};", hook.call)).collect()
}
