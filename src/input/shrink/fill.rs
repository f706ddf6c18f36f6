//! Gives the empty strings and arrays of a shrunk input some elements, for a passing test. On an
//! empty argument, a method that ignores it gives the right result.

use super::Oracle;
use crate::input::model::{CallTable, Input, Kind, Value, walk};
use crate::java::Primitive;
use anyhow::Result;

/// How many empty values of an input are filled, and with how many elements.
const MOST_FILLED: usize = 6;
const FILLED_LENGTH: usize = 3;

/// Fills each empty value for which the oracle accepts that.
pub fn fill(table: &CallTable, mut input: Input, oracle: &mut impl Oracle) -> Result<Input> {
    let mut passed_over = 0;
    for _ in 0..MOST_FILLED {
        let lengths = (1..=FILLED_LENGTH.min(table.max_len)).rev();
        let candidates = lengths.filter_map(|length| filled(table, &input, passed_over, length));
        let candidates: Vec<_> = candidates.collect();
        if candidates.is_empty() || !oracle.has_patience() {
            break;
        }
        match oracle.first_accepted(&candidates)? {
            Some(found) => input = found,
            None => passed_over += 1,
        }
    }
    Ok(input)
}

/// The input with simplest elements in one of its empty values. None if it has fewer of those.
fn filled(table: &CallTable, input: &Input, index: usize, length: usize) -> Option<Input> {
    let (mut input, mut seen) = (input.clone(), 0);
    for call in &mut input.calls {
        walk::values_of(table, call, &mut |schema, value, _| {
            let full = match &schema.kind {
                _ if value.length() != Some(0) => return,
                Kind::String | Kind::Packed(Primitive::Char) => {
                    Value::Scalars(vec![b'a'.into(); length])
                }
                Kind::Array(element) if element.primitive().is_some() => {
                    Value::Items(vec![Value::simplest(element); length])
                }
                Kind::Packed(_) => Value::Scalars(vec![0; length]),
                _ => return,
            };
            if seen == index {
                *value = full;
            }
            seen += 1;
        });
    }
    (seen > index).then_some(input)
}
