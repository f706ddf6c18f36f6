//! Changes an input a little.

use super::generate::Generator;
use super::hints::Hints;
use super::model::{Call, Input, Value};
use super::scalar::{from_float, from_integer, neighbour, to_float};
use super::schema::{Kind, Schema};
use super::walk;
use crate::java::Primitive;

impl Generator<'_> {
    /// The stack of changes is short: each further one is likely to break a precondition.
    pub fn mutate(&mut self, input: &mut Input, hints: &Hints) {
        if self.menu.is_raw() {
            return self.mutate_bytes(input, hints);
        }
        let changes = [1, 1, 1, 1, 2, 2, 3, 5][self.kind(8)];
        for _ in 0..changes {
            match self.kind(32) {
                0..=4 if self.follow_hint(input, hints) => {}
                5 | 6 if self.menu.callables.len() > 1 => self.change_call(input),
                7 if hints.has_sequences => self.resize_together(input),
                _ => self.change_operand(input, hints),
            }
        }
    }

    fn change_call(&mut self, input: &mut Input) {
        let position = if self.one_in(4) { 0 } else { self.menu.max_calls() - 1 };
        let call = self.call_at(position);
        match input.calls.get_mut(position) {
            Some(existing) => *existing = call,
            None => input.calls.push(call),
        }
    }

    fn change_operand(&mut self, input: &mut Input, hints: &Hints) {
        // An object is changed through the call that built it.
        let changeable = |call: &Call| {
            call.operands.len()
                - usize::from(matches!(call.operands.first(), Some(Value::Result(_))))
        };
        let mut chosen = self.kind(input.calls.iter().map(changeable).sum());
        for call in &mut input.calls {
            if chosen < changeable(call) {
                let index = call.operands.len() - 1 - chosen;
                let schemas = &self.menu.callables[call.callable].operands;
                if hints.has_sequences && self.one_in(24) {
                    let other = self.below(schemas.len());
                    if schemas[other].java == schemas[index].java
                        && schemas[other].nullable == schemas[index].nullable
                    {
                        call.operands[index] = call.operands[other].clone();
                        return;
                    }
                }
                return self.change_value(&schemas[index], &mut call.operands[index], hints);
            }
            chosen -= changeable(call);
        }
        if self.menu.callables.len() > 1 {
            self.change_call(input);
        }
    }

    pub(super) fn change_value(&mut self, schema: &Schema, value: &mut Value, hints: &Hints) {
        if schema.nullable && self.one_in(12) {
            *value = Value::Null;
            return;
        }
        match (&schema.kind, schema.primitive(), &mut *value) {
            (_, Some(primitive), Value::Scalar(scalar)) => {
                *scalar = self.changed_scalar(*scalar, primitive, hints);
            }
            (_, Some(primitive), Value::Scalars(scalars)) if !self.one_in(32) => {
                self.change_scalars(scalars, primitive, hints);
            }
            (Kind::Array(element), _, Value::Items(items)) if !self.one_in(32) => {
                self.change_items(items, element, hints);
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
        let length = self.below(self.reach.min(12) + 1).min(self.menu.max_len);
        let only_depth = self.below(3);
        let depths = if only_depth == 2 { 0..2 } else { only_depth..only_depth + 1 };
        walk::values(self.menu, input, |schema, value, depth| {
            if depths.contains(&depth) {
                self.resize(schema, value, length);
            }
        });
    }
}
