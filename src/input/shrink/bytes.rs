//! Passes for a driver's bytes.

use super::simplicity::steps_toward_zero;
use super::{Oracle, Shrinker};
use crate::input::model::Input;
use anyhow::Result;

/// Trimming stops at pieces of this share of the bytes.
const MOST_PIECES: usize = 16;

/// Lowers each byte: together with all that equal it, alone, and as a digit of a big-endian number,
/// so that `01 00` can become `00 ff`.
pub(super) fn simplify_bytes(shrinker: &mut Shrinker<'_>) -> Result<()> {
    let mut position = 0;
    while shrinker.oracle.has_patience() {
        let bytes: Vec<_> = shrinker.best.bytes().collect();
        let Some(&current) = bytes.get(position) else { break };
        let lowered = |(step, filled, filler): (i64, usize, u8)| {
            let mut bytes = bytes.clone();
            bytes[position] = current - step as u8;
            bytes.iter_mut().skip(position + 1).take(filled).for_each(|byte| *byte = filler);
            Input::of_bytes(&bytes)
        };
        let fills = [(7, 0), (3, 0), (0, 0), (1, 0xff), (2, 0xff), (3, 0xff), (7, 0xff)];
        let steps = steps_toward_zero(current.into())
            .chain(Some(i64::from(current) - 1).filter(|&step| step > 0));
        let changes = steps.flat_map(|step| fills.map(|(filled, filler)| (step, filled, filler)));
        let together = steps_toward_zero(current.into()).map(|step| {
            let lower = |&byte: &u8| if byte == current { current - step as u8 } else { byte };
            Input::of_bytes(&bytes.iter().map(lower).collect::<Vec<_>>())
        });
        position += usize::from(!shrinker.try_all(together.chain(changes.map(lowered)))?);
    }
    Ok(())
}

/// A quick shrink for corpus entries: drops each half that is not needed, then each quarter, and so
/// on.
pub fn trim_bytes(input: &Input, oracle: &mut impl Oracle) -> Result<Input> {
    let mut bytes: Vec<_> = input.bytes().collect();
    let mut size = bytes.len();
    while size > 1 && size * MOST_PIECES > bytes.len() {
        size = size.div_ceil(2);
        for start in (0..bytes.len()).step_by(size).rev() {
            let rest = [&bytes[..start], bytes.get(start + size..).unwrap_or_default()].concat();
            if oracle.has_patience() && oracle.first_accepted(&[Input::of_bytes(&rest)])?.is_some()
            {
                bytes = rest;
            }
        }
    }
    Ok(Input::of_bytes(&bytes))
}
