//! The preconditions that a method's Javadoc states by naming what its parameters are: an offset
//! into an array, a size, the name of a charset.
//!
//! A method may well accept values outside these, so they keep no input out. They only tell whose
//! fault it is when such a value ends in the exception that goes with it.

use crate::input::Value;
use crate::java::{Generic, MethodId, Primitive, Program, Variable};
use crate::note::triage::Excuse;
use heck::ToSnakeCase;

const OUT_OF_BOUNDS: &str = "java.lang.IndexOutOfBoundsException";
const NEGATIVE_SIZE: &str = "java.lang.NegativeArraySizeException";
const ILLEGAL_ARGUMENT: &str = "java.lang.IllegalArgumentException";
const ARITHMETIC: &str = "java.lang.ArithmeticException";
const NO_NUMBER: &str = "java.lang.NumberFormatException";
const OUT_OF_MEMORY: &str = "java.lang.OutOfMemoryError";

/// Whoever asks for this many of anything has asked for the memory too.
const HUGE: i64 = 1 << 24;

/// An exception of the JDK, the kind of text that it complains of, and the words for such a text.
const SYNTAXES: [(&str, &str, &[&str]); 4] = [
    ("java.nio.charset.IllegalCharsetNameException", "name of a charset", &["charset", "encoding"]),
    ("java.nio.charset.UnsupportedCharsetException", "name of a charset", &["charset", "encoding"]),
    ("java.util.IllegalFormatException", "format", &["format", "message"]),
    (
        "java.util.regex.PatternSyntaxException",
        "regular expression",
        &["regex", "regular expression"],
    ),
];

/// With one of these, a description promises to cope with any value.
const LENIENT: [&str; 6] = ["clamped", "demoted", "ignored", "promoted", "treated as", "truncated"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Start,
    Length,
    End,
    Size,
}

/// The words in a parameter's name. An earlier row wins, so `endIndex` is an end.
const MEANINGS: [(Meaning, &[&str]); 4] = [
    (Meaning::End, &["end", "to"]),
    (
        Meaning::Start,
        &["begin", "from", "idx", "index", "off", "offset", "pos", "position", "start"],
    ),
    (Meaning::Length, &["count", "len", "length", "n", "num"]),
    (Meaning::Size, &["capacity", "size", "width"]),
];

/// What was thrown, with all its superclasses, and its message.
pub struct Complaint<'a> {
    pub classes: &'a [&'a str],
    pub message: &'a str,
}

struct Argument<'a> {
    parameter: &'a Variable,
    value: &'a Value,
    /// The text of its `@param` tag, in lower case. None if nothing documents it.
    description: Option<String>,
}

/// Why an exception is the caller's fault, if it is.
pub fn excuse(
    program: &Program,
    id: MethodId,
    values: &[Value],
    complaint: &Complaint<'_>,
) -> Option<Excuse> {
    let parameters = program.method(id).parameters.iter().zip(values).enumerate();
    let arguments: Vec<_> = parameters
        .map(|(index, (parameter, value))| Argument {
            parameter,
            value,
            description: description(program, id, index),
        })
        .collect();
    let javadoc = || program.lineage(id).filter_map(|owner| program.method(owner).javadoc.as_ref());
    let is = |class: &str| complaint.classes.contains(&class);
    let mut documented = arguments.iter().filter(|it| it.description.is_some());
    if let Some((_, what, words)) = SYNTAXES.iter().find(|(class, ..)| is(class)) {
        let blamed =
            documented.find(|it| it.is_text() && words.iter().any(|word| it.mentions(word)))?;
        return Some(Excuse::Malformed { parameter: blamed.name(), what });
    } else if is(NO_NUMBER) {
        let blamed = documented.find(|it| it.is_not_finite())?;
        return Some(Excuse::NotFinite { parameter: blamed.name() });
    } else if is(OUT_OF_MEMORY) {
        let is_huge = |it: &&Argument<'_>| it.number().is_some_and(|number| number >= HUGE);
        let blamed = arguments.iter().find(is_huge).filter(|_| javadoc().next().is_some())?;
        return Some(Excuse::HugeSize { parameter: blamed.name() });
    } else if is(ARITHMETIC) && complaint.message.ends_with(" overflow") {
        let mut tags = javadoc().flat_map(|text| text.split("@throws").skip(1));
        return tags
            .any(|tag| tag.contains("range") || tag.contains("overflow"))
            .then_some(Excuse::Overflow);
    } else if is(ARITHMETIC) {
        let is_divisor = |it: &Argument<'_>| it.mentions("divisor") || it.mentions("denominator");
        let blamed = documented.find(|it| it.number() == Some(0) && is_divisor(it))?;
        return Some(Excuse::ZeroDivisor { parameter: blamed.name() });
    }
    // An index must be one into an argument, or into the object.
    let is_indexable =
        !program.method(id).is_static() || arguments.iter().any(|it| it.length().is_some());
    // A subclass, as for a wrong number, is about something else.
    let is_about_size = is(NEGATIVE_SIZE) || complaint.classes.first() == Some(&ILLEGAL_ARGUMENT);
    let is_outside = |&at: &usize| match (arguments[at].meaning(), arguments[at].number()) {
        _ if is(OUT_OF_BOUNDS) && !is_indexable => false,
        (Some(Meaning::Size), Some(0)) => is_about_size,
        (Some(_), Some(..0)) => is_about_size || is(OUT_OF_BOUNDS),
        (Some(meaning), Some(number)) if is_about_size || is(OUT_OF_BOUNDS) => {
            lies_beyond(&arguments, at, meaning, number).unwrap_or(
                meaning == Meaning::Start
                    && is(OUT_OF_BOUNDS)
                    && first_number(complaint.message) == Some(number),
            )
        }
        _ => false,
    };
    let blamed = (0..arguments.len()).find(is_outside)?;
    Some(Excuse::OutOfRange { parameter: arguments[blamed].name() })
}

/// Whether a number leads out of the array or text before it, or else after it. None if there is none of known length.
fn lies_beyond(
    arguments: &[Argument<'_>],
    at: usize,
    meaning: Meaning,
    number: i64,
) -> Option<bool> {
    let sequence = |before: usize| {
        arguments[..before].iter().rev().chain(&arguments[before..]).find_map(Argument::length)
    };
    let with =
        |meaning| (0..arguments.len()).filter(move |&it| arguments[it].meaning() == Some(meaning));
    let mut starts =
        with(Meaning::Start).filter_map(|it| Some((arguments[it].number()?, sequence(it)?)));
    let length = sequence(at)?;
    Some(match meaning {
        Meaning::Start if with(Meaning::Length).chain(with(Meaning::End)).next().is_none() => {
            number >= length
        }
        Meaning::Start => number > length,
        Meaning::End => number > length || starts.any(|(start, _)| start > number),
        Meaning::Length => {
            number > length || starts.any(|(start, length)| start.saturating_add(number) > length)
        }
        Meaning::Size => false,
    })
}

fn first_number(message: &str) -> Option<i64> {
    message.split(|c: char| !c.is_ascii_digit() && c != '-').find_map(|word| word.parse().ok())
}

/// An override inherits the Javadoc. That of a library is not at hand, and is taken to be there.
fn description(program: &Program, id: MethodId, index: usize) -> Option<String> {
    let written = |owner: MethodId| {
        let method = program.method(owner);
        let name = &method.parameters.get(index)?.name;
        let tags = method.javadoc.as_ref()?.split("@param").skip(1).map(str::trim_start);
        let tags: Vec<_> = tags.filter(|tag| !tag.starts_with('<')).collect();
        // A class file has no names for the parameters of an abstract method.
        let in_place = tags.get(index).filter(|_| tags.len() == method.parameters.len());
        let text =
            tags.iter().find(|it| it.split_whitespace().next() == Some(name)).or(in_place)?;
        let is_next_tag = |word: &&str| word.starts_with('@');
        let words: Vec<_> = text.split_whitespace().take_while(|word| !is_next_tag(word)).collect();
        Some(words.join(" ").to_lowercase())
    };
    let is_of_library = program.overridden(id).any(|it| it.is_none());
    let text = program.lineage(id).find_map(written).or(is_of_library.then(String::new))?;
    (!LENIENT.iter().any(|word| text.contains(word))).then_some(text)
}

impl Argument<'_> {
    fn name(&self) -> String {
        self.parameter.name.clone()
    }

    fn is_text(&self) -> bool {
        self.parameter.ty.generic.is_named("java.lang.String")
    }

    fn mentions(&self, word: &str) -> bool {
        self.description.as_ref().is_some_and(|text| text.contains(word))
    }

    fn number(&self) -> Option<i64> {
        let ty = &self.parameter.ty.generic;
        self.value
            .scalar()
            .filter(|_| matches!(ty, Generic::Primitive(Primitive::Int | Primitive::Long)))
    }

    fn is_not_finite(&self) -> bool {
        let is_floating = self.parameter.ty.unboxed().is_some_and(Primitive::is_floating);
        is_floating
            && self.value.scalar().is_some_and(|bits| !f64::from_bits(bits as u64).is_finite())
    }

    /// A list or a `StringBuilder` is made from its content.
    fn length(&self) -> Option<i64> {
        let content = match self.value {
            Value::Made(_, parts) if parts.len() == 1 => &parts[0],
            value => value,
        };
        content.length().map(|length| length as i64)
    }

    fn meaning(&self) -> Option<Meaning> {
        let description = self.number().and(self.description.as_ref())?;
        let name = self.parameter.name.to_snake_case();
        let row =
            MEANINGS.iter().find(|(_, words)| name.split('_').any(|word| words.contains(&word)));
        let is_index = description.split(' ').any(|word| word == "index");
        row.map(|&(meaning, _)| meaning).or(is_index.then_some(Meaning::Start))
    }
}
