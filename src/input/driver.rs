//! The kinds of entry point whose input is just bytes: drivers, and some fuzz tests.
//!
//! All that differs between the kinds is here: how one is recognised, how the worker passes it the
//! bytes, and how a call of it is written in Java. Everywhere else, it is a unit whose one call takes
//! a `byte[]`.

use super::codec::Tag;
use super::java_source::expression::{Position, Writer};
use super::model::{Call, Consumed, Kind, Portion, Schema, Value};
use crate::java::frameworks::PROVIDER;
use crate::java::{Method, Primitive};

/// Jazzer's own class for reproducers. It gives a list of values, whatever it is asked for.
const CANNED_PROVIDER: &str = "com.code_intelligence.jazzer.api.CannedFuzzedDataProvider.create";
const PROVIDER_OF_BYTES: &str =
    "com.code_intelligence.jazzer.driver.FuzzedDataProviderImpl.withJavaData";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// A `main(String[])` that reads the file named by its argument.
    Main,
    /// A fuzz test that takes a `byte[]`.
    Bytes,
    /// A fuzz test that takes Jazzer's `FuzzedDataProvider`.
    Provider,
}

/// Java that gets an input's bytes to an entry point.
pub struct Delivery {
    pub statements: Vec<String>,
    /// What to pass to the entry point after the statements.
    pub argument: String,
}

impl Driver {
    /// None if the test has typed parameters.
    pub fn of_fuzz_test(test: &Method) -> Option<Self> {
        match &test.parameters[..] {
            [only] if only.erased == PROVIDER => Some(Self::Provider),
            _ => test.descriptor.starts_with("([B)").then_some(Self::Bytes),
        }
    }

    /// Stands before the bytes in a batch, and tells the agent's `Decoder` what to make of them.
    pub(super) fn tag(self) -> Tag {
        if self == Self::Main { Tag::File } else { Tag::Value }
    }

    /// None if the bytes are the argument.
    pub(super) fn delivery(self, writer: &mut Writer<'_>, call: &Call) -> Option<Delivery> {
        match self {
            Self::Bytes => None,
            Self::Main => Some(through_file(writer, call)),
            Self::Provider => {
                Some(Delivery { statements: Vec::new(), argument: provider(writer, call) })
            }
        }
    }
}

fn through_file(writer: &mut Writer<'_>, call: &Call) -> Delivery {
    let bytes = writer.operand(call, 0);
    if writer.test.is_none() {
        let statements = vec![
            "Path input = Files.createTempFile(\"input\", null);".to_owned(),
            format!("Files.write(input, {bytes});"),
        ];
        return Delivery { statements, argument: "new String[] {input.toString()}".to_owned() };
    }
    // An exported test must clean up, and has no imports yet.
    let file = writer.names.fresh("input");
    let statements = vec![
        format!("java.io.File {file} = java.io.File.createTempFile(\"input\", null);"),
        format!("{file}.deleteOnExit();"),
        format!("java.nio.file.Files.write({file}.toPath(), {bytes});"),
    ];
    Delivery { statements, argument: format!("new String[] {{{file}.getPath()}}") }
}

/// A provider of the values that the call was seen to consume, or else of its bytes.
fn provider(writer: &mut Writer<'_>, call: &Call) -> String {
    let Some(consumed) = &call.consumed else {
        return format!("{PROVIDER_OF_BYTES}({})", writer.operand(call, 0));
    };
    let values: Vec<_> = consumed.iter().map(|each| expression(writer, each)).collect();
    let list = if writer.test.is_some() { "Arrays.<Object>asList" } else { "List.of" };
    let list = writer.names.spell(&format!("java.util.{list}"));
    format!("{CANNED_PROVIDER}({list}({}))", values.join(", "))
}

fn expression(writer: &mut Writer<'_>, consumed: &Consumed) -> String {
    let Consumed { portion, primitive, ref scalars, .. } = *consumed;
    let (schema, value) = match (portion, &scalars[..]) {
        (Portion::Number | Portion::Count, &[scalar]) => {
            (Schema::new(Kind::Primitive(primitive), primitive.name()), Value::Scalar(scalar))
        }
        _ if primitive == Primitive::Char => (Schema::string(), Value::Scalars(scalars.clone())),
        _ => {
            let array = format!("{}[]", primitive.name());
            (Schema::new(Kind::Packed(primitive), &array), Value::Scalars(scalars.clone()))
        }
    };
    writer.expression(&schema, &value, Position::Argument)
}
