//! Writes an input as Java statements.

use super::model::{Call, Input, Value};
use super::scalar::to_float;
use super::schema::{Form, Kind, Menu, Schema};
use crate::java::{Primitive, char_literal, is_reserved, string_literal};

/// Whether a string argument is the interned object that a literal gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strings {
    Literals,
    Fresh,
}

impl Menu {
    pub fn to_java(&self, input: &Input, strings: Strings) -> Vec<String> {
        if let (Form::Driver, [call]) = (self.callables[0].form, &input.calls[..]) {
            let driver = &self.callables[0];
            return vec![
                "Path input = Files.createTempFile(\"input\", null);".to_owned(),
                format!(
                    "Files.write(input, {});",
                    expression(&driver.operands[0], &call.operands[0], strings)
                ),
                format!("{}.main(new String[] {{input.toString()}});", driver.class),
            ];
        }
        let variable =
            |call: usize| variable_name(&self.callables[input.calls[call].callable].class);
        let statement = |(index, call): (usize, &Call)| {
            let callable = &self.callables[call.callable];
            let mut operands =
                callable.operands.iter().zip(&call.operands).map(|(schema, value)| match value {
                    Value::Result(earlier) => variable(*earlier),
                    _ => expression(schema, value, strings),
                });
            let callee = match callable.form {
                Form::Constructor => format!("new {}", callable.class),
                Form::Static | Form::Driver | Form::Harness => {
                    format!("{}.{}", callable.class, callable.name)
                }
                Form::Instance => {
                    format!("{}.{}", operands.next().unwrap_or_default(), callable.name)
                }
            };
            let invocation = format!("{callee}({});", operands.collect::<Vec<_>>().join(", "));
            let is_used =
                input.calls.iter().any(|later| later.operands.contains(&Value::Result(index)));
            if is_used {
                format!("{} {} = {invocation}", callable.class, variable(index))
            } else {
                invocation
            }
        };
        input.calls.iter().enumerate().map(statement).collect()
    }
}

/// `ledger` for `shop.Ledger`, and `urlParser` for `URLParser`.
fn variable_name(class: &str) -> String {
    let simple = class.rsplit('.').next().unwrap_or(class);
    let capitals = simple.chars().take_while(|c| !c.is_lowercase()).count();
    let lowered =
        if capitals > 1 && capitals < simple.chars().count() { capitals - 1 } else { capitals };
    let name: String = simple
        .chars()
        .take(lowered)
        .flat_map(char::to_lowercase)
        .chain(simple.chars().skip(lowered))
        .collect();
    // It must not hide the class, or the package that the class is named by.
    if is_reserved(&name) || class.split('.').any(|part| part == name) {
        format!("the{simple}")
    } else {
        name
    }
}

/// An expression of exactly the operand's type, so that no other overload is chosen.
fn expression(schema: &Schema, value: &Value, strings: Strings) -> String {
    let java = schema
        .java
        .strip_prefix("java.lang.")
        .filter(|rest| !rest.contains('.'))
        .unwrap_or(&schema.java);
    match (&schema.kind, value) {
        (_, Value::Null) => format!("({java}) null"),
        (Kind::Primitive(narrow @ (Primitive::Byte | Primitive::Short)), Value::Scalar(scalar)) => {
            format!("({}) {scalar}", narrow.name())
        }
        (Kind::Boxed(primitive), _) => {
            let unboxed = Schema { kind: Kind::Primitive(*primitive), ..schema.clone() };
            format!("{java}.valueOf({})", expression(&unboxed, value, strings))
        }
        (Kind::Packed(_) | Kind::Array(_), _) => {
            format!("new {java} {}", initializer(schema, value, strings))
        }
        _ => initializer(schema, value, strings),
    }
}

/// As it can stand in an array's initializer.
fn initializer(schema: &Schema, value: &Value, strings: Strings) -> String {
    let braced = |elements: Vec<String>| format!("{{{}}}", elements.join(", "));
    match (&schema.kind, value) {
        (Kind::Primitive(primitive) | Kind::Boxed(primitive), Value::Scalar(scalar)) => {
            literal(*scalar, *primitive)
        }
        (Kind::Enum(constants), Value::Scalar(index)) => {
            format!("{}.{}", schema.java, constants[*index as usize].name)
        }
        (Kind::String, Value::Scalars(units)) => {
            let literal = string_literal(units.iter().map(|&unit| unit as u16));
            if strings == Strings::Fresh { format!("new String({literal})") } else { literal }
        }
        (Kind::Packed(primitive), Value::Scalars(all)) => {
            braced(all.iter().map(|&scalar| literal(scalar, *primitive)).collect())
        }
        (Kind::Array(element), Value::Items(items)) => {
            braced(items.iter().map(|item| initializer(element, item, strings)).collect())
        }
        _ => "null".to_owned(),
    }
}

fn literal(scalar: i64, primitive: Primitive) -> String {
    let named = |constant: &str| format!("{}.{constant}", primitive.box_name());
    match (primitive, primitive.range()) {
        (Primitive::Boolean, _) => (scalar != 0).to_string(),
        (Primitive::Char, _) => char_literal(scalar as u16),
        (Primitive::Int | Primitive::Long, Some((least, _))) if scalar == least => {
            named("MIN_VALUE")
        }
        (Primitive::Int | Primitive::Long, Some((_, most))) if scalar == most => named("MAX_VALUE"),
        (Primitive::Long, _) => format!("{scalar}L"),
        (Primitive::Float | Primitive::Double, _) => match to_float(scalar) {
            value if value.is_nan() => named("NaN"),
            f64::INFINITY => named("POSITIVE_INFINITY"),
            f64::NEG_INFINITY => named("NEGATIVE_INFINITY"),
            value if primitive == Primitive::Float => format!("{:?}f", value as f32),
            value => format!("{value:?}"),
        },
        _ => scalar.to_string(),
    }
}
