//! Numbers, characters and strings.

use crate::contract::model::Literal;
use crate::contract::source::jml::syntax::ExprKind;
use crate::java::Primitive;

/// A decimal number too large for an `int` is taken as a `long`: specifications are unbounded.
pub fn number(text: &str, negated: bool) -> Option<ExprKind> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let is_hex = digits.starts_with("0x");
    if digits.contains(if is_hex { &['p'][..] } else { &['.', 'e', 'f', 'd'] }) {
        let well_formed = is_hex || digits.trim_end_matches(['f', 'd']).parse::<f64>().is_ok();
        let sign = if negated { "-" } else { "" };
        return well_formed
            .then(|| ExprKind::Literal(Literal::Floating(format!("{sign}{digits}"))));
    }
    let unsuffixed = digits.strip_suffix('l');
    let (radix, digits) = match unsuffixed.unwrap_or(&digits) {
        hex if is_hex => (16, &hex[2..]),
        binary if binary.starts_with("0b") => (2, &binary[2..]),
        octal if octal.starts_with('0') => (8, octal),
        decimal => (10, decimal),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    let value = match (radix, u32::try_from(magnitude)) {
        (10, _) => i128::from(magnitude),
        (_, Ok(bits)) if unsuffixed.is_none() => i128::from(bits as i32),
        _ => i128::from(magnitude as i64),
    };
    let value = i64::try_from(if negated { -value } else { value }).ok()?;
    let is_int = unsuffixed.is_none() && i32::try_from(value).is_ok();
    Some(ExprKind::Integer(value, if is_int { Primitive::Int } else { Primitive::Long }))
}

pub fn character(text: &str) -> Option<ExprKind> {
    match code_units(text.strip_prefix('\'')?.strip_suffix('\'')?)?[..] {
        [unit] => Some(ExprKind::Integer(unit.into(), Primitive::Char)),
        _ => None,
    }
}

pub fn string(text: &str) -> Option<ExprKind> {
    let units = code_units(text.strip_prefix('"')?.strip_suffix('"')?)?;
    Some(ExprKind::Literal(Literal::String(units)))
}

/// What the text between a literal's quotes stands for.
fn code_units(content: &str) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    let mut rest = content;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let first = *escaped.as_bytes().first()?;
        let (unit, length) = match first {
            b'u' => {
                let start = escaped.len() - escaped.trim_start_matches('u').len();
                (u16::from_str_radix(escaped.get(start..start + 4)?, 16).ok()?, start + 4)
            }
            b'0'..=b'7' => {
                let longest = if first <= b'3' { 3 } else { 2 };
                let octal = escaped.bytes().take(longest).take_while(|b| matches!(b, b'0'..=b'7'));
                let length = octal.count();
                (u16::from_str_radix(&escaped[..length], 8).ok()?, length)
            }
            _ => {
                let index = b"btnfrs\"'\\".iter().position(|&name| name == first)?;
                (b"\x08\t\n\x0c\r \"'\\"[index].into(), 1)
            }
        };
        units.push(unit);
        rest = &escaped[length..];
    }
    units.extend(rest.encode_utf16());
    Some(units)
}
