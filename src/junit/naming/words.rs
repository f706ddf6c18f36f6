//! Words for values, fit for the name of a method.

use crate::input::{capitalised, literal};
use crate::java::Primitive;
use crate::junit::trial::seen::Seen;

const LONGEST_VALUE: usize = 12;

/// A word for a literal that is short and plain enough.
pub fn of_literal(literal: &str) -> Option<String> {
    let word = if let Some(quoted) = literal.strip_prefix(['"', '\'']) {
        let text = &quoted[..quoted.len().saturating_sub(1)];
        text.chars().all(|c| c.is_ascii_alphanumeric()).then(|| capitalised(text))?
    } else if literal.starts_with(|c: char| c == '-' || c.is_numeric()) {
        let number = literal.trim_end_matches(['L', 'f']).trim_end_matches(".0");
        let digits = number.chars().filter(char::is_ascii_digit).count();
        (digits <= LONGEST_VALUE / 2 && !number.contains(['e', 'E', '+'])).then_some(())?;
        return Some(number.replace('-', "Minus").replace('.', "Point"));
    } else {
        let constant = literal.rsplit('.').next().filter(|_| !literal.ends_with(')'))?;
        return Some(camel_case(constant).replace("Value", ""));
    };
    (!word.is_empty() && word.len() <= LONGEST_VALUE).then_some(word)
}

/// A word for a value, if there is a short one.
pub fn of_value(seen: &Seen) -> Option<String> {
    match seen {
        Seen::Null => Some("Null".to_owned()),
        Seen::Scalar { primitive: Primitive::Boolean, bits } => {
            Some(capitalised(&literal(*bits, Primitive::Boolean)))
        }
        Seen::Scalar { primitive, bits } => of_literal(&literal(*bits, *primitive)),
        Seen::Text { units } if units.is_empty() => Some("Empty".to_owned()),
        Seen::Optional { items } => items.first().map_or(Some("Empty".to_owned()), of_value),
        Seen::Text { .. } | Seen::Constant { .. } => of_literal(&seen.to_java(&[])?),
        Seen::Printed { units, .. } => {
            let text = String::from_utf16_lossy(units);
            text.parse::<f64>().ok().and_then(|_| of_literal(&text))
        }
        _ => seen.size().map(|size| match size {
            0 => "Empty".to_owned(),
            1 => "1Element".to_owned(),
            _ => format!("{size}Elements"),
        }),
    }
}

/// `LoopInvariant` for `loop-invariant`, and `MaxValue` for `MAX_VALUE`.
pub fn camel_case(text: &str) -> String {
    let is_shouted = !text.contains(char::is_lowercase);
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .map(|word| capitalised(&if is_shouted { word.to_lowercase() } else { word.into() }))
        .collect()
}

pub fn uncapitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
