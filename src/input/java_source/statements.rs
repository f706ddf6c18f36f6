//! Writes calls as statements: with a variable, in a loop, or nested in a later call.

use super::Strings;
use super::expression::{Writer, applied_to, needs_variables};
use super::{block, stub};
use crate::input::model::{Call, CallTable, Form, Input, Value};

/// The most calls that are written as one expression.
const MOST_NESTED: usize = 6;

pub fn to_java(table: &CallTable, input: &Input, strings: Strings) -> Vec<String> {
    let calls = calls(table, input, strings);
    let Some(fixture) = &table.callables[0].fixture else { return calls };
    // The tear-down after each input may be what fails.
    let tear_down = if fixture.is_per_input { fixture.tear_down() } else { Vec::new() };
    [fixture.class_set_up(), fixture.set_up(), calls, tear_down].concat()
}

fn calls(table: &CallTable, input: &Input, strings: Strings) -> Vec<String> {
    let (writer, mut lines) = (&mut Writer::new(table, strings), Vec::new());
    let first = &table.callables[0];
    if let (Some(driver), [call]) = (first.form.driver(), &input.calls[..])
        && let Some(delivery) = driver.delivery(writer, call)
    {
        lines.extend(delivery.statements);
        lines.push(format!("{};", applied_to(first, vec![delivery.argument])));
        return lines;
    }
    lines.extend(writer.declare_folder(input));
    let (uses, is_nested) = (input.uses(), nested_calls(table, input));
    for (index, call) in input.calls.iter().enumerate() {
        let result = if is_nested[index] {
            writer.invocation(call)
        } else if uses[index] > 0 {
            declare(writer, input, index, &mut lines)
        } else {
            lines.extend(statement(writer, call, index + 1 == input.calls.len()));
            String::new()
        };
        writer.results.push(result);
        writer.types.push(table.callables[call.callable].result.as_deref().unwrap_or_default());
    }
    lines
}

/// For each call, whether it is written inside the arguments of a later one. Nesting never changes
/// the order in which the calls run.
pub fn nested_calls(table: &CallTable, input: &Input) -> Vec<bool> {
    let uses = input.uses();
    let mut is_nested = vec![false; uses.len()];
    // For each call, the index of the first call in its expression.
    let mut starts: Vec<usize> = Vec::new();
    for (index, call) in input.calls.iter().enumerate() {
        let mut needed = Vec::new();
        call.visit_uses(|earlier| needed.push(earlier));
        let callable = &table.callables[call.callable];
        let is_open = call.times == 1 && !needs_variables(table, call);
        let receivers =
            callable.form.has_receiver() && matches!(call.operands[0], Value::Result(_));
        let mut start = index;
        for &earlier in needed.iter().skip(receivers.into()).rev().filter(|_| is_open) {
            if earlier + 1 == start
                && uses[earlier] == 1
                && index - starts[earlier] < MOST_NESTED
                && !needs_variables(table, &input.calls[earlier])
            {
                is_nested[earlier] = true;
                start = starts[earlier];
            }
        }
        starts.push(start);
    }
    is_nested
}

/// Declares a variable for the result of a call, and gives its name.
pub fn declare(
    writer: &mut Writer<'_>,
    input: &Input,
    index: usize,
    lines: &mut Vec<String>,
) -> String {
    let call = &input.calls[index];
    let callable = &writer.table.callables[call.callable];
    let ty = callable.result.as_deref().unwrap_or(&callable.class);
    let name = writer.names.for_result(writer.table, input, index, ty);
    if callable.form == Form::Holder {
        writer.define(&callable.operands[0], &call.operands[0], &name);
    } else if let Some(stub) = &callable.stub {
        let mut expression = stub::lines(writer, call, stub);
        expression[0].insert_str(0, &format!("{} {name} = ", writer.names.spell(ty)));
        expression.last_mut().into_iter().for_each(|last| last.push(';'));
        writer.preamble.append(&mut expression);
    } else {
        let invocation = writer.invocation(call);
        writer.preamble.push(format!("{} {name} = {invocation};", writer.names.spell(ty)));
    }
    lines.append(&mut writer.preamble);
    name
}

/// The statements for a call whose result is not used.
pub fn statement(writer: &mut Writer<'_>, call: &Call, is_last: bool) -> Vec<String> {
    let invocation = writer.invocation(call);
    let mut lines = std::mem::take(&mut writer.preamble);
    lines.push(format!("{invocation};"));
    if call.times == 2 && call.counter.is_none() && lines.len() == 1 {
        lines.push(lines[0].clone());
    } else if call.times > 1 {
        writer.has_loop = true;
        lines = block(&format!("for (int i = 0; i < {}; i++) {{", call.times), &lines, &["}"]);
    }
    match call.thrown.as_deref().filter(|_| !is_last) {
        Some(class) => {
            let handler = format!("}} catch ({} expected) {{", writer.names.spell(class));
            block("try {", &lines, &[&handler, "}"])
        }
        None => lines,
    }
}
