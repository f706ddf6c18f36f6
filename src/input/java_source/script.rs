//! An input as the steps of a test: Java whose calls can still be wrapped in assertions. Classes go
//! by their qualified names.

use super::Strings;
use super::bulk::Bulk;
use super::expression::{Position, Writer, applied_to};
use super::names::Names;
use super::statements::{declare, nested_calls, statement};
use crate::input::driver::Delivery;
use crate::input::model::{Call, CallTable, Callable, Form, Input, Kind, LawMethod, Value, walk};
use crate::java::MethodId;

#[derive(Clone)]
pub struct Script {
    pub steps: Vec<Step>,
    /// The names that the steps have taken.
    pub names: Names,
    /// Whether some step is a `for` loop.
    pub has_loop: bool,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "most steps are calls")]
pub enum Step {
    Line(String),
    Call(Invocation),
}

#[derive(Clone)]
pub struct Invocation {
    pub method: MethodId,
    pub java: String,
    /// The type of the result, where it is known more exactly than from the declaration.
    pub result_type: Option<String>,
    /// The variable in which later steps expect the result.
    pub variable: Option<String>,
    /// A class that catches what the call was seen to throw.
    pub thrown: Option<Box<str>>,
    /// The receiver and the arguments are only given for the last call, or for the last two if a
    /// clause or a law speaks of both.
    pub receiver: Option<Operand>,
    pub arguments: Vec<Operand>,
}

/// How a test can refer to an operand of its last call.
#[derive(Clone, Default)]
pub struct Operand {
    /// A variable, or an expression that may safely be evaluated twice.
    pub java: String,
    /// The type of a variable whose content a call may change.
    pub mutable_type: Option<String>,
    /// Set for a scalar, a constant, a string or null.
    pub literal: Option<String>,
    pub integer: Option<i64>,
    /// Set for an array.
    pub length: Option<usize>,
}

/// Which operands of the last call get variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    Mutable,
    All,
}

impl Script {
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Invocation> {
        self.steps.iter().filter_map(|step| match step {
            Step::Call(call) => Some(call),
            Step::Line(_) => None,
        })
    }
}

pub fn to_script(table: &CallTable, input: &Input, strings: Strings, named: Operands) -> Script {
    let mut input = with_single_ends(input);
    let mut elements = 0;
    walk::values(table, &mut input, |schema, value, _| {
        let length =
            if let Value::Sentence(it) = value { Some(it.text.len()) } else { value.length() };
        elements += length.filter(|_| matches!(schema.kind, Kind::Packed(_))).unwrap_or(0);
    });
    let mut writer = Writer { test: Some(Bulk { elements }), ..Writer::new(table, strings) };
    writer.names.shortens = false;
    if let Some(driver) = table.callables[0].form.driver()
        && let Some(delivery) = driver.delivery(&mut writer, &input.calls[0])
    {
        return driver_script(&table.callables[0], &input.calls[0], delivery, writer.names);
    }
    let (uses, mut is_nested) = (input.uses(), nested_calls(table, &input));
    // The objects that the last call may change must be at hand afterwards.
    let has_two = input.is_pair() || (named == Operands::All && ends_with_chain(table, &input));
    let first_of_interest = input.calls.len().saturating_sub(1 + usize::from(has_two));
    for last in &input.calls[first_of_interest..] {
        last.visit_uses(|earlier| is_nested[earlier] = false);
    }
    let mut steps = Vec::from_iter(writer.declare_folder(&input).map(Step::Line));
    for (index, call) in input.calls.iter().enumerate() {
        let callable = &table.callables[call.callable];
        let (mut lines, mut made) = (Vec::new(), None);
        let result = if is_nested[index] {
            writer.invocation(call)
        } else if table.only_gives(call) || (callable.form == Form::Stub && uses[index] > 0) {
            declare(&mut writer, &input, index, &mut lines)
        } else if call.times > 1 || callable.form.is_assignment() {
            lines = statement(&mut writer, call, false);
            String::new()
        } else {
            let is_last = index >= first_of_interest && callable.form != Form::Stub;
            let mut invocation = single_call(&mut writer, call, is_last.then_some(named));
            let ty = callable.result.as_deref().filter(|_| uses[index] > 0);
            invocation.variable = ty.map(|ty| writer.names.for_result(table, &input, index, ty));
            lines.append(&mut writer.preamble);
            made.insert(invocation).variable.clone().unwrap_or_default()
        };
        steps.extend(lines.into_iter().map(Step::Line).chain(made.map(Step::Call)));
        writer.results.push(result);
        writer.types.push(callable.result.as_deref().unwrap_or_default());
    }
    if input.calls.iter().all(|call| call.times == 1) {
        writer.names.release("i");
    }
    Script { steps, names: writer.names, has_loop: writer.has_loop }
}

/// Whether the last two calls compare objects, so that a law may speak of the operands of both.
fn ends_with_chain(table: &CallTable, input: &Input) -> bool {
    let compares = |call: &Call| {
        let law = table.callables[call.callable].law;
        matches!(law, Some(LawMethod::Equals | LawMethod::CompareTo | LawMethod::Compare))
    };
    input.calls.last_chunk::<2>().is_some_and(|last| last.iter().all(compares))
}

/// Makes the last turn of a loop a call of its own, where it throws or ends the input.
fn with_single_ends(input: &Input) -> Input {
    let mut input = input.clone();
    for index in (0..input.calls.len()).rev() {
        let is_last = index + 1 == input.calls.len();
        let call = &input.calls[index];
        if call.times > 1 && (is_last || call.thrown.is_some()) {
            input.split_off_last_turn(index);
        }
    }
    input
}

/// A call that is made once. With `named`, the test can refer to its operands afterwards.
fn single_call(writer: &mut Writer<'_>, call: &Call, named: Option<Operands>) -> Invocation {
    let callable = &writer.table.callables[call.callable];
    let (java, mut arguments) = match named {
        Some(named) => {
            let both = (0..call.operands.len()).map(|operand| kept(writer, call, operand, named));
            let (passed, kept) = both.unzip();
            (applied_to(callable, passed), kept)
        }
        None => (writer.invocation(call), Vec::new()),
    };
    let has_receiver = named.is_some() && callable.form.has_receiver();
    Invocation {
        method: callable.method,
        java,
        result_type: callable.result.clone(),
        variable: None,
        thrown: call.thrown.clone(),
        receiver: has_receiver.then(|| arguments.remove(0)),
        arguments,
    }
}

/// What is passed for an operand, and how the test can refer to it afterwards.
fn kept(
    writer: &mut Writer<'_>,
    call: &Call,
    operand: usize,
    named: Operands,
) -> (String, Operand) {
    let callable = &writer.table.callables[call.callable];
    let (schema, value) = (&callable.operands[operand], &call.operands[operand]);
    let mut kept = Operand::default();
    match (&schema.kind, value) {
        (_, Value::Result(earlier)) => {
            kept.java.clone_from(&writer.results[*earlier]);
            kept.mutable_type = Some(writer.types[*earlier].to_owned());
            return (writer.operand(call, operand), kept);
        }
        (Kind::String, _) | (_, Value::Null | Value::Scalar(_)) => {
            kept.literal = Some(writer.expression(schema, value, Position::Element));
        }
        _ => kept.length = value.length(),
    }
    if let (Kind::Primitive(primitive), Value::Scalar(scalar)) = (&schema.kind, value) {
        kept.integer = primitive.range().map(|_| *scalar);
    }
    let is_mutable = (schema.is_mutable() || schema.is_file()) && *value != Value::Null;
    let is_receiver = operand == 0 && callable.form.has_receiver();
    if is_mutable || (named == Operands::All && !is_receiver) {
        kept.java = writer.names.fresh(&callable.operand_names[operand]);
        kept.mutable_type = is_mutable.then(|| schema.java.clone());
        writer.define(schema, value, &kept.java);
    } else {
        kept.java = writer.operand(call, operand);
    }
    (kept.java.clone(), kept)
}

fn driver_script(entry_point: &Callable, call: &Call, delivery: Delivery, names: Names) -> Script {
    let invocation = Invocation {
        method: entry_point.method,
        java: applied_to(entry_point, vec![delivery.argument]),
        result_type: None,
        variable: None,
        thrown: call.thrown.clone(),
        receiver: None,
        arguments: Vec::new(),
    };
    let steps = delivery.statements.into_iter().map(Step::Line).chain([Step::Call(invocation)]);
    Script { steps: steps.collect(), names, has_loop: false }
}
