//! Changes an input a little.

use super::generate::Generator;
use super::hints::Hints;
use super::model::{Input, Value};
use super::scalar::{from_float, from_integer, neighbour, to_float};
use super::schema::{Kind, Schema};
use super::walk;
use crate::java::Primitive;

impl Generator<'_> {
    /// The stack of changes is short: each further one is likely to break a precondition.
    pub fn mutate(&mut self, input: &mut Input, hints: &Hints) {
        let changes = [1, 1, 1, 1, 2, 2, 3, 5][self.kind(8)];
        for _ in 0..changes {
            match self.kind(32) {
                _ if self.table.has_grammar && self.change_any_sentence(input, hints) => {}
                0..=4 if self.follow_hint(input, hints) => {}
                5 if hints.has_sharable && self.one_in(4) && self.share_value(input) => {}
                7 if hints.has_sequences => self.resize_together(input),
                8..=21 if self.table.is_chained => self.change_calls(input, hints),
                _ => self.change_operand(input, hints),
            }
        }
        if self.is_unsettled {
            self.bind(input);
        }
    }

    pub(super) fn change_operand(&mut self, input: &mut Input, hints: &Hints) {
        if input.calls.len() == 1 && !self.table.is_chained {
            self.change_operand_of(input, 0, hints);
            return;
        }
        for _ in 0..3 {
            let call = self.call_index(input);
            if self.change_operand_of(input, call, hints) {
                return;
            }
        }
        if self.table.is_chained {
            self.change_calls(input, hints);
        }
    }

    /// Tells whether the call had any to change. An object mostly stays, and is changed through the
    /// calls that build it.
    pub(super) fn change_operand_of(
        &mut self,
        input: &mut Input,
        call: usize,
        hints: &Hints,
    ) -> bool {
        let callable = input.calls[call].callable;
        let schemas = &self.table.callables[callable].operands;
        let mut index = self.kind(schemas.len());
        let is_result =
            |index| matches!(input.calls[call].operands.get(index), Some(Value::Result(_)));
        if is_result(index) && !self.one_in(6) {
            index =
                (index..schemas.len()).find(|&other| !is_result(other)).unwrap_or(schemas.len());
        }
        let Some(schema) = schemas.get(index) else { return false };
        if (hints.has_sequences || self.table.is_chained)
            && self.one_in(24)
            && let Some(peer) = self.peer(input, callable, index)
        {
            input.calls[call].operands[index] = peer;
            self.is_unsettled = !self.table.places.is_empty();
        } else {
            self.change_value(schema, &mut input.calls[call].operands[index], hints);
        }
        true
    }

    /// A changed or a new value. None if it would need the result of a call.
    pub fn neighbour(&mut self, schema: &Schema, value: &Value) -> Option<Value> {
        let mut other = value.clone();
        if self.one_in(3) {
            other = self.value(schema, self.reach);
        } else {
            self.change_value(schema, &mut other, &Hints::default());
        }
        Some(other).filter(|other| !other.any(&mut |inner| matches!(inner, Value::Result(_))))
    }

    pub(super) fn change_value(&mut self, schema: &Schema, value: &mut Value, hints: &Hints) {
        if schema.nullable && self.one_in(12) {
            *value = Value::Null;
            return;
        }
        match (&schema.kind, schema.primitive(), &mut *value) {
            (_, Some(primitive), Value::Scalar(scalar)) => {
                *scalar = schema.clamp(self.changed_scalar(*scalar, primitive, hints));
            }
            (_, Some(primitive), Value::Scalars(scalars)) if !self.one_in(32) => {
                self.change_scalars(scalars, primitive, hints);
            }
            (_, _, Value::Sentence(sentence)) => {
                if let Some(grammar) = &schema.grammar {
                    self.change_sentence(grammar, sentence, hints);
                }
            }
            (Kind::Array(element), _, Value::Items(items)) if !self.one_in(32) => {
                self.change_items(items, element, hints);
            }
            (Kind::Object(recipes), _, Value::Made(recipe, parts))
                if !parts.is_empty() && !self.one_in(12) =>
            {
                let part = self.below(parts.len());
                let schema = &recipes[usize::from(*recipe)].parts[part];
                self.change_value(schema, &mut parts[part], hints);
            }
            _ => *value = self.value(schema, self.reach.min(8)),
        }
    }

    pub(super) fn changed_scalar(
        &mut self,
        scalar: i64,
        primitive: Primitive,
        hints: &Hints,
    ) -> i64 {
        if primitive == Primitive::Boolean {
            return 1 - scalar;
        } else if primitive.is_floating() {
            return self.changed_float(to_float(scalar), primitive, hints);
        }
        let sign = if self.rng.bool() { 1 } else { -1 };
        let bit = 1_i64 << self.below(8 * primitive.bytes());
        let changed = match self.kind(16) {
            0..=2 => scalar.wrapping_add(sign),
            3 | 4 => scalar.wrapping_add(sign * (2 + self.below(15) as i64)),
            // A step in proportion to the value, which finds its way across any range.
            5 | 6 => scalar.wrapping_add((scalar >> self.below(12)).wrapping_mul(sign)),
            7 => scalar.wrapping_add(bit.wrapping_mul(sign)),
            8 if self.rng.bool() => scalar ^ bit,
            8 => scalar.wrapping_neg(),
            9 | 10 => match self.pick(&hints.integers) {
                Some(peer) => peer.wrapping_add(self.wobble()),
                None => scalar / 2,
            },
            11 => match self.pick(&self.dictionary.integers) {
                Some(&step) if self.rng.bool() => scalar.wrapping_add(step.wrapping_mul(sign)),
                Some(&factor) => scalar.wrapping_sub(scalar.checked_rem(factor).unwrap_or(0)),
                None => scalar.wrapping_mul(2),
            },
            _ => self.scalar(primitive),
        };
        from_integer(changed, primitive)
    }

    fn changed_float(&mut self, value: f64, primitive: Primitive, hints: &Hints) -> i64 {
        let sign = if self.rng.bool() { 1.0 } else { -1.0 };
        let changed = match self.kind(12) {
            0 => value + sign,
            1 => neighbour(value, primitive, sign > 0.0),
            2 | 3 => value * (1.0 + sign * self.rng.f64() / f64::from(1_u32 << self.below(32))),
            4 => value + sign * self.rng.f64(),
            5 => value * [2.0, 0.5, 10.0, 0.1, -1.0][self.below(5)],
            6 => value.round(),
            7 => self.pick(&hints.floats).copied().unwrap_or(0.0),
            _ => return self.scalar(primitive),
        };
        from_float(changed, primitive)
    }

    /// Gives one length to all arrays at one depth, or at any: preconditions often want arrays of
    /// equal length, and rectangular or square matrices.
    fn resize_together(&mut self, input: &mut Input) {
        let length = self.below(self.reach.min(12) + 1).min(self.table.max_len);
        let only_depth = self.below(3);
        let depths = if only_depth == 2 { 0..2 } else { only_depth..only_depth + 1 };
        walk::values(self.table, input, |schema, value, depth| {
            if depths.contains(&depth) {
                self.resize(schema, value, length);
            }
        });
    }
}
