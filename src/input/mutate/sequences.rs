//! Changes strings and arrays.

use super::hints::Hints;
use super::values::{mutate_scalar, mutate_value};
use crate::input::generate::Generator;
use crate::input::generate::SHORT_ELEMENT;
use crate::input::model::scalar::{compare, from_integer};
use crate::input::model::{Input, Schema, Value, walk};
use crate::java::Primitive;
use crate::random::{Draw, Weighted};
use fastrand::Rng;

/// The longest that arrays are made when they all get one length. A matrix has its square.
const LONGEST_TOGETHER: usize = 12;

/// A mutation of a string, or of an array of a primitive type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarsMutation {
    /// In half of the strings, inserts a word of the dictionary. Else it changes one element.
    InsertWord,
    ChangeOne,
    /// Overwrites an element with another one or its neighbour, for ties and near ties.
    CopyNear,
    Insert,
    /// Follows an element with itself or its neighbour, which mostly keeps a sorted array sorted.
    InsertNear,
    Sort,
    Resize,
    /// Half of the time, makes an arithmetic progression. Else it rearranges.
    Progression,
    Rearrange,
}

pub const SCALARS_MUTATIONS: Weighted<ScalarsMutation> = Weighted::new(&[
    (ScalarsMutation::InsertWord, 3),
    (ScalarsMutation::ChangeOne, 6),
    (ScalarsMutation::CopyNear, 2),
    (ScalarsMutation::Insert, 2),
    (ScalarsMutation::InsertNear, 1),
    (ScalarsMutation::Sort, 1),
    (ScalarsMutation::Resize, 1),
    (ScalarsMutation::Progression, 1),
    (ScalarsMutation::Rearrange, 7),
]);

pub fn mutate_scalars(
    generator: &mut Generator<'_>,
    scalars: &mut Vec<i64>,
    primitive: Primitive,
    hints: &Hints,
) {
    generator.plan.weighted(&SCALARS_MUTATIONS).apply(generator, scalars, primitive, hints);
}

impl ScalarsMutation {
    #[inline]
    pub fn apply(
        self,
        generator: &mut Generator<'_>,
        scalars: &mut Vec<i64>,
        primitive: Primitive,
        hints: &Hints,
    ) {
        let (rng, length) = (&mut *generator.rng, scalars.len());
        let at = rng.below(length);
        match self {
            Self::InsertWord if primitive == Primitive::Char && rng.one_in(2) => {
                let (word, at) = (generator.word(), generator.rng.below(length + 1));
                scalars.splice(at..at, word);
            }
            _ if scalars.is_empty() => scalars.push(generator.scalar(primitive)),
            Self::InsertWord | Self::ChangeOne => {
                scalars[at] = mutate_scalar(generator, scalars[at], primitive, hints);
            }
            Self::CopyNear => {
                let near = near(rng, scalars[at], primitive);
                let to = if rng.bool() { (at + 1) % length } else { rng.below(length) };
                scalars[to] = near;
            }
            Self::Insert => scalars.insert(rng.below(length + 1), generator.scalar(primitive)),
            Self::InsertNear => scalars.insert(at + 1, near(rng, scalars[at], primitive)),
            Self::Sort => scalars.sort_unstable_by(|&a, &b| compare(a, b, primitive)),
            Self::Resize => {
                let length = new_length(generator, length, hints);
                generator.resize_scalars(scalars, primitive, length);
            }
            Self::Progression if rng.one_in(2) => {
                let first = if rng.bool() { 0 } else { scalars[at] };
                let step = rng.one_of(&[0, 1, 1, 2, -1]);
                for (index, scalar) in (0_i64..).zip(scalars.iter_mut()) {
                    *scalar = from_integer(first.wrapping_add(index * step), primitive);
                }
            }
            Self::Progression | Self::Rearrange => {
                generator.plan.weighted(&REARRANGEMENTS).apply(generator, scalars);
            }
        }
        scalars.truncate(generator.table.max_len);
    }
}

/// A mutation of an array of references, or of the elements of a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemsMutation {
    ChangeOne,
    Insert,
    /// Overwrites an item with another one.
    Copy,
    Resize,
    Rearrange,
}

pub const ITEMS_MUTATIONS: Weighted<ItemsMutation> = Weighted::new(&[
    (ItemsMutation::ChangeOne, 9),
    (ItemsMutation::Insert, 1),
    (ItemsMutation::Copy, 1),
    (ItemsMutation::Resize, 1),
    (ItemsMutation::Rearrange, 4),
]);

pub fn mutate_items(
    generator: &mut Generator<'_>,
    items: &mut Vec<Value>,
    element: &Schema,
    hints: &Hints,
) {
    generator.plan.weighted(&ITEMS_MUTATIONS).apply(generator, items, element, hints);
}

impl ItemsMutation {
    pub fn apply(
        self,
        generator: &mut Generator<'_>,
        items: &mut Vec<Value>,
        element: &Schema,
        hints: &Hints,
    ) {
        let (rng, length) = (&mut *generator.rng, items.len());
        let at = rng.below(length);
        match self {
            _ if items.is_empty() => items.push(generator.value(element, SHORT_ELEMENT)),
            Self::ChangeOne => mutate_value(generator, element, &mut items[at], hints),
            Self::Insert => {
                items.insert(rng.below(length + 1), generator.value(element, SHORT_ELEMENT));
            }
            Self::Copy => items[rng.below(length)] = items[at].clone(),
            Self::Resize => {
                let length = new_length(generator, length, hints);
                generator.resize_items(items, element, length);
            }
            Self::Rearrange => generator.plan.weighted(&REARRANGEMENTS).apply(generator, items),
        }
        items.truncate(generator.table.max_len);
    }
}

/// A mutation that brings no new element, for a sequence that has some.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rearrangement {
    RemoveOne,
    RemoveRun,
    Swap,
    ReverseRun,
    /// Appends a copy of a run, while the sequence is within reach. Else it repeats one element.
    RepeatRun,
    RepeatOne,
}

pub const REARRANGEMENTS: Weighted<Rearrangement> = Weighted::new(&[
    (Rearrangement::RemoveOne, 2),
    (Rearrangement::RemoveRun, 1),
    (Rearrangement::Swap, 2),
    (Rearrangement::ReverseRun, 1),
    (Rearrangement::RepeatRun, 1),
    (Rearrangement::RepeatOne, 1),
]);

impl Rearrangement {
    pub fn apply<T: Clone>(self, generator: &mut Generator<'_>, elements: &mut Vec<T>) {
        let (at, other) =
            (generator.rng.below(elements.len()), generator.rng.below(elements.len()));
        let run = at.min(other)..=at.max(other);
        match self {
            Self::RemoveOne => drop(elements.remove(at)),
            Self::RemoveRun => drop(elements.drain(run)),
            Self::Swap => elements.swap(at, other),
            Self::ReverseRun => elements[run].reverse(),
            Self::RepeatRun if elements.len() < generator.reach => elements.extend_from_within(run),
            Self::RepeatRun | Self::RepeatOne => elements.insert(at, elements[at].clone()),
        }
    }
}

/// The scalar itself, or an integer next to it.
fn near(rng: &mut Rng, scalar: i64, primitive: Primitive) -> i64 {
    if primitive.is_floating() {
        scalar
    } else {
        from_integer(scalar.wrapping_add(rng.wobble()), primitive)
    }
}

/// Where a new length comes from. One beyond reach falls back on chance.
#[derive(Clone, Copy)]
enum LengthSource {
    /// A constant of the program's, or its neighbour.
    Constant,
    /// An integer or a length of the same input.
    Own,
    Chance,
}

const LENGTHS: Weighted<LengthSource> = Weighted::new(&[
    (LengthSource::Constant, 1),
    (LengthSource::Own, 2),
    (LengthSource::Chance, 5),
]);

fn new_length(generator: &mut Generator<'_>, length: usize, hints: &Hints) -> usize {
    let Generator { rng, plan, dictionary, reach, .. } = generator;
    let known = match plan.weighted(&LENGTHS) {
        LengthSource::Constant => {
            rng.pick(&dictionary.integers).map(|known| known.wrapping_add(rng.wobble()))
        }
        LengthSource::Own => rng.pick(&hints.integers).copied(),
        LengthSource::Chance => None,
    };
    let known = known.and_then(|known| usize::try_from(known).ok());
    known.filter(|known| known <= reach).unwrap_or_else(|| {
        let most = ((length + 2) << rng.doublings()).min(length.max(*reach));
        rng.below(most + 1)
    })
}

/// Gives one length to all arrays at one depth, or at both of the first two. Preconditions often
/// want arrays of equal length, and rectangular or square matrices.
pub fn resize_together(generator: &mut Generator<'_>, input: &mut Input) {
    let length =
        generator.rng.below(generator.reach.min(LONGEST_TOGETHER) + 1).min(generator.table.max_len);
    let only_depth = generator.rng.below(3);
    let depths = if only_depth == 2 { 0..2 } else { only_depth..only_depth + 1 };
    walk::values(generator.table, input, |schema, value, depth| {
        if depths.contains(&depth) {
            generator.resize(schema, value, length);
        }
    });
}
