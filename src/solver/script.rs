//! An SMT-LIB script, and the conditions in it. Constants are folded as it is written, which keeps
//! the index of an unrolled loop a constant.

use std::fmt::{self, Write};
use std::rc::Rc;

/// Z3 would not finish a longer script in any useful time.
const MOST_DEFINITIONS: usize = 60_000;

pub type Name = Rc<str>;

/// A condition: a constant, or a Boolean variable of the script.
#[derive(Clone, PartialEq, Eq)]
pub enum Truth {
    Known(bool),
    Named(Name),
}

pub const TRUE: Truth = Truth::Known(true);
pub const FALSE: Truth = Truth::Known(false);

impl fmt::Display for Truth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(value) => value.fmt(formatter),
            Self::Named(name) => name.fmt(formatter),
        }
    }
}

#[derive(Default)]
pub struct Script {
    pub text: String,
    definitions: usize,
}

impl Script {
    pub fn is_too_long(&self) -> bool {
        self.definitions > MOST_DEFINITIONS
    }

    /// Counts work that may define nothing, such as a turn of a loop over constants, so that it ends.
    pub fn count_a_turn(&mut self) {
        self.definitions += 1;
    }

    pub fn declare(&mut self, name: &str, sort: &str) {
        let _ = writeln!(self.text, "(declare-const {name} {sort})");
    }

    /// Gives a term a name. That is done by an equation, since
    /// Z3 takes quadratic time for a long chain of `define-fun`.
    pub fn define(&mut self, sort: &str, term: fmt::Arguments<'_>) -> Name {
        let name = self.fresh(sort);
        let _ = writeln!(self.text, "(assert (= {name} {term}))");
        name
    }

    fn fresh(&mut self, sort: &str) -> Name {
        self.definitions += 1;
        let name = format!("t{}", self.definitions);
        self.declare(&name, sort);
        name.into()
    }

    pub fn truth(&mut self, term: fmt::Arguments<'_>) -> Truth {
        Truth::Named(self.define("Bool", term))
    }

    /// A condition that Z3 may choose freely.
    pub fn any_truth(&mut self) -> Truth {
        Truth::Named(self.fresh("Bool"))
    }

    pub fn not(&mut self, operand: &Truth) -> Truth {
        self.either(operand, &FALSE, &TRUE)
    }

    pub fn and(&mut self, first: &Truth, second: &Truth) -> Truth {
        self.either(first, second, &FALSE)
    }

    pub fn or(&mut self, first: &Truth, second: &Truth) -> Truth {
        self.either(first, &TRUE, second)
    }

    pub fn implies(&mut self, premise: &Truth, conclusion: &Truth) -> Truth {
        self.either(premise, conclusion, &TRUE)
    }

    pub fn either(&mut self, test: &Truth, then: &Truth, otherwise: &Truth) -> Truth {
        match (test, then, otherwise) {
            (Truth::Known(holds), ..) => if *holds { then } else { otherwise }.clone(),
            _ if then == otherwise => then.clone(),
            (_, Truth::Known(true), Truth::Known(false)) => test.clone(),
            _ => self.truth(format_args!("(ite {test} {then} {otherwise})")),
        }
    }
}
