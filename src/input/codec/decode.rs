//! Reads any bytes as some well-formed input.

use super::encode::counter_offset;
use super::{HELD_VALUE, REPEAT, SECOND_SETUP, Tag};
use crate::input::model::scalar::{from_float, from_integer};
use crate::input::model::{Call, CallTable, Form, Input, Kind, Recipe, Role, Schema, Value};
use crate::java::Primitive;

pub fn decode(table: &CallTable, bytes: &[u8]) -> Input {
    let rest = &bytes[..bytes.len().min(table.max_bytes())];
    let mut reader = Reader { table, rest, calls: Vec::new(), role: Role::Plain };
    let mut room = table.room();
    while !reader.rest.is_empty() && room > 0 {
        let call = reader.call(room);
        if !call.operands.iter().any(Value::has_unbound) {
            room -= call.times;
            reader.calls.push(call);
        }
    }
    let mut input = Input { calls: reader.calls };
    table.unpair_if_broken(&mut input);
    if input.calls.is_empty() { table.simplest_input(0) } else { input }
}

struct Reader<'a> {
    table: &'a CallTable,
    rest: &'a [u8],
    calls: Vec<Call>,
    /// The role of the calls from here on.
    role: Role,
}

impl Reader<'_> {
    fn marks(&mut self) {
        let is_mark = |rest: &[u8]| {
            rest.strip_prefix(&REPEAT.to_le_bytes()).is_some_and(|times| times.starts_with(&[0, 0]))
        };
        while self.table.pairing.is_some() && is_mark(self.rest) {
            self.skip(6);
            self.role =
                if self.word() == SECOND_SETUP { Role::SecondSetup } else { Role::Compared };
        }
    }

    fn call(&mut self, room: usize) -> Call {
        self.marks();
        let (mut signature, mut times, mut counter_at) = (self.word(), 1, 0);
        let is_held = signature == HELD_VALUE;
        if signature == REPEAT {
            (times, counter_at) = ((self.unsigned(2) as usize).clamp(1, room), self.word());
        }
        if is_held || signature == REPEAT {
            signature = self.word();
        }
        let callables = &self.table.callables;
        let named = callables.iter().position(|callable| {
            callable.signature == signature && (callable.form == Form::Holder) == is_held
        });
        let callable = named.unwrap_or(signature as usize % self.table.subjects);
        let operands = callables[callable].operands.iter().map(|schema| self.value(schema));
        let operands = operands.collect();
        let mut call = Call { times, role: self.role, ..Call::new(callable, operands) };
        if times > 1 {
            call.counter = (0..call.operands.len())
                .find(|&operand| counter_offset(self.table, &call, operand) == Some(counter_at));
        }
        call
    }

    fn skip(&mut self, size: usize) -> &[u8] {
        let (taken, rest) = self.rest.split_at(size.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn unsigned(&mut self, size: usize) -> u64 {
        let (taken, mut bytes) = (self.skip(size), [0; 8]);
        bytes[..taken.len()].copy_from_slice(taken);
        u64::from_le_bytes(bytes)
    }

    fn word(&mut self) -> u32 {
        self.unsigned(4) as u32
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
        let written = self.word() as usize;
        written.min(self.table.max_len).min(self.rest.len() / element_bytes)
    }

    fn value(&mut self, schema: &Schema) -> Value {
        let tag = self.rest.first().copied();
        if tag == Some(Tag::Null as u8) && schema.nullable {
            self.skip(1);
            return Value::Null;
        } else if schema.needs_call() || (tag == Some(Tag::Result as u8) && schema.pool.is_some()) {
            return self.result(schema);
        }
        self.skip(schema.head.len());
        match &schema.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) => {
                Value::Scalar(schema.clamp(self.scalar(*primitive)))
            }
            Kind::Enum(constants) => {
                let hash = self.word();
                let named = constants.iter().position(|constant| constant.hash == hash);
                Value::Scalar(named.unwrap_or(hash as usize % constants.len()) as i64)
            }
            Kind::String | Kind::Packed(_) => {
                let primitive = schema.primitive().unwrap_or(Primitive::Char);
                schema.value_of(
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
            Kind::Object(recipes) => self.made(recipes),
        }
    }

    /// An index that names no fitting call stands for the last call that fits.
    fn result(&mut self, schema: &Schema) -> Value {
        let written = (self.unsigned(3) >> 8) as usize;
        let fits = |&index: &usize| self.table.fits(schema, &self.calls[index]);
        let chosen = Some(written).filter(|&index| index < self.calls.len()).filter(fits);
        match chosen.or_else(|| (0..self.calls.len()).rfind(fits)) {
            Some(index) => Value::Result(index),
            None => Value::simplest(schema),
        }
    }

    fn made(&mut self, recipes: &[Recipe]) -> Value {
        let is_named = |recipe: &Recipe| match recipe.maker {
            Some(maker) => self.rest.starts_with(&[Tag::Made as u8, maker as u8]),
            None => self.rest.starts_with(&recipe.parts[0].head),
        };
        let by_remainder = usize::from(self.rest.first().copied().unwrap_or(0)) % recipes.len();
        let index = recipes.iter().position(is_named).unwrap_or(by_remainder);
        self.skip(if recipes[index].maker.is_some() { 3 } else { 0 });
        Value::Made(index as u8, recipes[index].parts.iter().map(|part| self.value(part)).collect())
    }
}
