//! An input as the steps of a test: Java whose calls can still be wrapped in assertions. Classes go
//! by their qualified names.

use super::bulk::Bulk;
use super::call_table::{CallTable, Form};
use super::expression::{Position, Writer};
use super::java_names::Names;
use super::java_text::Strings;
use super::model::{Call, Input, Value};
use super::schema::Kind;
use super::shrink_calls::skip_turns;
use super::walk;
use crate::java::MethodId;

#[derive(Clone)]
pub struct Script {
    pub steps: Vec<Step>,
    /// Those that the steps have taken.
    pub names: Names,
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
    /// The type of its result, where that is known better than from the declaration.
    pub result_type: Option<String>,
    /// Where later steps expect its result.
    pub variable: Option<String>,
    /// A class that catches what it was seen to throw.
    pub thrown: Option<Box<str>>,
    /// These are only given for a call whose effects are of interest.
    pub receiver: Option<Operand>,
    pub arguments: Vec<Operand>,
}

#[derive(Clone, Default)]
pub struct Operand {
    /// A variable, or an expression that may as well be evaluated twice.
    pub java: String,
    /// The type of a variable whose content a call may change.
    pub mutable_type: Option<String>,
    /// For a scalar, a constant, a string or null.
    pub literal: Option<String>,
    pub integer: Option<i64>,
    /// For an array.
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

impl CallTable {
    pub fn to_script(&self, input: &Input, strings: Strings, named: Operands) -> Script {
        let mut input = with_single_ends(input);
        let mut elements = 0;
        walk::values(self, &mut input, |schema, value, _| {
            let length =
                if let Value::Sentence(it) = value { Some(it.text.len()) } else { value.length() };
            elements += length.filter(|_| matches!(schema.kind, Kind::Packed(_))).unwrap_or(0);
        });
        let mut writer = Writer { test: Some(Bulk { elements }), ..Writer::new(self, strings) };
        writer.names.shortens = false;
        if self.callables[0].form == Form::Driver {
            return writer.driver_script(&input.calls[0]);
        }
        let (uses, mut is_nested) = (input.uses(), self.nested_calls(&input));
        // The objects that the last call may change must be at hand afterwards.
        let first_of_interest = input.calls.len().saturating_sub(1 + usize::from(input.is_pair()));
        for last in &input.calls[first_of_interest..] {
            last.visit_uses(|earlier| is_nested[earlier] = false);
        }
        let mut steps = Vec::new();
        for (index, call) in input.calls.iter().enumerate() {
            let callable = &self.callables[call.callable];
            let (mut lines, mut made) = (Vec::new(), None);
            let result = if is_nested[index] {
                writer.invocation(call)
            } else if callable.form == Form::Holder {
                writer.declare(&input, index, &mut lines)
            } else if call.times > 1 {
                lines = writer.statement(call, false);
                String::new()
            } else {
                let is_last = index >= first_of_interest;
                let mut invocation = writer.single_call(call, is_last.then_some(named));
                let ty = callable.result.as_deref().filter(|_| uses[index] > 0);
                invocation.variable = ty.map(|ty| writer.names.for_result(self, &input, index, ty));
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
        Script { steps, names: writer.names }
    }

    /// The input cut off after each call, and after each repetition of one. A pair is two inputs.
    pub fn prefixes(&self, input: &Input) -> Vec<Input> {
        if let Some(sides) = input.sides() {
            return sides.iter().flat_map(|side| self.prefixes(side)).collect();
        }
        let ends = input.calls.iter().enumerate().filter(|(_, call)| !self.is_holder(call));
        let cuts = ends.flat_map(|(index, call)| (1..=call.times).map(move |times| (index, times)));
        let cut = |(index, times): (usize, usize)| {
            let mut calls = input.calls[..=index].to_vec();
            calls[index].set_times(times);
            Input { calls }
        };
        cuts.map(cut).collect()
    }

    /// An input, and then a call of a method without parameters on one of the objects of its last
    /// call: an operand, or else the result. None if inputs make no such call.
    pub fn then_calling(
        &self,
        input: &Input,
        operand: Option<usize>,
        method: MethodId,
    ) -> Option<Input> {
        let last = input.calls.len().checked_sub(1)?;
        let object = match operand.map(|operand| input.calls[last].operands.get(operand)) {
            Some(Some(&Value::Result(earlier))) => earlier,
            Some(_) => return None,
            None => last,
        };
        let callable = self.callables.iter().position(|callable| {
            callable.method == method
                && callable.form == Form::Instance
                && self.fits(&callable.operands[0], &input.calls[object])
        })?;
        let mut longer = input.clone();
        longer.calls.push(Call::new(callable, vec![Value::Result(object)]));
        Some(longer)
    }
}

/// The last turn of a loop becomes a call of its own, where it throws or ends the input.
fn with_single_ends(input: &Input) -> Input {
    let mut input = input.clone();
    for index in (0..input.calls.len()).rev() {
        let is_last = index + 1 == input.calls.len();
        let call = &input.calls[index];
        if call.times > 1 && (is_last || call.thrown.is_some()) {
            split_off_last_turn(&mut input, index);
        }
    }
    input
}

pub(super) fn split_off_last_turn(input: &mut Input, index: usize) {
    let call = &mut input.calls[index];
    let mut end = call.clone();
    call.set_times(call.times - 1);
    call.thrown = None;
    match end.counter {
        Some(counter) => skip_turns(&mut end, counter, call.times as i64),
        None => end.set_times(1),
    }
    input.insert(index + 1, end);
}

impl Writer<'_> {
    fn single_call(&mut self, call: &Call, named: Option<Operands>) -> Invocation {
        let callable = &self.table.callables[call.callable];
        let (java, mut arguments) = match named {
            Some(named) => {
                let both = (0..call.operands.len()).map(|operand| self.kept(call, operand, named));
                let (passed, kept) = both.unzip();
                (callable.applied_to(passed), kept)
            }
            None => (self.invocation(call), Vec::new()),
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

    /// What is passed for an operand, and how the test gets at it.
    fn kept(&mut self, call: &Call, operand: usize, named: Operands) -> (String, Operand) {
        let callable = &self.table.callables[call.callable];
        let (schema, value) = (&callable.operands[operand], &call.operands[operand]);
        let mut kept = Operand::default();
        match (&schema.kind, value) {
            (_, Value::Result(earlier)) => {
                kept.java.clone_from(&self.results[*earlier]);
                kept.mutable_type = Some(self.types[*earlier].to_owned());
                return (self.operand(call, operand), kept);
            }
            (Kind::String, _) | (_, Value::Null | Value::Scalar(_)) => {
                kept.literal = Some(self.expression(schema, value, Position::Element));
            }
            _ => kept.length = value.length(),
        }
        if let (Kind::Primitive(primitive), Value::Scalar(scalar)) = (&schema.kind, value) {
            kept.integer = primitive.range().map(|_| *scalar);
        }
        let is_mutable = schema.is_mutable() && *value != Value::Null;
        let is_receiver = operand == 0 && callable.form.has_receiver();
        if is_mutable || (named == Operands::All && !is_receiver) {
            kept.java = self.names.fresh(&callable.operand_names[operand]);
            kept.mutable_type = is_mutable.then(|| schema.java.clone());
            self.define(schema, value, &kept.java);
        } else {
            kept.java = self.operand(call, operand);
        }
        (kept.java.clone(), kept)
    }

    fn driver_script(mut self, call: &Call) -> Script {
        let driver = &self.table.callables[0];
        let bytes = self.expression(&driver.operands[0], &call.operands[0], Position::Argument);
        let file = self.names.fresh("input");
        let lines = [
            format!("java.io.File {file} = java.io.File.createTempFile(\"input\", null);"),
            format!("{file}.deleteOnExit();"),
            format!("java.nio.file.Files.write({file}.toPath(), {bytes});"),
        ];
        let main = Invocation {
            method: driver.method,
            java: format!("{}.main(new String[] {{{file}.getPath()}})", driver.class),
            result_type: None,
            variable: None,
            thrown: call.thrown.clone(),
            receiver: None,
            arguments: Vec::new(),
        };
        let steps = lines.into_iter().map(Step::Line).chain([Step::Call(main)]).collect();
        Script { steps, names: self.names }
    }
}
