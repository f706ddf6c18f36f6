//! Lowers the body of one conjunct to Java statements.
//!
//! Each sub-expression gets a temporary of its own. That lets the code test for null, bounds and
//! zero itself, where an exception would cost microseconds; loop for quantifiers; and record each
//! value for the finding.
//!
//! [`Lowering`] holds the state and chooses the rule for each expression. The rules are the functions
//! in the other files.

mod arithmetic;
mod condition;
mod elements;
mod emitter;
mod frame;
mod ghost;
mod loops;
mod old;
mod operand;
mod quantifier;
mod samples;
mod value;
mod wishes;

use super::{Context, Output};
use crate::contract::backend::Time;
use crate::contract::model::sampling::may_be_sampled;
use crate::contract::model::{
    Binder, Body, Conjunct, Expr, ExprId, ExprKind, Moment, Quantified, Role, Run, VariableId,
    around_selector,
};
use crate::contract::query::can_be_muted;
use crate::contract::runtime::{CHECKED_CALL, COMPUTED, COUNTS, EXPLANATION, MUTING, SAMPLES};
use crate::contract::weave::{Code, emit, of_run, open};
use crate::java::{Primitive, Shape, Span, Type};
use crate::note::contract::Unchecked;
use emitter::Emitter;
use samples::IS_LEFT_OPEN;
use std::collections::HashMap;
use std::mem::{replace, take};
use std::sync::Arc;
use value::{Repr, Value};

type Lowered<T> = Result<T, Unchecked>;

/// The slots that the conjuncts of one contract share.
#[derive(Default)]
pub struct Slots {
    pub taken: usize,
    /// Those of `old` variables, and of a method's ghost variables.
    variables: HashMap<VariableId, usize>,
    /// The slot that counts the turns of the loop whose clauses are being written.
    pub turns: Option<usize>,
}

impl Slots {
    pub fn take(&mut self) -> usize {
        self.taken += 1;
        self.taken - 1
    }
}

/// The bodies of the methods for one conjunct. Each returns a long: 0 if all is well, a distance
/// above 0 for false, or one of `CheckedCall`'s `UNDEFINED`, `CUT` and `UNKNOWN`.
pub struct Methods {
    pub body: Code,
    /// These run at entry, and each fills the slot beside it.
    pub saves: Vec<(usize, Code)>,
}

pub(super) fn conjunct(
    cx: Context<'_>,
    out: &mut Output,
    slots: &mut Slots,
    conjunct: &Conjunct,
) -> Lowered<Methods> {
    let time = if conjunct.role.moment() == Moment::Entry { Time::Entry } else { Time::Exit };
    let (java, saves, variables, elements, quantifiers) = Default::default();
    let mut lower =
        Lowering { cx, out, slots, conjunct, java, saves, time, variables, elements, quantifiers };
    let body = lower.method_body(Lowering::result)?;
    Ok(Methods { body, saves: lower.saves })
}

struct Lowering<'a> {
    cx: Context<'a>,
    out: &'a mut Output,
    slots: &'a mut Slots,
    conjunct: &'a Conjunct,
    java: Emitter,
    saves: Vec<(usize, Code)>,
    time: Time,
    /// The variables that the method being written has in Java variables, and not in slots.
    variables: HashMap<VariableId, Value>,
    /// In a frame: the current element of each slice that is being looped over.
    elements: HashMap<ExprId, Value>,
    /// The quantifiers around the expression being lowered, outermost first.
    quantifiers: Vec<Arc<Quantified>>,
}

/// The numbers under which the agent's `Comparisons` files what an expression compares, to steer the
/// search. They need only differ from those of most other expressions.
fn comparison_key(expr: &Expr) -> Span {
    expr.span.unwrap_or(Span::new(expr.id.0, expr.id.0))
}

/// The method of the agent's `Muting` that tells whether to leave a conjunct out, and Java for the
/// conjunct's result in that case.
fn when_muted(role: &Role) -> (&'static str, String) {
    match role {
        Role::Set(_) => ("isUnneeded", "0".to_owned()),
        Role::Variant | Role::Measure => ("isMuted", format!("{CHECKED_CALL}.UNKNOWN")),
        Role::Requires
        | Role::Old
        | Role::Ensures
        | Role::Signals
        | Role::Thrown(_)
        | Role::MustThrow
        | Role::Assignable
        | Role::Pure
        | Role::Given
        | Role::Relates
        | Role::SameInput
        | Role::SameOutput
        | Role::NonNullParameter { .. }
        | Role::NonNullResult { .. }
        | Role::NonNullField { .. }
        | Role::NonNullLocal
        | Role::Property
        | Role::Invariant
        | Role::Constraint
        | Role::Initially
        | Role::Definition
        | Role::Declaration
        | Role::Assert
        | Role::Assume
        | Role::LoopInvariant
        | Role::LoopFrame
        | Role::Other => ("isMuted", "0".to_owned()),
    }
}

impl Lowering<'_> {
    /// Evaluates the conjunct, and gives Java for its result.
    fn result(&mut self) -> Lowered<String> {
        if self.is_definition() {
            // It may be recursive.
            self.java.spend_step();
        } else {
            emit!(self.java.code, "{EXPLANATION}.begin();");
        }
        match &self.conjunct.body {
            Body::Value(expr) => return self.result_of_value(expr),
            Body::Alike(both) => return condition::difference(self, both),
            Body::Declaration(variable, value) => old::declare(self, variable, value)?,
            Body::Assignment { target, value: Some(value) } if self.is_definition() => {
                ghost::define(self, target, value)?;
            }
            Body::Assignment { target, value } => ghost::assign(self, target, value.as_deref())?,
            Body::Frame(locations) => frame::list(self, locations)?,
            // Any result for these would be made up, and could give a false finding or hide a true one.
            Body::Pending
            | Body::Unparsed
            | Body::Implied
            | Body::Everything
            | Body::Unreachable
            | Body::Java(_) => return Err(Unchecked::NoBody),
        }
        Ok("0".to_owned())
    }

    /// The role tells what the expression of a [`Body::Value`] is for.
    fn result_of_value(&mut self, expr: &Expr) -> Lowered<String> {
        match self.conjunct.role {
            Role::Requires | Role::Given | Role::Property => {
                return condition::distance(self, expr, true);
            }
            Role::Ensures
            | Role::NonNullResult { .. }
            | Role::NonNullField { .. }
            | Role::Signals
            | Role::Relates
            | Role::Invariant
            | Role::Constraint
            | Role::Initially
            | Role::Assert
            | Role::Assume
            | Role::LoopInvariant => {
                self.bind_exception(expr);
                return Ok(format!("{} ? 0 : 1", self.primitive(expr)?));
            }
            Role::Set(_) => ghost::call(self, expr)?,
            Role::Variant | Role::Measure => {
                emit!(self.java.code, "{COMPUTED}.object = {};", self.primitive(expr)?.wide());
            }
            // These have another kind of body.
            Role::Old
            | Role::Thrown(_)
            | Role::MustThrow
            | Role::Assignable
            | Role::Pure
            | Role::SameInput
            | Role::SameOutput
            | Role::NonNullParameter { .. }
            | Role::NonNullLocal
            | Role::Definition
            | Role::Declaration
            | Role::LoopFrame
            | Role::Other => return Err(Unchecked::NoBody),
        }
        Ok("0".to_owned())
    }

    /// A definition runs inside another clause, whose values are the ones to show.
    fn is_definition(&self) -> bool {
        matches!(self.conjunct.role, Role::Definition)
    }

    fn bind_exception(&mut self, predicate: &Expr) {
        if let Some(exception) = predicate.free_variables().find(|it| it.binder == Binder::Signals)
        {
            let (ty, name) = (&exception.ty.java().text, exception.id.java_name(&exception.name));
            emit!(self.java.code, "{ty} {name} = ({ty}) $thrown;");
            self.variables.insert(exception.id, Value::new(name, Repr::Reference));
        }
    }

    /// `write` gives Java for the method's result.
    fn method_body(&mut self, write: impl FnOnce(&mut Self) -> Lowered<String>) -> Lowered<Code> {
        let may_sample = may_be_sampled(self.conjunct);
        let returning = |result: &str| {
            if may_sample {
                format!("return {SAMPLES}.verdict({IS_LEFT_OPEN}, {result});")
            } else {
                format!("return {result};")
            }
        };
        let outer =
            replace(&mut self.java.on_undefined, returning(&format!("{CHECKED_CALL}.UNDEFINED")));
        let (statements, result) = self.aside(write)?;
        self.java.on_undefined = outer;
        let mut code = Code::default();
        // In the run that confirms another conjunct's failure, this one counts as holding.
        if can_be_muted(self.conjunct) {
            let (question, result) = when_muted(&self.conjunct.role);
            emit!(code, "if ({MUTING}.{question}({})) return {result};", self.conjunct.id);
        }
        if may_sample {
            emit!(code, "boolean {IS_LEFT_OPEN} = false;");
        }
        code.open("try");
        code.append(&statements);
        code.line(&returning(&result));
        code.chain("catch (java.lang.Throwable $e)");
        code.line(&returning(&format!("{CHECKED_CALL}.caught($e)")));
        code.close();
        Ok(code)
    }

    /// Lowers something into code of its own, for the caller to place.
    fn aside<T>(&mut self, write: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Code, T)> {
        let outer = take(&mut self.java.code);
        let result = write(self)?;
        Ok((replace(&mut self.java.code, outer), result))
    }

    /// Writes a block. If anything in it is undefined or throws, the statement `otherwise` runs, and
    /// the code goes on after the block.
    fn attempt(
        &mut self,
        otherwise: &str,
        write: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let (label, thrown) = (self.java.fresh(), self.java.fresh());
        open!(self.java.code, "{label}: try");
        let outer = replace(
            &mut self.java.on_undefined,
            format!("{otherwise} break {label};").trim().into(),
        );
        write(self)?;
        self.java.on_undefined = outer;
        self.java.code.chain(&format!("catch (java.lang.Throwable {thrown})"));
        self.java.pass_on_cut(&format!("{CHECKED_CALL}.caught({thrown})"));
        self.java.code.line(otherwise);
        self.java.code.close();
        Ok(())
    }

    /// Gives up where a test holds, and tells the finding which expression is to blame, and why.
    fn undefined_if(&mut self, test: &str, culprit: &Expr, reason: &str) {
        let (shown, Emitter { code, on_undefined, .. }) =
            (self.number_of(&culprit.text), &mut self.java);
        open!(code, "if ({test})");
        emit!(code, "{EXPLANATION}.undefined({shown}, \"{reason}\");");
        code.line(on_undefined);
        code.close();
    }

    /// Counts whether the left side of an implication, or the range of a quantifier, was met.
    fn count_trigger(&mut self, expr: &Expr, is_met: &str) {
        if let Some(trigger) = expr.trigger {
            let number = self.cx.contracts.trigger_number(trigger);
            emit!(self.java.code, "{COUNTS}.triggered({number}, {is_met});");
        }
    }

    /// A new number by which the generated code can refer to the text of an expression.
    fn number_of(&mut self, text: &str) -> usize {
        self.out.checking.shown.push(text.to_owned());
        self.out.checking.shown.len() - 1
    }

    /// Records a value for the finding, and gives the number of its text.
    fn show(&mut self, text: &str, value: &Value, ty: &Type) -> usize {
        let shown = self.number_of(text);
        if self.is_definition() {
            return shown;
        } else if value.repr.is_integer() && ty.primitive() != Some(Primitive::Char) {
            emit!(self.java.code, "{EXPLANATION}.show({shown}, {value});");
        } else {
            let boxed = format!("(java.lang.Object) {}", value.as_declared(ty));
            emit!(
                self.java.code,
                "if ({EXPLANATION}.wanted()) {EXPLANATION}.show({shown}, {boxed});"
            );
        }
        shown
    }

    /// A finding shows the values that a reader cannot tell from the text of the clause.
    fn is_worth_showing(&self, expr: &Expr) -> bool {
        let is_else_branch =
            |outer: &Expr| matches!(&outer.kind, ExprKind::Conditional(.., it) if it.id == expr.id);
        match &expr.kind {
            _ if expr.text.is_empty() => false,
            // Its loop shows it.
            ExprKind::Variable(variable) => variable.binder != Binder::Quantifier,
            ExprKind::Local { constant, .. } => constant.is_none(),
            ExprKind::Field(field) => field.constant.is_none(),
            ExprKind::Parameter { .. }
            | ExprKind::OtherSelf(_)
            | ExprKind::Result(_)
            | ExprKind::Length(_)
            | ExprKind::Index(..)
            | ExprKind::Call(_)
            | ExprKind::Builtin(..)
            | ExprKind::Locations(_)
            | ExprKind::Old(_)
            | ExprKind::Turns => true,
            // It has the value of the whole chain, and in a switch it is no expression of its own.
            ExprKind::Conditional(..) if self.conjunct.descendants().any(is_else_branch) => false,
            ExprKind::Binary(..) | ExprKind::Conditional(..) | ExprKind::Quantified(_) => {
                expr.java_type().unboxed() != Some(Primitive::Boolean)
            }
            ExprKind::Integer(..)
            | ExprKind::Literal(_)
            | ExprKind::This(_)
            | ExprKind::Slice { .. }
            | ExprKind::New(..)
            | ExprKind::NewArray(..)
            | ExprKind::ArrayOf(_)
            | ExprKind::Unary(..)
            | ExprKind::Cast(_)
            | ExprKind::InstanceOf(..)
            | ExprKind::IsCase(..)
            | ExprKind::Let(..)
            | ExprKind::Group(_)
            | ExprKind::Verbatim { .. }
            | ExprKind::Fresh(_)
            | ExprKind::Unmodified(_)
            | ExprKind::InvariantFor(_)
            | ExprKind::Valid(_)
            | ExprKind::Unsupported(..) => false,
        }
    }

    /// Evaluates an expression, and shows its value if that is worth it.
    fn value(&mut self, expr: &Expr) -> Lowered<Value> {
        let is_literal = matches!(expr.kind, ExprKind::Integer(..) | ExprKind::Literal(_));
        if self.time == Time::ExitLookingBack && !is_literal && !old::varies(expr) {
            return old::saved(self, expr, 0);
        }
        let value = self.compute(expr)?;
        if self.time != Time::ExitLookingBack && self.is_worth_showing(expr) {
            self.show(&expr.text, &value, expr.java_type());
        }
        Ok(value)
    }

    /// As [`Self::value`], but unboxed if it is a box.
    fn primitive(&mut self, expr: &Expr) -> Lowered<Value> {
        let value = self.value(expr)?;
        let Shape::Boxed { primitive } = expr.java_type().shape else { return Ok(value) };
        self.undefined_if(&format!("{value} == null"), expr, "it is null");
        Ok(self
            .java
            .temporary(&format!("({}) {value}", primitive.name()), Repr::of_primitive(primitive)))
    }

    fn compute(&mut self, expr: &Expr) -> Lowered<Value> {
        let repr = Repr::held(&expr.ty);
        Ok(match &expr.kind {
            ExprKind::Integer(value, ty) => Value::constant(*value, *ty),
            ExprKind::Literal(literal) => Value::new(format!("({literal})"), repr),
            ExprKind::This(Run::First) => self.java.temporary("this", repr),
            ExprKind::This(run @ Run::Second) => Value::new(of_run("", *run), repr),
            ExprKind::Result(run) => Value::new(of_run("$result", *run), repr),
            ExprKind::OtherSelf(name) | ExprKind::Parameter { name, run: Run::First, .. } => {
                self.java.temporary(name, repr)
            }
            ExprKind::Parameter { name, run, .. } => Value::new(of_run(name, *run), repr),
            ExprKind::Local { name, constant } => operand::local(self, expr, name, *constant)?,
            ExprKind::Variable(variable) => operand::variable(self, expr, variable)?,
            ExprKind::Field(field) => operand::field(self, expr, field)?,
            ExprKind::Length(array) => operand::length(self, expr, array)?,
            ExprKind::Index(array, index) => operand::element(self, expr, array, index, 0)?,
            ExprKind::Slice { .. } => {
                self.elements.get(&expr.id).cloned().ok_or(Unchecked::LocationsAsValue)?
            }
            ExprKind::Call(call) => operand::call(self, expr, call)?,
            ExprKind::Builtin(builtin, arguments) => {
                operand::builtin(self, builtin, arguments, repr)?
            }
            ExprKind::New(class, arguments) => operand::new_object(self, class, arguments)?,
            ExprKind::NewArray(ty, lengths) => operand::new_array(self, ty, lengths)?,
            ExprKind::ArrayOf(elements) => operand::array_of(self, expr.java_type(), elements)?,
            ExprKind::Unary(op, operand) => arithmetic::unary(self, expr, *op, operand)?,
            ExprKind::Binary(op, left, right) => arithmetic::binary(self, expr, *op, left, right)?,
            ExprKind::Conditional(test, then, otherwise) => {
                condition::conditional(self, &expr.ty, test, [then, otherwise])?
            }
            ExprKind::Cast(operand) => arithmetic::cast(self, &expr.ty, operand)?,
            ExprKind::InstanceOf(operand, class) => {
                let test = format!("{} instanceof {}", self.value(operand)?, class.written);
                self.java.temporary(&test, repr)
            }
            ExprKind::IsCase(selector, labels) => {
                let selector = arithmetic::converted(self, selector, selector.java_type())?;
                let (opening, closing) = around_selector(labels);
                self.java.temporary(&format!("{opening}{selector}{closing}"), repr)
            }
            ExprKind::Quantified(quantified) => quantifier::value(self, expr, quantified)?,
            ExprKind::Let(variable, value, body) => {
                let value = operand::initial_value(self, variable, value)?;
                self.variables.insert(variable.id, value);
                self.value(body)?
            }
            ExprKind::Old(operand) => old::value(self, operand)?,
            ExprKind::Group(operand) => self.value(operand)?,
            ExprKind::Verbatim { .. } => return Err(Unchecked::LambdaOutsideArgument),
            ExprKind::Locations(all) => frame::location_set(self, all)?,
            ExprKind::Fresh(objects) => frame::are_fresh(self, objects)?,
            ExprKind::Unmodified(locations) => frame::are_unmodified(self, locations)?,
            ExprKind::InvariantFor(object) => condition::invariant_for(self, object)?,
            ExprKind::Valid(object) => {
                let distance = condition::invalidity(self, object)?;
                self.java.temporary(&format!("{distance} == 0"), repr)
            }
            ExprKind::Turns => operand::turns(self)?,
            ExprKind::Unsupported(reason, _) => return Err(reason.clone()),
        })
    }
}
