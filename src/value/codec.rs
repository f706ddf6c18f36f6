//! The one encoding of inputs, for batches and for files. `docs/output.md` describes it; the
//! agent's `Decoder` reads it.

use super::model::{Call, Input, Value};
use super::scalar::{from_float, from_integer, to_float};
use super::schema::{Form, Kind, Menu, Schema};
use crate::java::Primitive;

const TAG_VALUE: u8 = 0;
const TAG_NULL: u8 = 1;
const TAG_RESULT: u8 = 2;
/// Only in a batch: bytes that the worker puts in a file, whose name becomes the argument.
const TAG_FILE: u8 = 3;

impl Menu {
    pub fn encode(&self, input: &Input, out: &mut Vec<u8>) {
        for call in &input.calls {
            let callable = &self.callables[call.callable];
            out.extend_from_slice(&callable.signature.to_le_bytes());
            let tag = out.len();
            for (schema, value) in callable.operands.iter().zip(&call.operands) {
                encode_value(schema, value, out);
            }
            if callable.form == Form::Driver {
                out[tag] = TAG_FILE;
            }
        }
    }

    /// The content of an input's file. A driver's holds just its bytes.
    pub fn to_bytes(&self, input: &Input) -> Vec<u8> {
        if self.is_raw() {
            return input.bytes().collect();
        }
        let mut bytes = Vec::new();
        self.encode(input, &mut bytes);
        bytes
    }

    /// Any bytes give some input. Missing ones count as zero, and lengths are cut to what is left.
    pub fn decode(&self, bytes: &[u8]) -> Input {
        let mut reader =
            Reader { rest: &bytes[..bytes.len().min(self.max_bytes())], max_len: self.max_len };
        let mut calls = Vec::new();
        while calls.is_empty() || (!reader.rest.is_empty() && calls.len() < self.max_calls()) {
            let choices =
                if calls.is_empty() { 0..self.openers } else { self.openers..self.callables.len() };
            let signature = reader.unsigned(4) as u32;
            let named = choices.clone().find(|&index| self.callables[index].signature == signature);
            let callable = named.unwrap_or(choices.start + signature as usize % choices.len());
            let operands = self.callables[callable]
                .operands
                .iter()
                .map(|schema| reader.value(schema))
                .collect();
            calls.push(Call { callable, operands });
        }
        Input { calls }
    }

    /// The input that a file holds, if it fits.
    pub fn decode_exactly(&self, bytes: &[u8]) -> Option<Input> {
        if self.is_raw() {
            return Some(Input::of_bytes(&bytes[..bytes.len().min(self.max_len)]));
        }
        Some(self.decode(bytes)).filter(|input| self.to_bytes(input) == bytes)
    }
}

fn encode_value(schema: &Schema, value: &Value, out: &mut Vec<u8>) {
    match (&schema.kind, value) {
        (Kind::Primitive(primitive), Value::Scalar(scalar)) => {
            encode_scalars(*primitive, &[*scalar], out);
        }
        (Kind::Enum(constants), Value::Scalar(index)) => {
            out.push(TAG_VALUE);
            out.extend_from_slice(&constants[*index as usize].hash.to_le_bytes());
        }
        (Kind::Boxed(primitive), Value::Scalar(scalar)) => {
            out.push(TAG_VALUE);
            encode_scalars(*primitive, &[*scalar], out);
        }
        (_, Value::Scalars(scalars)) => {
            encode_length(scalars.len(), out);
            encode_scalars(schema.primitive().unwrap_or(Primitive::Char), scalars, out);
        }
        (Kind::Array(element), Value::Items(items)) => {
            encode_length(items.len(), out);
            for item in items {
                encode_value(element, item, out);
            }
        }
        (_, Value::Result(call)) => {
            out.push(TAG_RESULT);
            out.extend_from_slice(&(*call as u16).to_le_bytes());
        }
        _ => out.push(TAG_NULL),
    }
}

fn encode_length(length: usize, out: &mut Vec<u8>) {
    out.push(TAG_VALUE);
    out.extend_from_slice(&(length as u32).to_le_bytes());
}

#[inline]
fn encode_scalars(primitive: Primitive, scalars: &[i64], out: &mut Vec<u8>) {
    let scalars = scalars.iter().copied();
    match primitive {
        Primitive::Boolean | Primitive::Byte => out.extend(scalars.map(|scalar| scalar as u8)),
        Primitive::Short | Primitive::Char => {
            out.extend(scalars.flat_map(|scalar| (scalar as u16).to_le_bytes()));
        }
        Primitive::Int => out.extend(scalars.flat_map(|scalar| (scalar as i32).to_le_bytes())),
        Primitive::Float => {
            out.extend(scalars.flat_map(|scalar| (to_float(scalar) as f32).to_le_bytes()));
        }
        Primitive::Long | Primitive::Double => out.extend(scalars.flat_map(i64::to_le_bytes)),
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    max_len: usize,
}

impl Reader<'_> {
    fn unsigned(&mut self, size: usize) -> u64 {
        let (taken, rest) = self.rest.split_at(size.min(self.rest.len()));
        self.rest = rest;
        let mut bytes = [0; 8];
        bytes[..taken.len()].copy_from_slice(taken);
        u64::from_le_bytes(bytes)
    }

    fn scalar(&mut self, primitive: Primitive) -> i64 {
        let bits = self.unsigned(primitive.bytes());
        match primitive {
            Primitive::Float => from_float(f32::from_bits(bits as u32).into(), primitive),
            Primitive::Double => from_float(f64::from_bits(bits), primitive),
            _ => from_integer(bits as i64, primitive),
        }
    }

    fn length(&mut self, element_bytes: usize) -> usize {
        let written = self.unsigned(4) as usize;
        written.min(self.max_len).min(self.rest.len() / element_bytes)
    }

    fn value(&mut self, schema: &Schema) -> Value {
        let has_tag = !matches!(schema.kind, Kind::Primitive(_));
        if has_tag && self.unsigned(1) == u64::from(TAG_NULL) && schema.nullable {
            return Value::Null;
        }
        match &schema.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) => {
                Value::Scalar(self.scalar(*primitive))
            }
            Kind::Enum(constants) => {
                let hash = self.unsigned(4) as u32;
                let named = constants.iter().position(|constant| constant.hash == hash);
                Value::Scalar(named.unwrap_or(hash as usize % constants.len()) as i64)
            }
            Kind::String | Kind::Packed(_) => {
                let primitive = schema.primitive().unwrap_or(Primitive::Char);
                Value::Scalars(
                    (0..self.length(primitive.bytes())).map(|_| self.scalar(primitive)).collect(),
                )
            }
            Kind::Array(element) => {
                let (length, mut items) = (self.length(1), Vec::new());
                while items.len() < length && !self.rest.is_empty() {
                    items.push(self.value(element));
                }
                Value::Items(items)
            }
            Kind::Object => {
                // Only the first call builds an object, so any index means that one.
                self.unsigned(2);
                Value::Result(0)
            }
        }
    }
}
