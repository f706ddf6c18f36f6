//! What can be said of the last call of a test: of its arguments, and of its receiver's past.

use super::words::{self, camel_case};
use crate::input::{Invocation, Operand, Script, capitalised, is_made_up};
use crate::java::{Program, Variable, simple_name};
use crate::junit::lineage::{calls_on, sources_of};

/// The punctuation that a name can mention.
const MARKS: [(char, &str); 24] = [
    ('.', "Dot"),
    (',', "Comma"),
    (':', "Colon"),
    (';', "Semicolon"),
    ('-', "Hyphen"),
    ('+', "Plus"),
    ('*', "Star"),
    ('/', "Slash"),
    ('=', "EqualsSign"),
    (' ', "Space"),
    ('_', "Underscore"),
    ('"', "Quote"),
    ('(', "Parenthesis"),
    ('[', "Bracket"),
    ('{', "Brace"),
    ('<', "LessSign"),
    ('>', "GreaterSign"),
    ('&', "Ampersand"),
    ('|', "Bar"),
    ('%', "Percent"),
    ('#', "Hash"),
    ('@', "AtSign"),
    ('~', "Tilde"),
    ('^', "Caret"),
];

/// Something that was seen of an operand before the last call.
pub struct Circumstance {
    /// The receiver, if there is one, is the first.
    pub operand: usize,
    pub known: Known,
}

pub enum Known {
    Size(usize),
    /// Whether a path leads to anything. For a file with content, its size is known instead.
    Presence(bool),
    /// The words for a getter and for its value.
    Reading(String, String),
}

/// How likely a fact is to be the point of a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    /// A value that was chosen only to differ from the others.
    Arbitrary = 1,
    Slight = 2,
    Fair = 3,
    Telling = 4,
    /// Null, empty, zero, and the like.
    Extreme = 6,
}

pub struct Fact {
    /// Such as `NegativeAmount`.
    pub word: String,
    pub weight: Weight,
    /// A name states only one fact on a topic.
    pub topic: String,
}

fn fact(topic: &str, weight: Weight, word: String) -> Fact {
    Fact { word, weight, topic: topic.to_owned() }
}

pub fn of(program: &Program, script: &Script, circumstances: &[Circumstance]) -> Vec<Fact> {
    let Some(last) = script.calls().next_back() else { return Vec::new() };
    let parameters = &program.method(last.method).parameters;
    let known = |operand: usize| {
        circumstances.iter().filter(move |it| it.operand == operand).map(|it| &it.known)
    };
    let mut facts = of_overload(parameters);
    let paired = parameters.iter().rev().zip(last.arguments.iter().enumerate().rev()).rev();
    let mut numbers = Vec::new();
    for (parameter, (index, operand)) in paired {
        let name = name_of(parameter);
        if let Some(literal) = &operand.literal {
            facts.extend(of_literal(&name, literal));
            let number = literal.trim_end_matches(['L', 'f']).parse::<f64>().ok();
            let number = operand.integer.map(|it| it as f64).or(number);
            numbers.extend(number.map(|number| (name, &parameter.erased, number)));
            continue;
        }
        let known = known(index + usize::from(last.receiver.is_some()));
        facts.extend(known.clone().find_map(|it| match it {
            Known::Presence(true) => Some(fact(&name, Weight::Telling, format!("Existing{name}"))),
            Known::Presence(false) => Some(fact(&name, Weight::Telling, format!("Missing{name}"))),
            _ => None,
        }));
        let sizes = known.filter_map(|it| if let Known::Size(n) = it { Some(*n) } else { None });
        facts.extend(sizes.chain(operand.length).next().map(|size| match size {
            0 => fact(&name, Weight::Extreme, format!("Empty{name}")),
            _ => fact(&name, Weight::Fair, format!("{name}Of{size}")),
        }));
        facts.extend(of_object(program, script, last, &name, operand));
    }
    for [(one, ty, first), (other, other_ty, second)] in numbers.windows(2).filter_map(pair) {
        let (weight, relation) = match first.partial_cmp(second).filter(|_| ty == other_ty) {
            Some(std::cmp::Ordering::Less) => (Weight::Fair, "Below"),
            Some(std::cmp::Ordering::Equal) => (Weight::Telling, "Equals"),
            Some(std::cmp::Ordering::Greater) => (Weight::Fair, "Above"),
            None => continue,
        };
        facts.push(fact(&format!("{one} {other}"), weight, format!("{one}{relation}{other}")));
    }
    if let Some(receiver) = &last.receiver {
        facts.extend(known(0).filter_map(of_receiver_state));
        let constant = constant_name(&receiver.java);
        facts.extend(constant.map(|word| fact("source 0", Weight::Telling, format!("On{word}"))));
        facts.extend(of_past(program, script, &receiver.java));
    } else if let Some(earlier) = script.calls().rev().skip(1).find(|it| it.variable.is_none()) {
        facts.push(fact("past", Weight::Fair, format!("After{}", verb(program, earlier))));
    }
    facts
}

fn pair<T>(window: &[T]) -> Option<&[T; 2]> {
    window.try_into().ok()
}

/// A class file may lack the names of parameters, and javac then makes up `arg0`.
fn name_of(parameter: &Variable) -> String {
    if is_made_up(&parameter.name) { type_word(parameter) } else { camel_case(&parameter.name) }
}

fn type_word(parameter: &Variable) -> String {
    capitalised(&simple_name(&parameter.erased).replace("[]", "Array"))
}

fn of_overload(parameters: &[Variable]) -> Vec<Fact> {
    let types: Vec<_> = parameters.iter().map(type_word).collect();
    let count = match types.len() {
        0 => "WithoutArguments".to_owned(),
        1 => format!("With{}Only", types[0]),
        count => format!("With{count}Arguments"),
    };
    let each = types.iter().map(|ty| fact(ty, Weight::Telling, format!("With{ty}")));
    each.chain([fact("count", Weight::Fair, count)]).collect()
}

pub fn of_literal(name: &str, literal: &str) -> Vec<Fact> {
    let only = |weight, word| vec![fact(name, weight, word)];
    let exact = words::of_literal(literal).map(|word| format!("{name}{word}"));
    match literal {
        "null" => only(Weight::Extreme, format!("Null{name}")),
        "\"\"" => only(Weight::Extreme, format!("Empty{name}")),
        "0" | "0L" | "0.0" | "0.0f" => only(Weight::Extreme, format!("Zero{name}")),
        "true" => only(Weight::Telling, name.to_owned()),
        "false" => only(Weight::Telling, format!("Not{name}")),
        _ if literal.starts_with(['"', '\'']) => of_text(name, literal, exact),
        _ if literal.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
            of_number(name, literal, exact)
        }
        _ => {
            let is_limit = ["_VALUE", "_INFINITY", ".NaN"].iter().any(|end| literal.ends_with(end));
            let weight = if is_limit { Weight::Extreme } else { Weight::Telling };
            exact.map(|word| fact(name, weight, word)).into_iter().collect()
        }
    }
}

/// A prime is taken to be arbitrary, since passing tests get those where any number will do.
fn of_number(name: &str, literal: &str, exact: Option<String>) -> Vec<Fact> {
    let digits = literal.trim_start_matches('-').trim_end_matches(['L', 'f']);
    let whole = digits.trim_end_matches(".0").parse::<u16>().map(u32::from);
    let is_prime = whole.is_ok_and(|n| n > 1 && (2..n.min(256)).all(|divisor| n % divisor != 0));
    let sign = match &exact {
        _ if literal.starts_with('-') => fact(name, Weight::Extreme, format!("Negative{name}")),
        None if !literal.contains("e-") && !literal.starts_with("0.") => {
            fact(name, Weight::Telling, format!("Large{name}"))
        }
        _ => fact(name, Weight::Slight, format!("Positive{name}")),
    };
    let weight = if is_prime { Weight::Arbitrary } else { Weight::Fair };
    exact.map(|word| fact(name, weight, word)).into_iter().chain([sign]).collect()
}

fn of_text(name: &str, literal: &str, exact: Option<String>) -> Vec<Fact> {
    let quoted = &literal[1..literal.len().max(2) - 1];
    let (mut plain, mut kinds, mut length) = (String::new(), Vec::new(), 0);
    let mut letters = quoted.chars();
    while let Some(letter) = letters.next() {
        length += 1;
        match if letter == '\\' { letters.next() } else { None } {
            None => plain.push(letter),
            Some('u') => {
                let digits: String = letters.by_ref().take(4).collect();
                kinds.push(match u16::from_str_radix(&digits, 16).unwrap_or_default() {
                    0..0x80 => "ControlCharacter",
                    0xd800..0xe000 => "Surrogate",
                    _ => "NonAscii",
                });
            }
            Some(escaped @ ('"' | '\'')) => plain.push(escaped),
            Some('\\') => kinds.push("Backslash"),
            Some(_) => kinds.push("ControlCharacter"),
        }
    }
    kinds.extend(MARKS.iter().filter(|(mark, _)| plain.contains(*mark)).map(|(_, word)| *word));
    kinds.extend(plain.contains(|c: char| c.is_ascii_digit()).then_some("Digit"));
    kinds.extend(plain.contains(char::is_uppercase).then_some("Capital"));
    let is_char = literal.starts_with('\'');
    let mut facts: Vec<_> = kinds
        .into_iter()
        .map(|kind| {
            let word = if is_char { format!("{kind}{name}") } else { format!("{name}With{kind}") };
            fact(&format!("{name} {kind}"), Weight::Fair, word)
        })
        .collect();
    // Shrinking leaves the first letters of the alphabet, and any other word is one that the code
    // asks for.
    let is_word = plain.len() > 1 && !plain.starts_with("ab") && !plain.starts_with("aa");
    let weight = if is_word { Weight::Telling } else { Weight::Arbitrary };
    facts.extend(exact.map(|word| fact(name, weight, word)));
    facts.extend((!is_char).then(|| fact(name, Weight::Slight, format!("{name}OfLength{length}"))));
    facts
}

fn of_object(
    program: &Program,
    script: &Script,
    last: &Invocation,
    name: &str,
    operand: &Operand,
) -> Option<Fact> {
    if last.receiver.as_ref().is_some_and(|receiver| receiver.java == operand.java) {
        return Some(fact(name, Weight::Extreme, "WithItself".to_owned()));
    }
    if let Some(word) = constant_name(&operand.java) {
        return Some(fact(&format!("{name} source"), Weight::Telling, format!("{name}{word}")));
    }
    let source = sources_of(script, &operand.java).next()?;
    Some(fact(
        &format!("{name} source"),
        Weight::Fair,
        format!("{name}From{}", verb(program, source)),
    ))
}

/// `AnyType` for `MediaType.ANY_TYPE`, with or without a cast. None for any other expression.
fn constant_name(java: &str) -> Option<String> {
    let (_, field) = java.rsplit_once('.')?;
    let is_constant = field.starts_with(char::is_uppercase)
        && field.chars().all(|c| c.is_uppercase() || c.is_ascii_digit() || c == '_');
    is_constant.then(|| camel_case(field))
}

fn of_receiver_state(known: &Known) -> Option<Fact> {
    let (topic, weight, word) = match known {
        Known::Presence(_) => return None,
        Known::Size(0) => ("Size", Weight::Telling, "WhenEmpty".to_owned()),
        Known::Size(1) => ("Size", Weight::Fair, "With1Element".to_owned()),
        Known::Size(size) => ("Size", Weight::Fair, format!("With{size}Elements")),
        Known::Reading(label, value) => match value.as_str() {
            "True" => (&**label, Weight::Slight, format!("When{label}")),
            "False" => (&**label, Weight::Arbitrary, format!("WhenNot{label}")),
            _ => (&**label, Weight::Slight, format!("When{label}Is{value}")),
        },
    };
    Some(fact(topic, weight, word))
}

/// How the receiver was made, and what has been called on it since.
fn of_past(program: &Program, script: &Script, receiver: &str) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (index, source) in sources_of(script, receiver).enumerate().take(2) {
        let is_plain_new = program.method(source.method).is_constructor();
        let word = format!("{}{}", if is_plain_new { "On" } else { "From" }, verb(program, source));
        let weight = if index == 0 { Weight::Telling } else { Weight::Slight };
        facts.push(fact(&format!("source {index}"), weight, word));
    }
    let calls: Vec<_> = calls_on(script, receiver).map(|call| verb(program, call)).collect();
    if script.has_loop {
        facts.push(fact("past", Weight::Fair, "AfterManyCalls".to_owned()));
    } else if let Some(latest) = calls.first() {
        facts.push(fact("past", Weight::Telling, format!("After{latest}")));
        let times = calls.iter().filter(|call| *call == latest).count();
        let repeated = format!("After{latest}{times}Times");
        facts.extend((times > 1).then(|| fact("past", Weight::Slight, repeated)));
    } else {
        facts.push(fact("past", Weight::Slight, "WhenNew".to_owned()));
    }
    facts
}

/// The name of a call's method, or of the class that it constructs.
fn verb(program: &Program, call: &Invocation) -> String {
    let method = program.method(call.method);
    let class = program.classes[call.method.class].simple_name();
    camel_case(if method.is_constructor() { class } else { &method.name })
}
