//! Inlines a function by symbolic execution: it takes both branches of each `if`, and unrolls each loop.

use super::arguments::Symbol;
use super::script::{FALSE, TRUE, Truth};
use super::translate::Translator;
use crate::formula::{Function, Statement, Term};

/// The state of a function on one path through it.
#[derive(Clone)]
struct State<'s> {
    locals: Vec<Option<Symbol<'s>>>,
    has_returned: Truth,
    result: Option<Symbol<'s>>,
}

impl<'s> Translator<'s> {
    pub(super) fn call(&mut self, function: &Function, arguments: &[Term]) -> Option<Symbol<'s>> {
        let passed = arguments.iter().map(|argument| self.symbol(argument).map(Some));
        let mut locals = passed.collect::<Option<Vec<_>>>()?;
        locals.resize(function.locals, None);
        self.execute(&function.body, State { locals, has_returned: FALSE, result: None })?.result
    }

    fn execute(&mut self, statements: &[Statement], start: State<'s>) -> Option<State<'s>> {
        statements.iter().try_fold(start, |state, statement| {
            let goes_on = self.script.not(&state.has_returned);
            self.script.count_a_turn();
            self.when(&goes_on, |own| own.step(statement, state))
                .filter(|_| !self.script.is_too_long())
        })
    }

    /// Translates with the locals of a state.
    fn within<T>(&mut self, state: &mut State<'s>, translate: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.locals, &mut state.locals);
        let result = translate(self);
        std::mem::swap(&mut self.locals, &mut state.locals);
        result
    }

    fn step(&mut self, statement: &Statement, mut state: State<'s>) -> Option<State<'s>> {
        match statement {
            Statement::Assign(local, value) => {
                state.locals[*local] = Some(self.within(&mut state, |own| own.symbol(value))?);
            }
            Statement::Return(value) => {
                let value = self.within(&mut state, |own| own.scalar(value));
                state.result =
                    self.merged(&state.has_returned, state.result.take(), Some(value?)).ok()?;
                state.has_returned = TRUE;
            }
            Statement::If(test, then, otherwise) => {
                let holds = self.within(&mut state, |own| own.condition(test));
                let fails = self.script.not(&holds);
                let then = self.when(&holds, |own| own.execute(then, state.clone()))?;
                let otherwise = self.when(&fails, |own| own.execute(otherwise, state))?;
                return self.merge(&holds, then, otherwise);
            }
            Statement::While(test, body) => return self.unroll(test, body, state),
        }
        Some(state)
    }

    /// Each turn starts from the state of the turn before, and the exits are merged only at the end. So
    /// a loop's counter stays a constant, and `a[i]` needs no case split.
    fn unroll(
        &mut self,
        test: &Term,
        body: &[Statement],
        mut state: State<'s>,
    ) -> Option<State<'s>> {
        let (mut is_turning, mut exits, mut uncertain) = (TRUE, Vec::new(), 0);
        loop {
            let goes_on = self.script.not(&state.has_returned);
            is_turning = self.script.and(&is_turning, &goes_on);
            let holds =
                self.when(&is_turning, |own| own.within(&mut state, |own| own.condition(test)));
            is_turning = self.script.and(&is_turning, &holds);
            uncertain += usize::from(holds != TRUE);
            if is_turning == FALSE || uncertain > self.reach || self.script.is_too_long() {
                break;
            }
            self.script.count_a_turn();
            exits.push((is_turning.clone(), state.clone()));
            state = self.when(&is_turning, |own| own.execute(body, state))?;
        }
        let has_ended = self.script.not(&is_turning);
        self.bound_by(&has_ended);
        exits
            .into_iter()
            .rev()
            .try_fold(state, |later, (turns, here)| self.merge(&turns, later, here))
    }

    fn merge(&mut self, test: &Truth, then: State<'s>, otherwise: State<'s>) -> Option<State<'s>> {
        let locals = then.locals.into_iter().zip(otherwise.locals);
        Some(State {
            locals: locals.map(|(a, b)| self.merged(test, a, b).ok()).collect::<Option<_>>()?,
            has_returned: self.script.either(test, &then.has_returned, &otherwise.has_returned),
            result: self.merged(test, then.result, otherwise.result).ok()?,
        })
    }

    /// A variable that only one branch has set is never read after the other, so it needs no choice.
    fn merged(
        &mut self,
        test: &Truth,
        then: Option<Symbol<'s>>,
        otherwise: Option<Symbol<'s>>,
    ) -> Result<Option<Symbol<'s>>, ()> {
        match (then, otherwise) {
            (Some(then), Some(otherwise)) => self.choose(test, then, otherwise).map(Some).ok_or(()),
            (then, otherwise) => Ok(then.or(otherwise)),
        }
    }
}
