//! Writes the statements of one conjunct's method, and knows how to give up in the middle of them.

use super::value::{Repr, Value};
use crate::contract::runtime::{BUDGET, CHECKED_CALL};
use crate::contract::weave::{Code, emit};

#[derive(Default)]
pub struct Emitter {
    pub code: Code,
    /// The statements that give up the innermost thing which can be undefined on its own: the whole
    /// conjunct, or an instance of a quantifier, or one location of a frame.
    pub on_undefined: String,
    names: usize,
}

impl Emitter {
    /// A name that no variable or label has yet.
    pub fn fresh(&mut self) -> String {
        self.names += 1;
        format!("$t{}", self.names)
    }

    /// Declares a variable, and gives its name.
    pub fn variable(&mut self, ty: &str, initial: &str) -> String {
        let name = self.fresh();
        emit!(self.code, "{ty} {name} = {initial};");
        name
    }

    /// Evaluates some Java now.
    pub fn temporary(&mut self, java: &str, repr: Repr) -> Value {
        Value::new(self.variable("var", java), repr)
    }

    pub fn give_up_if(&mut self, test: &str) {
        emit!(self.code, "if ({test}) {{ {} }}", self.on_undefined);
    }

    /// Ends the conjunct without a verdict, as it ends when the step budget is spent.
    pub fn cut_if(&mut self, test: &str) {
        emit!(self.code, "if ({test}) return {CHECKED_CALL}.CUT;");
    }

    /// Spends a step, in code that could otherwise run without end.
    pub fn spend_step(&mut self) {
        self.cut_if(&format!("{BUDGET}.instance()"));
    }

    /// Takes the result of another piece of checking. If that has no verdict, neither has this
    /// conjunct. Gives the variable that holds any other result.
    pub fn pass_on_cut(&mut self, result: &str) -> String {
        let result = self.variable("long", result);
        emit!(self.code, "if ({result} <= {CHECKED_CALL}.CUT) return {result};");
        result
    }
}
