//! Changes the values that a fuzz test takes from its `FuzzedDataProvider`.
//!
//! The provider takes numbers from the end of the bytes, and texts from their start, so one step of a
//! test's loop lies in two places. A blind change of the bytes mostly shifts all later values. Here
//! the bytes are cut into one piece for each value that the parent's run consumed, some pieces are
//! changed, and the bytes are put together again.

use super::bytes::BYTES_MUTATIONS;
use super::compared::choose_hint;
use super::hints::{Hint, Hints, Pair};
use super::values::mutate_scalar;
use crate::input::Generator;
use crate::input::model::scalar::to_float;
use crate::input::model::{Consumed, Portion};
use crate::java::Primitive;
use crate::random::{Draw, Weighted};

/// How many changes are stacked.
const STACKED: [usize; 6] = [1, 1, 1, 2, 2, 4];

/// A backslash, and a byte that is none.
const END_OF_TEXT: &[u8] = b"\\ ";

/// The most pieces that are dropped or repeated at once.
const LONGEST_STRETCH: usize = 8;

/// A text may grow by this many bytes in one change.
const GROWTH: usize = 64;

#[derive(Clone, Copy)]
enum Change {
    /// Gives a number the value that it was compared with. It falls back on changing any value.
    FollowHint,
    Value,
    Drop,
    Repeat,
}

const CHANGES: Weighted<Change> = Weighted::new(&[
    (Change::FollowHint, 5),
    (Change::Value, 9),
    (Change::Drop, 1),
    (Change::Repeat, 1),
]);

#[derive(Clone)]
struct Piece<'h> {
    consumed: &'h Consumed,
    /// For a number, the most significant first. For a text, without the mark at its end.
    bytes: Vec<u8>,
}

/// `bytes` must be those of the input that the hints are of.
pub fn change_values(
    generator: &mut Generator<'_>,
    bytes: &mut Vec<u8>,
    hints: &Hints,
    mate: &[u8],
) {
    let Some((mut pieces, rest)) = cut(bytes, &hints.compared.consumed) else { return };
    for _ in 0..generator.plan.one_of(&STACKED) {
        let at = generator.rng.below(pieces.len());
        let stretch = at..pieces.len().min(at + 1 + generator.rng.below(LONGEST_STRETCH));
        match generator.plan.weighted(&CHANGES) {
            _ if pieces.is_empty() => {}
            Change::FollowHint if follow_hint(generator, &mut pieces, hints) => {}
            Change::FollowHint | Change::Value => pieces[at].change(generator, hints, mate),
            Change::Drop => drop(pieces.drain(stretch)),
            Change::Repeat => drop(pieces.splice(at..at, pieces[stretch].to_vec())),
        }
    }
    let joined = join(&pieces, rest, generator.table.max_len);
    if joined.len() <= generator.table.max_len {
        *bytes = joined;
    }
}

/// The pieces, and the bytes between them that no value has taken.
fn cut<'b, 'h>(mut bytes: &'b [u8], all: &'h [Consumed]) -> Option<(Vec<Piece<'h>>, &'b [u8])> {
    let mut pieces = Vec::new();
    for consumed in all.iter().filter(|it| it.portion != Portion::Count) {
        let own = if consumed.portion == Portion::Number {
            let own = bytes.split_off(bytes.len().checked_sub(consumed.taken)?..)?;
            // Zeros before the bytes of a number that ran short keep its value.
            let padding = std::iter::repeat_n(0, consumed.missing.min(16));
            padding.chain(own.iter().rev().copied()).collect()
        } else {
            let mut own = bytes.split_off(..consumed.taken)?.to_vec();
            let escapes = own.iter().rev().skip(1).take_while(|&&byte| byte == b'\\').count();
            if consumed.portion == Portion::Text && escapes % 2 == 1 && own.last() != Some(&b'\\') {
                own.truncate(own.len() - END_OF_TEXT.len());
            }
            own
        };
        pieces.push(Piece { consumed, bytes: own });
    }
    Some((pieces, bytes))
}

/// Each text and array is completed, so that it leaves the later values their bytes.
fn join(pieces: &[Piece<'_>], rest: &[u8], max_len: usize) -> Vec<u8> {
    let (mut front, mut back) = (Vec::new(), Vec::<u8>::new());
    for (index, Piece { consumed, bytes }) in pieces.iter().enumerate() {
        let most = usize::try_from(consumed.range.1).unwrap_or(0);
        match consumed.portion {
            Portion::Number => back.extend(bytes),
            Portion::Text => {
                let mut starts = (0..bytes.len()).filter(|&at| bytes[at] & 0xc0 != 0x80);
                let is_full = starts.clone().count() >= most;
                front.extend(&bytes[..starts.nth(most).unwrap_or(bytes.len())]);
                front.extend(if is_full { &[] } else { END_OF_TEXT });
            }
            Portion::Array => {
                let (start, whole) = (front.len(), most.saturating_mul(consumed.primitive.bytes()));
                front.extend(bytes.iter().take(whole));
                if index + 1 < pieces.len() && whole <= max_len / 2 {
                    front.resize(start + whole, 0);
                }
            }
            Portion::Rest => {
                front.extend(bytes);
                break;
            }
            Portion::Count => {}
        }
    }
    front.extend(rest.iter().chain(back.iter().rev()));
    front
}

/// Tells whether some number had a value that was compared.
fn follow_hint(generator: &mut Generator<'_>, pieces: &mut [Piece<'_>], hints: &Hints) -> bool {
    let (found, wanted, is_floating) = match choose_hint(generator, hints) {
        Some(Hint::Numbers(Pair::Integers(found, wanted))) => {
            (found, wanted.wrapping_add(generator.rng.wobble()), false)
        }
        Some(Hint::Numbers(Pair::Floats(found, wanted))) => {
            (found.to_bits() as i64, wanted.to_bits() as i64, true)
        }
        _ => return false,
    };
    let holds_it = |&at: &usize| {
        let Consumed { portion, primitive, scalars, .. } = pieces[at].consumed;
        (*portion, primitive.is_floating()) == (Portion::Number, is_floating) && *scalars == [found]
    };
    let holders: Vec<_> = (0..pieces.len()).filter(holds_it).collect();
    generator.rng.pick(&holders).map(|&at| pieces[at].set(wanted)).is_some()
}

impl Piece<'_> {
    fn change(&mut self, generator: &mut Generator<'_>, hints: &Hints, mate: &[u8]) {
        let Consumed { portion, primitive, ref scalars, .. } = *self.consumed;
        match (portion, &scalars[..]) {
            (Portion::Number, &[value])
                if primitive == Primitive::Boolean || generator.rng.bool() =>
            {
                let changed = mutate_scalar(generator, value, primitive, hints);
                self.set(changed);
            }
            (Portion::Number, _) => generator.rng.fill(&mut self.bytes),
            _ => {
                let longest = (self.bytes.len() + GROWTH).min(generator.table.max_len);
                let mutation = generator.plan.weighted(&BYTES_MUTATIONS);
                mutation.apply(generator, &mut self.bytes, hints, mate, longest);
            }
        }
    }

    /// Writes the bytes from which the provider makes a scalar, or the nearest that it can make.
    fn set(&mut self, scalar: i64) {
        let Consumed { primitive, range: (least, most), .. } = *self.consumed;
        let width = self.bytes.len().min(8);
        let bits = if primitive.is_floating() {
            let [value, least, most] = [scalar, least, most].map(to_float);
            // A range without limits has more bytes, and steps too wide to hit any small number.
            if self.bytes.len() != primitive.bytes() {
                return;
            }
            let share = ((value - least) / (most - least)).clamp(0.0, 1.0);
            (share * u64::MAX as f64) as u64 >> (64 - 8 * width)
        } else if width == primitive.bytes() || (scalar as u64) >> (8 * width) == 0 {
            scalar as u64
        } else {
            scalar.wrapping_sub(least) as u64
        };
        self.bytes[..width].copy_from_slice(&bits.to_be_bytes()[8 - width..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_has_used_up_the_bytes_is_ended_to_make_room_for_a_number() {
        let of = |portion, primitive, (taken, missing), most| Consumed {
            portion,
            primitive,
            taken,
            missing,
            range: (0, most),
            scalars: vec![0],
        };
        let consumed = [
            of(Portion::Number, Primitive::Int, (1, 0), 9),
            of(Portion::Text, Primitive::Char, (2, 2), 20),
            of(Portion::Number, Primitive::Int, (0, 2), 10_000),
        ];
        let (mut pieces, rest) = cut(b"ab\x07", &consumed).unwrap();
        pieces[2].set(0x1267);
        assert_eq!(join(&pieces, rest, 64), b"ab\\ \x67\x12\x07");
    }
}
