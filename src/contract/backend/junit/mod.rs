//! The JUnit back end: restates a conjunct as assertions on one call, in Java that a person would
//! write. It gives None for what a test cannot see, such as a ghost field or a private method.
//!
//! The export compiles and runs each restatement before it uses it, so a wrong one costs a test its
//! assertion, and never breaks the user's build.

mod assertion;
mod frame;
mod java;
mod law;
mod member;
mod old;
mod operator;
mod pair;
mod quantifier;
mod sequence;
#[cfg(test)]
mod tests;

use crate::finding::ChangedPlace;
pub use law::{LawOperands, restate_law};
pub use member::{declarable, field_access};

use super::Time;
use crate::contract::model::{
    Behavior, Binder, Builtin, Conjunct, ConjunctId, Contracts, Expr, ExprKind, Role, Run,
    SpecCase, VariableId, around_selector,
};
use crate::input::{Names, Operand};
use crate::java::{MethodId, Program};
use java::{Java, ORDER, PRIMARY, UNARY};
use sequence::Order;
use std::collections::HashMap;

/// The call that a test makes, by the Java names that the test has for its parts.
#[derive(Clone, Copy)]
pub struct TestedCall<'a> {
    pub program: &'a Program,
    pub method: MethodId,
    pub receiver: Option<&'a str>,
    pub arguments: &'a [Operand],
    /// The variable for its result.
    pub result: &'a str,
    /// The package of the test.
    pub package: &'a str,
}

pub struct Restated {
    /// Statements that return unless the conjunct's spec case applies. None if those cannot be
    /// written.
    pub guard: Option<Vec<String>>,
    /// Statements that keep values from before the call.
    pub before: Vec<String>,
    pub ending: Ending,
    /// The assertions.
    pub after: Vec<String>,
}

/// How the call must end for the assertions to apply.
pub enum Ending {
    Returns,
    Either,
    /// It must throw this class. There is a variable for the exception if the assertions use one.
    MustThrow(String, Option<String>),
    /// The assertions apply if it throws this class, and find the exception in this variable.
    MayThrow(String, String),
}

/// The conjuncts in which a method's own and inherited spec cases say how it ends.
pub fn postconditions(contracts: &Contracts, program: &Program, id: MethodId) -> Vec<ConjunctId> {
    let all = contracts.conjuncts_of(program, id);
    all.filter(|it| matches!(it.role, Role::Ensures | Role::Signals | Role::MustThrow))
        .map(|it| it.id)
        .collect()
}

/// The classes that a method's spec cases name in `signals` and `signals_only`.
pub fn signalled(contracts: &Contracts, program: &Program, id: MethodId) -> Vec<String> {
    contracts.conjuncts_of(program, id).flat_map(exception_classes).collect()
}

fn exception_classes(conjunct: &Conjunct) -> Vec<String> {
    let Role::Thrown(types) = &conjunct.role else { return Vec::new() };
    types.iter().map(|ty| ty.qualified.clone()).collect()
}

/// A frame condition can only be restated with the place that was seen to change.
pub fn restate(
    contracts: &Contracts,
    id: ConjunctId,
    changed: Option<&ChangedPlace>,
    call: TestedCall<'_>,
    names: &mut Names,
) -> Option<Restated> {
    let conjunct = contracts.conjuncts.get(id).filter(|it| it.problem.is_none())?;
    let owner = conjunct.scope.method;
    if owner.is_some_and(|owner| call.program.lineage(call.method).all(|it| it != owner)) {
        return None;
    }
    let spec = owner.and_then(|owner| contracts.methods.get(&owner));
    let cases = spec.map(|spec| spec.cases_around(id)).unwrap_or_default();
    let mut restater = Restater::new(contracts, conjunct, [call; 2], names, Time::Exit);
    let ending = ending(&mut restater, &cases)?;
    let after = assertion::for_conjunct(&mut restater, changed)?;
    let before = restater.before;
    Some(Restated {
        guard: guard(contracts, &cases, call, &mut names.clone()),
        before,
        ending,
        after,
    })
}

/// For a conjunct of a two-run clause. Its assertion follows both calls.
pub fn restate_for_pair(
    contracts: &Contracts,
    id: ConjunctId,
    calls: [TestedCall<'_>; 2],
    names: &mut Names,
) -> Option<Restated> {
    let mut restater =
        Restater::new(contracts, contracts.conjuncts.get(id)?, calls, names, Time::Exit);
    let after = pair::assertions(&mut restater)?;
    Some(Restated {
        guard: Some(Vec::new()),
        before: restater.before,
        ending: Ending::Returns,
        after,
    })
}

/// The cases are those around the conjunct, outermost first.
fn ending(cx: &mut Restater<'_>, cases: &[&SpecCase]) -> Option<Ending> {
    let Restater { contracts, conjunct, .. } = *cx;
    let only_class = |id: ConjunctId| {
        <[String; 1]>::try_from(exception_classes(&contracts.conjuncts[id])).ok().map(|[only]| only)
    };
    Some(match conjunct.role {
        Role::Ensures | Role::NonNullResult { .. } | Role::Initially => Ending::Returns,
        Role::MustThrow => {
            let listed = cases.iter().flat_map(|case| &case.signals_only).next();
            let class = listed.and_then(|&id| only_class(id));
            Ending::MustThrow(class.unwrap_or("java.lang.Throwable".to_owned()), None)
        }
        Role::Signals => {
            let clause =
                cases.last()?.signals.iter().find(|it| it.predicate.contains(&conjunct.id))?;
            let (class, name) = (only_class(clause.exception)?, cx.names.fresh("thrown"));
            let used = conjunct.value()?.free_variables().find(|it| it.binder == Binder::Signals);
            cx.variables.extend(used.map(|it| (it.id, Java::new(&name, PRIMARY))));
            if cases[0].behavior == Some(Behavior::Exceptional) {
                Ending::MustThrow(class, used.map(|_| name))
            } else {
                Ending::MayThrow(class, name)
            }
        }
        Role::Requires
        | Role::Old
        | Role::Thrown(_)
        | Role::Assignable
        | Role::Pure
        | Role::Given
        | Role::Relates
        | Role::SameInput
        | Role::SameOutput
        | Role::NonNullParameter { .. }
        | Role::NonNullField { .. }
        | Role::NonNullLocal
        | Role::Invariant
        | Role::Constraint
        | Role::Property
        | Role::Definition
        | Role::Declaration
        | Role::Assert
        | Role::Assume
        | Role::Set(_)
        | Role::LoopInvariant
        | Role::Variant
        | Role::Measure
        | Role::LoopFrame
        | Role::Other => Ending::Either,
    })
}

fn guard(
    contracts: &Contracts,
    cases: &[&SpecCase],
    call: TestedCall<'_>,
    names: &mut Names,
) -> Option<Vec<String>> {
    let all: Vec<_> = contracts.cases_of(call.program, call.method).collect();
    if matches!(all[..], [only] if only.nested.is_empty()) {
        // The call is valid, so the only case applies.
        return Some(Vec::new());
    }
    let mut lines = Vec::new();
    let entry = cases.iter().flat_map(|case| &case.entry).map(|&id| &contracts.conjuncts[id]);
    for conjunct in entry.filter(|it| matches!(it.role, Role::Requires)) {
        let mut restater = Restater::new(contracts, conjunct, [call; 2], names, Time::Entry);
        let holds = restater.value(conjunct.value().filter(|_| conjunct.problem.is_none())?)?;
        lines.extend(restater.before);
        lines.push(format!("if (!({})) return;", holds.text));
    }
    Some(lines)
}

/// Turns the expressions of one conjunct into Java. It holds the state and chooses the rule for each
/// expression. The rules are the functions in the other files.
struct Restater<'a> {
    contracts: &'a Contracts,
    conjunct: &'a Conjunct,
    /// The first and the second call of a pair, or else the one call twice.
    calls: [TestedCall<'a>; 2],
    names: &'a mut Names,
    time: Time,
    variables: HashMap<VariableId, Java>,
    /// The test's variables that hold values from before the call, by their initialisers.
    saved: HashMap<String, Java>,
    /// The declarations of those.
    before: Vec<String>,
}

impl<'a> Restater<'a> {
    fn new(
        contracts: &'a Contracts,
        conjunct: &'a Conjunct,
        calls: [TestedCall<'a>; 2],
        names: &'a mut Names,
        time: Time,
    ) -> Self {
        let (variables, saved, before) = Default::default();
        Self { contracts, conjunct, calls, names, time, variables, saved, before }
    }

    fn call(&self, run: Run) -> TestedCall<'a> {
        let [first, second] = self.calls;
        if run == Run::First { first } else { second }
    }

    /// The object that the clause speaks of. What a factory returns stands for `this` in the
    /// invariants of its class.
    fn this(&self, run: Run) -> Option<&'a str> {
        let call = self.call(run);
        let method = call.program.method(call.method);
        let made = (self.time == Time::Exit).then_some(call.result);
        if method.is_constructor() || method.is_static() { made } else { call.receiver }
    }

    fn at<T>(&mut self, time: Time, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.time, time);
        let result = work(self);
        self.time = outer;
        result
    }

    fn value(&mut self, expr: &Expr) -> Option<Java> {
        if expr.ty.is_spec_value() || expr.ty.is_real() {
            return None;
        } else if self.time == Time::ExitLookingBack && !old::varies(expr) {
            return old::at_entry(self, expr, 0);
        }
        let ty = expr.java_type();
        match &expr.kind {
            ExprKind::Integer(value, primitive) => Some(Java::integer(*value, *primitive)),
            ExprKind::Literal(literal) => Some(Java::typed(&literal.to_string(), PRIMARY, ty)),
            ExprKind::This(run) => Some(Java::new(self.this(*run)?, PRIMARY)),
            ExprKind::Result(run) => Some(Java::typed(self.call(*run).result, PRIMARY, ty)),
            ExprKind::Parameter { index, run, .. } => {
                let argument = self.call(*run).arguments.get((*index)?)?;
                Some(Java::typed(&argument.java, PRIMARY, ty).known_as(argument.integer))
            }
            ExprKind::Variable(variable) => old::variable(self, variable),
            ExprKind::Field(field) => member::field(self, ty, field),
            ExprKind::Length(array) => Some(self.value(array)?.dot("length").of(member::LENGTH)),
            ExprKind::Index(array, index) => member::element(self, ty, array, index, 0),
            ExprKind::Call(call) => member::call(self, ty, call),
            ExprKind::New(_, arguments) => {
                let arguments = member::arguments(self, arguments)?;
                Some(Java::new(&format!("new {}({arguments})", declarable(ty)), PRIMARY))
            }
            ExprKind::Unary(op, operand) => Some(operator::unary(&expr.ty, *op, self.value(operand)?)),
            ExprKind::Binary(op, left, right) => operator::binary(self, &expr.ty, *op, left, right),
            ExprKind::Conditional(test, then, otherwise) => {
                Some(operator::conditional(ty, &self.value(test)?, self.value(then)?, self.value(otherwise)?))
            }
            ExprKind::Cast(operand) if expr.ty.is_unbounded() => self.value(operand),
            ExprKind::Cast(operand) => Some(self.value(operand)?.cast(ty)),
            ExprKind::InstanceOf(operand, class) => {
                let object = self.value(operand)?.within(PRIMARY);
                Some(Java::new(&format!("{object} instanceof {}", class.qualified), ORDER))
            }
            ExprKind::IsCase(selector, labels) => {
                let selector = self.value(selector)?.text;
                let (opening, closing) = around_selector(labels);
                Some(Java::new(&format!("{opening}{selector}{closing}"), UNARY))
            }
            ExprKind::Quantified(quantified) => quantifier::as_stream(self, quantified, ty),
            ExprKind::Let(variable, value, body) => {
                let value = self.value(value)?;
                self.variables.insert(variable.id, value);
                self.value(body)
            }
            ExprKind::Old(operand) => old::value(self, operand),
            ExprKind::Group(operand) => self.value(operand),
            ExprKind::Unmodified(locations) => old::are_unmodified(self, locations),
            ExprKind::Builtin(builtin, arguments) if **builtin == Builtin::IS_PERMUTATION => {
                sequence::are_alike(self, [&arguments.first()?.value, &arguments.get(1)?.value], Order::Any)
            }
            // These need the inside of the method, or the agent.
            ExprKind::OtherSelf(_)
            | ExprKind::Local { .. }
            | ExprKind::Turns
            | ExprKind::Builtin(..)
            | ExprKind::Locations(_) | ExprKind::Fresh(_)
            | ExprKind::InvariantFor(_)
            | ExprKind::Valid(_)
            // These could be written, but are not.
            | ExprKind::Slice { .. }
            | ExprKind::NewArray(..)
            | ExprKind::ArrayOf(_)
            | ExprKind::Verbatim { .. }
            | ExprKind::Unsupported(..) => None,
        }
    }
}
