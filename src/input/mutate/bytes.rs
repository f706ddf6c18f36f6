//! Changes a driver's bytes. Drivers mostly read them as numbers, so some mutations do too.

use super::compared::{choose_hint, prefers_expectation};
use super::expected::choose_texts;
use super::havoc;
use super::hints::{Hint, Hints, Pair};
use super::values::mutate_scalar;
use crate::input::generate::Generator;
use crate::input::generate::bytes::{Field, USUAL_GROWTH, append_numbers, random_field};
use crate::input::model::utf8;
use crate::random::{Draw, Weighted};

/// How many mutations are stacked.
const STACKED: [usize; 8] = [1, 1, 1, 1, 2, 2, 3, 6];

/// One compared integer in this many is looked for as decimal text.
const AS_TEXT_ODDS: usize = 12;

/// One field in this many is not aligned to its size.
const UNALIGNED_ODDS: usize = 4;

/// One append in this many may use all the room, and not only add a number or two.
const LONG_APPEND_ODDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BytesMutation {
    /// Puts in a value that the input's run compared. It falls back on changing a number.
    FollowHint,
    /// Changes some bytes as one integer. It falls back on appending.
    ChangeNumber,
    AppendNumbers,
    /// Inserts a word of the dictionary, or overwrites bytes with one.
    InsertWord,
    /// Puts in a piece of another input. It falls back on havoc.
    Splice,
    /// One of LibAFL's mutations.
    Havoc,
}

pub const BYTES_MUTATIONS: Weighted<BytesMutation> = Weighted::new(&[
    (BytesMutation::FollowHint, 4),
    (BytesMutation::ChangeNumber, 2),
    (BytesMutation::AppendNumbers, 1),
    (BytesMutation::InsertWord, 2),
    (BytesMutation::Splice, 3),
    (BytesMutation::Havoc, 4),
]);

/// Applies a short stack of mutations. `mate` is another input to take pieces from.
pub fn mutate_bytes(
    generator: &mut Generator<'_>,
    bytes: &mut Vec<u8>,
    hints: &Hints,
    mate: &[u8],
) {
    if !hints.compared.consumed.is_empty() && generator.rng.bool() {
        return super::provided::change_values(generator, bytes, hints, mate);
    }
    let growth = USUAL_GROWTH << generator.rng.doublings();
    let longest = (bytes.len() + growth).min(generator.table.max_len);
    for _ in 0..generator.plan.one_of(&STACKED) {
        generator.plan.weighted(&BYTES_MUTATIONS).apply(generator, bytes, hints, mate, longest);
    }
}

impl BytesMutation {
    /// Only a hint, a word or a number or two takes the bytes beyond `longest`.
    #[inline]
    pub fn apply(
        self,
        generator: &mut Generator<'_>,
        bytes: &mut Vec<u8>,
        hints: &Hints,
        mate: &[u8],
        longest: usize,
    ) {
        match self {
            Self::FollowHint if follow_hint_in_bytes(generator, bytes, hints) => {}
            Self::FollowHint | Self::ChangeNumber if !bytes.is_empty() => {
                change_number(generator, bytes, hints);
            }
            Self::FollowHint | Self::ChangeNumber | Self::AppendNumbers => {
                let field = random_field(generator);
                let room = longest.saturating_sub(bytes.len()) / field.size();
                let most = if generator.rng.one_in(LONG_APPEND_ODDS) { room } else { 2 };
                let count = 1 + generator.rng.below(most);
                append_numbers(generator, bytes, field, count);
            }
            Self::InsertWord => insert_word(generator, bytes),
            Self::Splice if !mate.is_empty() => splice(generator, bytes, mate, longest),
            Self::Splice | Self::Havoc => {
                havoc::mutate(bytes, longest.max(bytes.len()), generator.rng.u64(..));
            }
        }
        bytes.truncate(generator.table.max_len);
    }
}

#[derive(Clone, Copy)]
enum Splice {
    /// The end of the mate replaces the end of the bytes.
    Tail,
    InsertWhole,
    Overwrite,
    /// At the offset that the piece has in the mate, since a field of a binary format has one
    /// offset in all inputs.
    OverwriteAtOwnOffset,
    Insert,
}

const SPLICES: Weighted<Splice> = {
    use Splice::{Insert, InsertWhole, Overwrite, OverwriteAtOwnOffset, Tail};
    Weighted::new(&[
        (Tail, 1),
        (InsertWhole, 1),
        (Overwrite, 1),
        (OverwriteAtOwnOffset, 1),
        (Insert, 2),
    ])
};

fn splice(
    Generator { rng, plan, .. }: &mut Generator<'_>,
    bytes: &mut Vec<u8>,
    mate: &[u8],
    longest: usize,
) {
    let length = bytes.len();
    let (at, from) = (rng.below(length + 1), rng.below(mate.len()));
    let piece = &mate[from..=from + rng.below(mate.len() - from)];
    let (replaced, piece) = match plan.weighted(&SPLICES) {
        Splice::Tail => (at..length, &mate[from..]),
        Splice::InsertWhole => (at..at, mate),
        Splice::Overwrite => (at..(at + piece.len()).min(length), piece),
        Splice::OverwriteAtOwnOffset => (from.min(length)..(from + piece.len()).min(length), piece),
        Splice::Insert => (at..at, piece),
    };
    let room = longest.saturating_sub(length) + replaced.len();
    bytes.splice(replaced, piece.iter().copied().take(room));
}

/// A random offset for a field, mostly aligned. None if the bytes are too few.
fn offset_for(generator: &mut Generator<'_>, bytes: &[u8], field: Field) -> Option<usize> {
    let at = generator.rng.below(bytes.len().checked_sub(field.size())? + 1);
    Some(if generator.rng.one_in(UNALIGNED_ODDS) { at } else { at - at % field.size() })
}

fn change_number(generator: &mut Generator<'_>, bytes: &mut [u8], hints: &Hints) {
    let field = random_field(generator);
    if let Some(at) = offset_for(generator, bytes, field) {
        let changed = mutate_scalar(generator, field.read(&bytes[at..]), field.primitive, hints);
        field.write(&mut bytes[at..], changed);
    }
}

fn insert_word(generator: &mut Generator<'_>, bytes: &mut Vec<u8>) {
    let word: Vec<_> = generator.word().into_iter().map(|unit| unit as u8).collect();
    let at = generator.rng.below(bytes.len() + 1);
    let replaced = if generator.rng.bool() { at } else { (at + word.len()).min(bytes.len()) };
    bytes.splice(at..replaced, word);
}

/// Tells whether there was a hint to follow.
fn follow_hint_in_bytes(generator: &mut Generator<'_>, bytes: &mut Vec<u8>, hints: &Hints) -> bool {
    if prefers_expectation(generator, hints)
        && let Some((found, wanted)) = choose_texts(generator, hints)
    {
        let wanted = utf8(&wanted);
        if !replace(generator, bytes, &utf8(found), &wanted) {
            *bytes = wanted;
        }
        return true;
    }
    match choose_hint(generator, hints) {
        Some(Hint::Numbers(Pair::Integers(found, wanted))) => {
            let wanted = wanted.wrapping_add(generator.rng.wobble());
            follow_integers_in_bytes(generator, bytes, found, wanted);
        }
        Some(Hint::Numbers(Pair::Floats(found, wanted))) => {
            let narrow = |value: f64| (value as f32).to_be_bytes();
            let _ = replace(generator, bytes, &found.to_be_bytes(), &wanted.to_be_bytes())
                || replace(generator, bytes, &narrow(found), &narrow(wanted));
        }
        Some(Hint::Strings(found, wanted)) => {
            let [found, wanted] = [found, wanted].map(|units| {
                String::from_utf16_lossy(&units.iter().map(|&unit| unit as u16).collect::<Vec<_>>())
            });
            replace(generator, bytes, found.as_bytes(), wanted.as_bytes());
        }
        Some(Hint::Arrays(found, wanted)) => {
            let [found, wanted] =
                [found, wanted].map(|all| all.iter().map(|&each| each as u8).collect::<Vec<_>>());
            replace(generator, bytes, &found, &wanted);
        }
        None => return false,
    }
    true
}

fn follow_integers_in_bytes(
    generator: &mut Generator<'_>,
    bytes: &mut Vec<u8>,
    found: i64,
    wanted: i64,
) {
    let field = random_field(generator);
    if found == bytes.len() as i64
        && (0..=generator.table.max_len as i64).contains(&wanted)
        && generator.rng.bool()
    {
        return bytes.resize(wanted as usize, 0);
    }
    let (mut old, mut new) = ([0; 8], [0; 8]);
    field.write(&mut old, found);
    field.write(&mut new, wanted);
    let is_replaced = if generator.rng.one_in(AS_TEXT_ODDS) {
        replace(generator, bytes, found.to_string().as_bytes(), wanted.to_string().as_bytes())
    } else {
        field.fits(found)
            && field.fits(wanted)
            && replace(generator, bytes, &old[..field.size()], &new[..field.size()])
    };
    // The operand was computed, perhaps as a remainder or a sum, which this may still move.
    if let Some(at) = offset_for(generator, bytes, field).filter(|_| !is_replaced) {
        let moved = field.read(&bytes[at..]).wrapping_add(wanted.wrapping_sub(found));
        field.write(&mut bytes[at..], moved);
    }
}

/// Replaces the first occurrence after a random offset, wrapping around. Tells whether there was
/// one.
fn replace(
    generator: &mut Generator<'_>,
    bytes: &mut Vec<u8>,
    found: &[u8],
    wanted: &[u8],
) -> bool {
    let start = generator.rng.below(bytes.len() + 1);
    let at = (start..=bytes.len()).chain(0..start).find(|&at| bytes[at..].starts_with(found));
    at.map(|at| drop(bytes.splice(at..at + found.len(), wanted.iter().copied()))).is_some()
}
