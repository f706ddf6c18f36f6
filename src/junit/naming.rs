//! Names a test after its method, its condition and its outcome, as in
//! `withdraw_amount5_setsBalanceTo0`.

use super::trial::seen::Seen;
use crate::input::{Invocation, Operand, Script, capitalised, literal};
use crate::java::{Method, Primitive, Program, Variable};

/// The most arguments that a name mentions.
const MOST_ARGUMENTS: usize = 3;
const LONGEST_VALUE: usize = 12;

pub fn test_name(program: &Program, script: &Script, outcome: &str) -> String {
    let mut calls = script.calls().rev();
    let Some(last) = calls.next() else { return outcome.to_owned() };
    let method = program.method(last.method);
    let described = method.parameters.iter().rev().zip(last.arguments.iter().rev()).rev();
    let words: Vec<_> = described.filter_map(argument).take(MOST_ARGUMENTS).collect();
    let condition = if words.is_empty() {
        history(program, script, calls.next())
    } else {
        Some(uncapitalised(&words.join("And")))
    };
    let parts = [subject(method), condition.as_deref().unwrap_or_default(), outcome];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

/// The first part of the names of a method's tests.
pub fn subject(method: &Method) -> &str {
    if method.is_constructor() { "constructor" } else { &method.name }
}

/// The condition for a call without telling arguments: what came before it.
fn history(program: &Program, script: &Script, earlier: Option<&Invocation>) -> Option<String> {
    let method = program.method(earlier?.method);
    Some(if !method.is_constructor() {
        format!("after{}", capitalised(&method.name))
    } else if script.has_loop {
        "afterManyCalls".to_owned()
    } else {
        "whenNew".to_owned()
    })
}

fn argument((parameter, operand): (&Variable, &Operand)) -> Option<String> {
    let name = camel_case(&parameter.name);
    Some(match (operand.literal.as_deref(), operand.length) {
        (Some("null"), _) => format!("Null{name}"),
        (Some("\"\""), _) | (_, Some(0)) => format!("Empty{name}"),
        (Some("true"), _) => name,
        (Some("false"), _) => format!("Not{name}"),
        (Some(literal), _) => match of_literal(literal) {
            Some(word) => format!("{name}{word}"),
            None if literal.starts_with('-') => format!("Negative{name}"),
            None if literal.starts_with(char::is_numeric) => format!("Large{name}"),
            None => format!("Some{name}"),
        },
        (None, Some(length)) => format!("{name}Of{length}"),
        (None, None) => return None,
    })
}

/// A word for a literal that is short and plain enough.
fn of_literal(literal: &str) -> Option<String> {
    let word = if let Some(quoted) = literal.strip_prefix(['"', '\'']) {
        let text = &quoted[..quoted.len().saturating_sub(1)];
        text.chars().all(|c| c.is_ascii_alphanumeric()).then(|| capitalised(text))?
    } else if literal.starts_with(|c: char| c == '-' || c.is_numeric()) {
        let number = literal.trim_end_matches(['L', 'f']).trim_end_matches(".0");
        let digits = number.chars().filter(char::is_ascii_digit).count();
        (digits <= LONGEST_VALUE / 2 && !number.contains('e')).then_some(())?;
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

fn uncapitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
