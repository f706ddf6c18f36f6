//! Writes a stub as a lambda or an anonymous class. The agent's `Answers` behaves the same.

use super::expression::{Position, Writer};
use super::{Strings, block};
use crate::input::model::{Answer, Call, Kind, Schema, Stub, StubMethod, Value};
use crate::java::{Generic, Primitive};

/// The lines of the expression that makes a stub.
pub fn lines(writer: &mut Writer<'_>, call: &Call, stub: &Stub) -> Vec<String> {
    let schemas = &writer.table.callables[call.callable].operands;
    let mut methods = Vec::new();
    for (index, method) in stub.methods.iter().enumerate() {
        let operands = stub.first_operand(index)..stub.first_operand(index + 1);
        methods.push(Written::of(
            writer,
            method,
            &schemas[operands.clone()],
            &call.operands[operands],
        ));
    }
    if let [only @ Written { counter: None, .. }] = &methods[..]
        && stub.is_functional
        && only.method.answer != Answer::Itself
    {
        return only.as_lambda();
    }
    let arguments = stub.first_operand(stub.methods.len())..call.operands.len();
    let arguments: Vec<_> = arguments.map(|operand| writer.operand(call, operand)).collect();
    let opening =
        format!("new {}({}) {{", writer.names.spell(&stub.ty.text()), arguments.join(", "));
    if methods.is_empty() {
        return vec![format!("{opening}}}")];
    }
    let counters = methods.iter().filter_map(|method| method.counter.as_ref());
    let counters: Vec<_> = counters.map(|counter| format!("private int {counter};")).collect();
    let members = methods.iter().map(|method| method.as_member(writer));
    let members: Vec<_> =
        [counters].into_iter().chain(members).filter(|it| !it.is_empty()).collect();
    block(&opening, &members.join(&String::new()), &["}"])
}

/// One method of a stub, with the answers that an input gives it.
struct Written<'s> {
    method: &'s StubMethod,
    parameters: Vec<String>,
    /// The field that counts the calls, if the answers change.
    counter: Option<String>,
    body: Vec<String>,
}

impl<'s> Written<'s> {
    fn of(
        writer: &mut Writer<'_>,
        method: &'s StubMethod,
        schemas: &[Schema],
        values: &[Value],
    ) -> Self {
        let mut answer = |schema, value| answer(writer, method, schema, value);
        let listed = match (schemas.get(1).map(|schema| &schema.kind), values.get(1)) {
            (Some(Kind::Array(item)), Some(Value::Items(items))) => {
                items.iter().map(|value| answer(item, value)).collect()
            }
            _ => Vec::new(),
        };
        let usual = schemas.first().map(|schema| answer(schema, &values[0])).unwrap_or_default();
        let special = schemas.get(2).filter(|_| !listed.is_empty());
        let special = special.map(|schema| answer(schema, &values[2])).unwrap_or_default();

        // The names are taken last, since a parameter must hide none of the answers' variables.
        let names = method.parameters.iter().map(|(_, name)| writer.names.fresh(name));
        let parameters: Vec<_> = names.collect();
        let mut counter = None;
        let body = match method.answer {
            Answer::Nothing => Vec::new(),
            Answer::Refusal => {
                vec![writer.names.spell("throw new java.lang.UnsupportedOperationException();")]
            }
            Answer::Itself => vec!["return this;".to_owned()],
            Answer::Argument => vec![format!("return {};", parameters[method.argument])],
            Answer::InTurn if !listed.is_empty() => {
                let counter = counter.insert(writer.names.fresh(&format!("{}Calls", method.name)));
                let cases =
                    listed.iter().enumerate().map(|(at, it)| format!("case {at}: return {it};"));
                let cases: Vec<_> = cases.chain([format!("default: return {usual};")]).collect();
                block(&format!("switch ({counter}++) {{"), &cases, &["}"])
            }
            Answer::ByKey if !listed.is_empty() && special != usual => {
                let key = (&method.parameters[method.argument].0, &*parameters[method.argument]);
                let tests: Vec<_> = listed.iter().map(|it| equality(writer, key, it)).collect();
                let test = tests.join(" || ");
                if (&*special, &*usual) == ("true", "false") {
                    vec![format!("return {test};")]
                } else {
                    let branch =
                        block(&format!("if ({test}) {{"), &[format!("return {special};")], &["}"]);
                    [branch, vec![format!("return {usual};")]].concat()
                }
            }
            Answer::Fixed | Answer::InTurn | Answer::ByKey => vec![format!("return {usual};")],
        };
        for name in &parameters {
            writer.names.release(name);
        }
        Self { method, parameters, counter, body }
    }

    fn as_lambda(&self) -> Vec<String> {
        let parameters = match &self.parameters[..] {
            [only] => only.clone(),
            all => format!("({})", all.join(", ")),
        };
        let returned =
            |line: &String| Some(line.strip_prefix("return ")?.strip_suffix(';')?.to_owned());
        match (&self.body[..], self.body.first().and_then(returned)) {
            ([], _) => vec![format!("{parameters} -> {{}}")],
            ([_], Some(result)) => vec![format!("{parameters} -> {result}")],
            (body, _) => block(&format!("{parameters} -> {{"), body, &["}"]),
        }
    }

    fn as_member(&self, writer: &Writer<'_>) -> Vec<String> {
        let typed = self.method.parameters.iter().zip(&self.parameters);
        let typed: Vec<_> = typed.map(|((ty, _), name)| format!("{} {name}", ty.text())).collect();
        let StubMethod { heading, name, .. } = self.method;
        let opening = writer.names.spell(&format!("{heading} {name}({}) {{", typed.join(", ")));
        let method = if self.body.is_empty() {
            vec![format!("{opening}}}")]
        } else {
            block(&opening, &self.body, &["}"])
        };
        [vec!["@Override".to_owned()], method].concat()
    }
}

/// An answer is made once, with the stub. So one whose identity could tell gets a variable.
fn answer(writer: &mut Writer<'_>, method: &StubMethod, schema: &Schema, value: &Value) -> String {
    let is_literal = match (&schema.kind, value) {
        (_, Value::Null | Value::Scalar(_) | Value::Result(_)) => true,
        (Kind::String, _) => writer.strings == Strings::Literals,
        _ => false,
    };
    if is_literal {
        return writer.expression(schema, value, Position::Argument);
    }
    let name = writer.names.fresh(&format!("{}Result", method.name));
    writer.define(schema, value, &name);
    name
}

fn equality(writer: &Writer<'_>, (ty, parameter): (&Generic, &str), key: &str) -> String {
    match ty {
        Generic::Primitive(Primitive::Boolean) if key == "true" => parameter.to_owned(),
        Generic::Primitive(_) => format!("{parameter} == {key}"),
        _ => format!("{}({parameter}, {key})", writer.names.spell("java.util.Objects.equals")),
    }
}
