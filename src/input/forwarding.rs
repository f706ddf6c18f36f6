//! Shorthands for callers that do not yet go through a call table's codec, printer or pruner.

#![allow(dead_code, non_upper_case_globals)]

use super::{CallTable, Form, Generator, Hints, Input, Made, Schema, Strings, Value, mutate};

macro_rules! forward {
    ($($tool:ident.$name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {
        impl CallTable {
            $(pub fn $name(&self, $($argument: $ty),*) -> $result {
                self.$tool().$name($($argument),*)
            })*
        }
    };
}

forward! {
    codec.encode(input: &Input, out: &mut Vec<u8>) -> ();
    codec.encode_raw_head(length: usize, out: &mut Vec<u8>) -> ();
    codec.to_bytes(input: &Input) -> Vec<u8>;
    codec.decode(bytes: &[u8]) -> Input;
    codec.decode_exactly(bytes: &[u8]) -> Option<Input>;
    codec.read_seed(bytes: &[u8]) -> Option<Input>;
    printer.to_java(input: &Input, strings: Strings) -> Vec<String>;
    printer.has_strings(input: &Input) -> bool;
    pruner.made_a_call(input: &Input, made: &[Made]) -> bool;
    pruner.keeping(input: &Input, made: &[Made]) -> Input;
    pruner.mended(input: &Input) -> Input;
    pruner.without_call(input: &Input, dropped: usize) -> Input;
}

impl Generator<'_> {
    pub fn neighbour(&mut self, schema: &Schema, value: &Value) -> Option<Value> {
        mutate::nearby_value(self, schema, value)
    }

    pub fn mutate_bytes(&mut self, bytes: &mut Vec<u8>, hints: &Hints, mate: &[u8]) {
        mutate::mutate_bytes(self, bytes, hints, mate);
    }
}

impl Form {
    pub const Driver: Self = Self::MAIN;
}
