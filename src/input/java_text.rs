//! Writes an input as Java statements.

use super::call_table::{CallTable, Callable, Form};
use super::expression::{Position, Writer};
use super::model::{Call, Input, Value};

/// The most calls that are written as one expression.
const MOST_NESTED: usize = 6;

/// Whether a string argument is the interned object that a literal gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strings {
    Literals,
    Fresh,
}

impl CallTable {
    /// The lines of a method's body.
    pub fn to_java(&self, input: &Input, strings: Strings) -> Vec<String> {
        let mut writer = Writer::new(self, strings);
        if let (Form::Driver, [call]) = (self.callables[0].form, &input.calls[..]) {
            let driver = &self.callables[0];
            let bytes =
                writer.expression(&driver.operands[0], &call.operands[0], Position::Argument);
            return vec![
                "Path input = Files.createTempFile(\"input\", null);".to_owned(),
                format!("Files.write(input, {bytes});"),
                format!("{}.main(new String[] {{input.toString()}});", driver.class),
            ];
        }
        let (uses, is_nested) = (input.uses(), self.nested_calls(input));
        let [set_up, _] = self.callables[0].lifecycle();
        let mut lines = Vec::from_iter(set_up);
        for (index, call) in input.calls.iter().enumerate() {
            let result = if is_nested[index] {
                writer.invocation(call)
            } else if uses[index] > 0 {
                writer.declare(input, index, &mut lines)
            } else {
                lines.extend(writer.statement(call, index + 1 == input.calls.len()));
                String::new()
            };
            writer.results.push(result);
            writer.types.push(self.callables[call.callable].result.as_deref().unwrap_or_default());
        }
        lines
    }

    /// Whether it matters how strings are written.
    pub fn has_strings(&self, input: &Input) -> bool {
        self.to_java(input, Strings::Literals) != self.to_java(input, Strings::Fresh)
    }

    /// Which calls are written as arguments of later ones. That must keep the order of all calls.
    pub(super) fn nested_calls(&self, input: &Input) -> Vec<bool> {
        let uses = input.uses();
        let mut is_nested = vec![false; uses.len()];
        // For each call, the first of those in its expression.
        let mut starts: Vec<usize> = Vec::new();
        for (index, call) in input.calls.iter().enumerate() {
            let mut needed = Vec::new();
            call.visit_uses(|earlier| needed.push(earlier));
            let callable = &self.callables[call.callable];
            let is_open = call.times == 1 && !self.needs_variables(call);
            let receivers =
                callable.form.has_receiver() && matches!(call.operands[0], Value::Result(_));
            let mut start = index;
            for &earlier in needed.iter().skip(receivers.into()).rev().filter(|_| is_open) {
                if earlier + 1 == start
                    && uses[earlier] == 1
                    && index - starts[earlier] < MOST_NESTED
                    && !self.needs_variables(&input.calls[earlier])
                {
                    is_nested[earlier] = true;
                    start = starts[earlier];
                }
            }
            starts.push(start);
        }
        is_nested
    }
}

impl Writer<'_> {
    /// Gives the name of the variable.
    pub(super) fn declare(
        &mut self,
        input: &Input,
        index: usize,
        lines: &mut Vec<String>,
    ) -> String {
        let call = &input.calls[index];
        let callable = &self.table.callables[call.callable];
        let ty = callable.result.as_deref().unwrap_or(&callable.class);
        let name = self.names.for_result(self.table, input, index, ty);
        if callable.form == Form::Holder {
            self.define(&callable.operands[0], &call.operands[0], &name);
        } else {
            let invocation = self.invocation(call);
            self.preamble.push(format!("{} {name} = {invocation};", self.names.spell(ty)));
        }
        lines.append(&mut self.preamble);
        name
    }

    pub(super) fn statement(&mut self, call: &Call, is_last: bool) -> Vec<String> {
        let invocation = self.invocation(call);
        let mut lines = std::mem::take(&mut self.preamble);
        lines.push(format!("{invocation};"));
        if call.times == 2 && call.counter.is_none() && lines.len() == 1 {
            lines.push(lines[0].clone());
        } else if call.times > 1 {
            lines = block(&format!("for (int i = 0; i < {}; i++) {{", call.times), &lines, &["}"]);
        }
        match call.thrown.as_deref().filter(|_| !is_last) {
            Some(class) => {
                let handler = format!("}} catch ({} expected) {{", self.names.spell(class));
                block("try {", &lines, &[&handler, "}"])
            }
            None => lines,
        }
    }

    pub(super) fn invocation(&mut self, call: &Call) -> String {
        let operands = (0..call.operands.len()).map(|operand| self.operand(call, operand));
        let operands = operands.collect();
        self.table.callables[call.callable].applied_to(operands)
    }
}

impl Callable {
    /// The expression that calls it with some operands.
    pub(super) fn applied_to(&self, mut operands: Vec<String>) -> String {
        let receiver = if self.form.has_receiver() { operands.remove(0) } else { String::new() };
        let (class, name) = (&self.class, &self.name);
        let diamond = if self.is_generic { "<>" } else { "" };
        let callee = match self.form {
            Form::Holder => return operands.remove(0),
            Form::Constructor => format!("new {class}{diamond}"),
            Form::InnerConstructor => {
                format!("{receiver}.new {}{diamond}", class.rsplit('.').next().unwrap_or(class))
            }
            Form::Instance => format!("{receiver}.{name}"),
            Form::Static | Form::Driver | Form::Harness { .. } => format!("{class}.{name}"),
        };
        format!("{callee}({})", operands.join(", "))
    }
}

pub fn block(opening: &str, body: &[String], closing: &[&str]) -> Vec<String> {
    let indented = body.iter().map(|line| format!("    {line}"));
    let closing = closing.iter().map(|&line| line.to_owned());
    std::iter::once(opening.to_owned()).chain(indented).chain(closing).collect()
}
