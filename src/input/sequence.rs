//! Changes strings and arrays.

use super::generate::Generator;
use super::hints::Hints;
use super::model::Value;
use super::scalar::{compare, from_integer};
use super::schema::{Kind, Schema};
use crate::java::Primitive;

/// The most items that one change adds to an array of arrays or strings, each of which may be long.
const MOST_NEW_ITEMS: usize = 128;

impl Generator<'_> {
    pub(super) fn change_scalars(
        &mut self,
        scalars: &mut Vec<i64>,
        primitive: Primitive,
        hints: &Hints,
    ) {
        let at = self.below(scalars.len());
        match self.kind(24) {
            0..=2 if primitive == Primitive::Char && self.one_in(2) => {
                let (word, at) = (self.word(), self.below(scalars.len() + 1));
                scalars.splice(at..at, word);
            }
            _ if scalars.is_empty() => scalars.push(self.scalar(primitive)),
            0..=8 => scalars[at] = self.changed_scalar(scalars[at], primitive, hints),
            9 | 10 => {
                let near = self.near(scalars[at], primitive);
                let to = if self.rng.bool() {
                    (at + 1) % scalars.len()
                } else {
                    self.below(scalars.len())
                };
                scalars[to] = near;
            }
            11 | 12 => scalars.insert(self.below(scalars.len() + 1), self.scalar(primitive)),
            13 => scalars.insert(at + 1, self.near(scalars[at], primitive)),
            14 => scalars.sort_unstable_by(|&a, &b| compare(a, b, primitive)),
            15 => {
                let length = self.new_length(scalars.len(), hints);
                self.resize_scalars(scalars, primitive, length);
            }
            16 if self.one_in(2) => {
                let first = if self.rng.bool() { 0 } else { scalars[at] };
                let step = [0, 1, 1, 2, -1][self.below(5)];
                for (index, scalar) in (0_i64..).zip(scalars.iter_mut()) {
                    *scalar = from_integer(first.wrapping_add(index * step), primitive);
                }
            }
            _ => self.rearrange(scalars),
        }
        scalars.truncate(self.table.max_len);
    }

    pub(super) fn change_items(&mut self, items: &mut Vec<Value>, element: &Schema, hints: &Hints) {
        let at = self.below(items.len());
        match self.kind(16) {
            _ if items.is_empty() => items.push(self.value(element, 3)),
            0..=8 => self.change_value(element, &mut items[at], hints),
            9 => items.insert(self.below(items.len() + 1), self.value(element, 3)),
            10 => {
                let to = self.below(items.len());
                items[to] = items[at].clone();
            }
            11 => {
                let length = self.new_length(items.len(), hints);
                self.resize_items(items, element, length);
            }
            _ => self.rearrange(items),
        }
        items.truncate(self.table.max_len);
    }

    /// Removes, repeats or moves elements of a sequence that has some.
    fn rearrange<T: Clone>(&mut self, elements: &mut Vec<T>) {
        let (at, other) = (self.below(elements.len()), self.below(elements.len()));
        let run = at.min(other)..=at.max(other);
        match self.kind(8) {
            0 | 1 => drop(elements.remove(at)),
            2 => drop(elements.drain(run)),
            3 | 4 => elements.swap(at, other),
            5 => elements[run].reverse(),
            6 if elements.len() < self.reach => elements.extend_from_within(run),
            _ => elements.insert(at, elements[at].clone()),
        }
    }

    fn near(&mut self, scalar: i64, primitive: Primitive) -> i64 {
        if primitive.is_floating() {
            scalar
        } else {
            from_integer(scalar.wrapping_add(self.wobble()), primitive)
        }
    }

    fn new_length(&mut self, length: usize, hints: &Hints) -> usize {
        let known = match self.kind(8) {
            0 => {
                self.pick(&self.dictionary.integers).map(|known| known.wrapping_add(self.wobble()))
            }
            1 | 2 => self.pick(&hints.integers).copied(),
            _ => None,
        };
        if let Some(known) =
            known.and_then(|known| usize::try_from(known).ok()).filter(|&known| known <= self.reach)
        {
            return known;
        }
        // Long inputs are slow, so each doubling of the length is half as likely.
        let doublings = self.rng.u32(..).trailing_zeros().min(20);
        self.below(((length + 2) << doublings).min(self.reach.max(length)) + 1)
    }

    pub(super) fn resize(&mut self, schema: &Schema, value: &mut Value, length: usize) {
        match (&schema.kind, schema.primitive(), value) {
            (_, Some(primitive), Value::Scalars(scalars)) => {
                self.resize_scalars(scalars, primitive, length);
            }
            (Kind::Array(element), _, Value::Items(items)) => {
                self.resize_items(items, element, length);
            }
            _ => {}
        }
    }

    /// New elements repeat the last, count on from it, or are random; the first two keep an order.
    fn resize_scalars(&mut self, scalars: &mut Vec<i64>, primitive: Primitive, length: usize) {
        let style = self.below(3);
        while scalars.len() < length {
            scalars.push(match (scalars.last(), style) {
                (Some(&last), 0) => last,
                (Some(&last), 1) if !primitive.is_floating() => {
                    from_integer(last.wrapping_add(1), primitive)
                }
                (None, 0 | 1) => from_integer(self.below(2) as i64, primitive),
                _ => self.scalar(primitive),
            });
        }
        scalars.truncate(length);
    }

    fn resize_items(&mut self, items: &mut Vec<Value>, element: &Schema, length: usize) {
        let is_flat = matches!(element.kind, Kind::Boxed(_) | Kind::Enum(_));
        let is_small = |item: &Value| is_flat || item.length().is_none_or(|length| length <= 4);
        let length = if items.iter().all(is_small) {
            length
        } else {
            length.min(items.len() + MOST_NEW_ITEMS)
        };
        let repeats = self.rng.bool();
        while items.len() < length {
            let last = items.last().filter(|_| repeats).cloned();
            items.push(last.unwrap_or_else(|| self.value(element, 3)));
        }
        items.truncate(length);
    }
}
