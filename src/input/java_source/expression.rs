//! Writes values and calls as Java expressions, which behave as the values that the agent makes.

use super::Strings;
use super::bulk::{Bulk, string_expression};
use super::names::Names;
use super::stub;
use crate::input::jdk::{self, FOLDER, Part};
use crate::input::jdk::{Maker, Notation};
use crate::input::model::scalar::to_float;
use crate::input::model::{
    Call, CallTable, Callable, Form, Input, Kind, Recipe, Schema, Value, walk,
};
use crate::java::{Primitive, char_literal, without_type_arguments};

/// The expression for the folder that holds an input's files.
pub const NEW_FOLDER: &str = "java.nio.file.Files.createTempDirectory(\"test\")";

/// Writes the expressions of one input, call by call.
pub struct Writer<'a> {
    pub table: &'a CallTable,
    pub strings: Strings,
    pub names: Names,
    /// For each call so far: its variable, or its expression if it is nested in a later call.
    pub results: Vec<String>,
    /// For each call so far, the type of its result.
    pub types: Vec<&'a str>,
    /// The statements that must precede the one being written.
    pub preamble: Vec<String>,
    /// Set for a test, which must compile as Java 8 and within the limits of a class file.
    pub test: Option<Bulk>,
    /// Whether a `for` loop has been written.
    pub has_loop: bool,
    /// The variable for the temporary folder, if the input has files.
    pub folder: Option<String>,
}

/// Where an expression stands, which decides how much it must say of its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Argument,
    /// In the initialiser of an array.
    Element,
}

impl<'a> Writer<'a> {
    pub fn new(table: &'a CallTable, strings: Strings) -> Self {
        let (results, types, preamble) = Default::default();
        let (names, test, folder) = (Names::new(table), None, None);
        Self { table, strings, names, results, types, preamble, test, has_loop: false, folder }
    }

    /// The statement that makes a folder for an input's files, if it has any.
    pub fn declare_folder(&mut self, input: &Input) -> Option<String> {
        let mut has_files = false;
        walk::values(self.table, &mut input.clone(), |schema, value, _| {
            if let (Kind::Object(recipes), Value::Made(recipe, _)) = (&schema.kind, value) {
                let maker = recipes[usize::from(*recipe)].maker;
                has_files |= maker.is_some_and(|maker| maker.entry().java.contains(FOLDER));
            }
        });
        self.folder = has_files.then(|| self.names.fresh("folder"));
        Some(format!("java.nio.file.Path {} = {NEW_FOLDER};", self.folder.as_ref()?))
    }

    /// The expression that makes a call, on one line.
    pub fn invocation(&mut self, call: &Call) -> String {
        if let Some(stub) = &self.table.callables[call.callable].stub {
            let lines = stub::lines(self, call, stub);
            let lines = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
            return lines.collect::<Vec<_>>().join(" ");
        }
        let operands = (0..call.operands.len()).map(|operand| self.operand(call, operand));
        let operands: Vec<_> = operands.collect();
        let callable = &self.table.callables[call.callable];
        if callable.form == Form::ForcedAssignment {
            return self.forced_assignment(callable, &operands);
        }
        applied_to(callable, operands)
    }

    fn forced_assignment(&mut self, callable: &Callable, operands: &[String]) -> String {
        let Callable { class, name, .. } = callable;
        let field = self.names.fresh(&format!("{name}Field"));
        self.preamble.extend([
format!("var {field} = {class}.class.getDeclaredField(\"{name}\");"),
format!("{field}.setAccessible(true); /* Needs --any-state: perhaps no calls lead to this state. */"),
]);
        format!("{field}.set({})", operands.join(", "))
    }

    /// The expression for one operand, typed so that Java chooses no other overload.
    pub fn operand(&mut self, call: &Call, operand: usize) -> String {
        let callable = &self.table.callables[call.callable];
        let (schema, value) = (&callable.operands[operand], &call.operands[operand]);
        let (ty, name) = (self.names.spell(&schema.java), &callable.operand_names[operand]);
        let is_receiver = operand == 0 && callable.form.has_receiver();
        if let Some(fixture) = callable.fixture.as_ref().filter(|_| is_receiver) {
            return fixture.holder();
        }
        let needs_exact_type = callable.is_overloaded && !is_receiver;
        let text = match value {
            Value::Scalar(0) if call.counter == Some(operand) => "i".to_owned(),
            Value::Scalar(first) if call.counter == Some(operand) => {
                format!("{} + i", literal(*first, Primitive::Int))
            }
            Value::Result(earlier) if needs_exact_type && self.types[*earlier] == schema.java => {
                return self.results[*earlier].clone();
            }
            _ if entries(schema, value).is_some()
                || (needs_exact_variable(self.table, call, operand)
                    && !matches!(value, Value::Result(_))) =>
            {
                let name = self.names.fresh(name);
                self.define(schema, value, &name);
                return name;
            }
            _ => self.expression(schema, value, Position::Argument),
        };
        match (&schema.kind, value) {
            // For a variable number of arguments, a bare null is ambiguous.
            (Kind::Array(_), Value::Null) => format!("({ty}) null"),
            _ if !needs_exact_type || callable.form == Form::Holder => text,
            (Kind::Boxed(_), Value::Scalar(_)) => format!("{ty}.valueOf({text})"),
            (_, Value::Null | Value::Result(_)) => format!("({ty}) {text}"),
            (Kind::Object(_), _) if text.starts_with('-') => format!("({ty}) ({text})"),
            (Kind::Object(_), _)
                if !text.starts_with(&format!("{ty}."))
                    || text.rsplit('.').next() == Some("class") =>
            {
                format!("({ty}) {text}")
            }
            _ => text,
        }
    }

    /// Declares a variable. A map's entries are put in one by one, since `Map.of` has no fixed
    /// order.
    pub fn define(&mut self, schema: &Schema, value: &Value, name: &str) {
        let ty = self.names.spell(&schema.java);
        let Some((maker, entry, entries)) = entries(schema, value) else {
            let initial = self.expression(schema, value, Position::Element);
            return self.preamble.push(format!("{ty} {name} = {initial};"));
        };
        self.preamble
            .push(format!("{ty} {name} = {};", self.fill(maker.entry().java, &[String::new()])));
        for pair in entries {
            let pair = self.pair(entry, pair);
            self.preamble.push(format!("{name}.put({pair});"));
        }
    }

    pub fn expression(&mut self, schema: &Schema, value: &Value, at: Position) -> String {
        match (&schema.kind, value) {
            (Kind::Primitive(primitive) | Kind::Boxed(primitive), Value::Scalar(scalar)) => {
                let text = literal(schema.clamp(*scalar), *primitive);
                let is_narrow = matches!(primitive, Primitive::Byte | Primitive::Short);
                if is_narrow && at == Position::Argument {
                    format!("({}) {text}", primitive.name())
                } else {
                    text
                }
            }
            (Kind::Enum(constants), Value::Scalar(index)) => {
                format!("{}.{}", self.names.spell(&schema.java), constants[*index as usize].name)
            }
            (_, Value::Sentence(sentence)) => {
                self.expression(schema, &Value::Scalars(schema.spell(&sentence.text)), at)
            }
            (Kind::String, Value::Scalars(units)) => {
                let text =
                    string_expression(&units.iter().map(|&unit| unit as u16).collect::<Vec<_>>());
                if self.strings == Strings::Fresh { format!("new String({text})") } else { text }
            }
            (Kind::Packed(primitive), Value::Scalars(all)) => {
                if let Some(parsed) = self.test.and_then(|bulk| bulk.array(*primitive, all)) {
                    return parsed;
                }
                let elements = all.iter().map(|&scalar| literal(scalar, *primitive));
                self.array(schema, &elements.collect::<Vec<_>>(), at)
            }
            (Kind::Array(element), Value::Items(items)) => {
                let elements = self.all(element, items, Position::Element);
                self.array(schema, &elements, at)
            }
            _ if entries(schema, value).is_some() => {
                let name = self.names.fresh("map");
                self.define(schema, value, &name);
                name
            }
            (Kind::Object(recipes), Value::Made(recipe, parts)) => {
                self.made(&recipes[usize::from(*recipe)], parts)
            }
            (_, Value::Result(call)) => self.results[*call].clone(),
            _ => "null".to_owned(),
        }
    }

    fn all(&mut self, schema: &Schema, values: &[Value], at: Position) -> Vec<String> {
        values.iter().map(|value| self.expression(schema, value, at)).collect()
    }

    /// Java creates no array of a generic type, only one of its erasure.
    fn array(&self, schema: &Schema, elements: &[String], at: Position) -> String {
        let braced = format!("{{{}}}", elements.join(", "));
        if at == Position::Element && !schema.java.contains('<') {
            return braced;
        }
        format!("new {} {braced}", self.names.spell(&without_type_arguments(&schema.java)))
    }

    /// An object of the JDK, in its maker's notation.
    fn made(&mut self, recipe: &Recipe, parts: &[Value]) -> String {
        let Some(maker) = recipe.maker else {
            return self.expression(&recipe.parts[0], &parts[0], Position::Argument);
        };
        let entry = maker.entry();
        if let (
            [Part::Elements | Part::Entries | Part::TextEntries],
            [Schema { kind: Kind::Array(element), .. }],
            [Value::Items(items)],
        ) = (entry.parts, &recipe.parts[..], parts)
        {
            return self.container(maker, element, items);
        }
        let typed = || recipe.parts.iter().zip(parts);
        let numbers: Vec<_> = typed()
            .filter_map(|(schema, part)| match part {
                Value::Scalar(number) => Some(schema.clamp(*number)),
                _ => None,
            })
            .collect();
        let text = |((schema, value), part): ((&Schema, &Value), &Part)| match (part, value) {
            (Part::Choice(choices), Value::Scalar(index)) => {
                choices[schema.clamp(*index) as usize].to_owned()
            }
            (Part::FileName, Value::Scalars(units)) => format!("\"{}\"", jdk::file_name(units)),
            _ => self.expression(schema, value, Position::Argument),
        };
        let mut texts: Vec<_> = typed().zip(entry.parts).map(text).collect();
        if let ([_, _, Part::DayOfMonth], &[year, month, day]) = (entry.parts, &numbers[..]) {
            texts[2] = day.min(days_in_month(year, month)).to_string();
        }
        match (entry.notation, &numbers[..]) {
            (Notation::Decimal, &[unscaled, scale]) if scale >= 0 => {
                let text = decimal(unscaled, scale as usize);
                self.fill("new java.math.BigDecimal(\"{}\")", &[text])
            }
            (Notation::OptionalNanoseconds, [.., 0]) => {
                self.fill(&entry.java.replace(", {})", ")"), &texts[..texts.len() - 1])
            }
            _ => self.fill(entry.java, &texts),
        }
    }

    /// A collection, or a map with at most one entry.
    fn container(&mut self, maker: Maker, element: &Schema, items: &[Value]) -> String {
        let entry = maker.entry();
        let is_view = matches!(entry.notation, Notation::View { .. });
        // `List.of` and `Map.of` need Java 9, and take no null.
        let has_null = items.iter().any(|item| item.any(&mut |value| *value == Value::Null));
        let is_modern = self.test.is_none() && !has_null;
        let contents = match (entry.notation, items) {
            (Notation::View { empty: Some(java) }, []) => return self.fill(java, &[]),
            (_, []) if !is_view => String::new(),
            (Notation::Map, [pair]) => {
                let pair = self.pair(element, pair);
                let factory = if is_modern { "Map.of" } else { "Collections.singletonMap" };
                format!("{}({pair})", self.names.spell(&format!("java.util.{factory}")))
            }
            _ => {
                // Java infers no type argument before a dot, and would spread a lone array as
                // varargs.
                let is_typed = is_view || matches!(element.kind, Kind::Array(_));
                let witness = if is_typed { format!("<{}>", element.java) } else { String::new() };
                let (class, name) = if is_modern { ("List", "of") } else { ("Arrays", "asList") };
                let factory = self.names.spell(&format!("java.util.{class}.{witness}{name}"));
                // A lone null would be taken for the whole array of arguments.
                let elements = match items {
                    [Value::Null] => vec![format!("({}) null", self.names.spell(&element.java))],
                    _ => self.all(element, items, Position::Argument),
                };
                format!("{factory}({})", elements.join(", "))
            }
        };
        self.fill(entry.java, &[contents])
    }

    /// The key and the value of a map's entry.
    fn pair(&mut self, entry: &Schema, value: &Value) -> String {
        let (Kind::Object(recipes), Value::Made(_, parts)) = (&entry.kind, value) else {
            return String::new();
        };
        let typed = recipes[0].parts.iter().zip(parts);
        let texts = typed.map(|(schema, part)| self.expression(schema, part, Position::Argument));
        texts.collect::<Vec<_>>().join(", ")
    }

    fn fill(&self, java: &str, parts: &[String]) -> String {
        let java = java.replace(FOLDER, self.folder.as_deref().unwrap_or_default());
        jdk::fill(&self.names.spell(&java), parts)
    }
}

/// The expression that calls a callable with some operands.
pub fn applied_to(callable: &Callable, mut operands: Vec<String>) -> String {
    let Callable { form, class, name, .. } = callable;
    let receiver = if form.has_receiver() { operands.remove(0) } else { String::new() };
    let diamond = if callable.is_generic { "<>" } else { "" };
    let callee = match form {
        Form::Holder => return operands.remove(0),
        Form::Assignment | Form::ForcedAssignment => {
            return format!("{receiver}.{name} = {}", operands.remove(0));
        }
        Form::StaticAssignment => return format!("{class}.{name} = {}", operands.remove(0)),
        Form::Constructor | Form::Stub => format!("new {class}{diamond}"),
        Form::InnerConstructor => {
            format!("{receiver}.new {}{diamond}", class.rsplit('.').next().unwrap_or(class))
        }
        Form::Instance => format!("{receiver}.{name}"),
        Form::Static | Form::EntryPoint(_) => match &callable.fixture {
            Some(fixture) => format!("{}.{name}", fixture.holder()),
            None => format!("{class}.{name}"),
        },
    };
    format!("{callee}({})", operands.join(", "))
}

/// Whether some operand of a call must be declared in a statement of its own.
pub fn needs_variables(table: &CallTable, call: &Call) -> bool {
    let mut any = table.callables[call.callable].form == Form::Stub
        || (0..call.operands.len()).any(|operand| needs_exact_variable(table, call, operand));
    walk::values_of(table, &mut call.clone(), &mut |schema, value, _| {
        any |= entries(schema, value).is_some();
    });
    any
}

/// Whether a generic argument of an overloaded method needs a variable. A cast would choose among
/// the overloads too, but gives a diamond no type to infer.
fn needs_exact_variable(table: &CallTable, call: &Call, operand: usize) -> bool {
    let callable = &table.callables[call.callable];
    callable.is_overloaded
        && callable.operands[operand].java.contains('<')
        && !(operand == 0 && callable.form.has_receiver())
        && call.operands[operand] != Value::Null
}

/// For a map whose entries are put in one by one: its maker, the schema of an entry, and the entries.
fn entries<'a>(schema: &'a Schema, value: &'a Value) -> Option<(Maker, &'a Schema, &'a [Value])> {
    let (Kind::Object(recipes), Value::Made(recipe, parts)) = (&schema.kind, value) else {
        return None;
    };
    let recipe = &recipes[usize::from(*recipe)];
    let maker = recipe.maker?;
    let most_inline = match maker.entry().notation {
        Notation::Map => 1,
        Notation::Puts => 0,
        _ => return None,
    };
    match (&recipe.parts[0].kind, &parts[0]) {
        (Kind::Array(entry), Value::Items(items)) if items.len() > most_inline => {
            Some((maker, entry, items))
        }
        _ => None,
    }
}

fn decimal(unscaled: i64, scale: usize) -> String {
    let digits = format!("{:0width$}", unscaled.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let (sign, point) = (if unscaled < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" });
    format!("{sign}{whole}{point}{fraction}")
}

fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// A primitive value as Java writes it. A `byte` or a `short` lacks its cast.
pub fn literal(scalar: i64, primitive: Primitive) -> String {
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
