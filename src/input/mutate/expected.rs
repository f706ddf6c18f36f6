//! Meets a run's expectations: where the program matched a text against an expression or looked it
//! up among some keys, puts in a text that it would accept.

use super::hints::{Expectation, Hints};
use crate::input::generate::Generator;
use crate::input::model::{CallTable, Input, Kind, Schema, Value, walk};
use crate::java::Primitive;
use crate::random::Draw;
use std::ops::Range;

/// Of the changes to a text that already matches, one in this many writes all of it anew.
const ANEW_ODDS: usize = 4;

/// One new text in this many is put beside the old one, for a program that calls `find`.
const BESIDE_ODDS: usize = 12;

/// How well a string of the input fits as the origin of a text that the program has seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Unrelated,
    /// The program may have added to the string, as in `map.get("unit." + name)`.
    Extended,
    Part,
    Whole,
}

/// Tells whether the input had a string to change.
pub fn meet_expectation(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) -> bool {
    let Some((found, wanted)) = choose_texts(generator, hints) else { return false };
    let (table, (best, count)) = (generator.table, best_fit(generator.table, input, found));
    let (chosen, mut seen) = (generator.rng.below(count), 0);
    walk::values(table, input, |schema, value, _| {
        let Some(text) = text_in(schema, value).filter(|text| fit(text, found) == best) else {
            return;
        };
        if seen == chosen {
            let (place, new) = replacement(generator, text, found, &wanted, best);
            text.splice(place, new.iter().flat_map(|&unit| spelt(schema, unit)));
            text.truncate(table.max_len);
        }
        seen += 1;
    });
    count > 0
}

/// A text that the run has seen, and one that it would accept there.
pub fn choose_texts<'h>(
    generator: &mut Generator<'_>,
    hints: &'h Hints,
) -> Option<(&'h [i64], Vec<i64>)> {
    let Expectation { language, found, spans } =
        generator.rng.pick(&hints.compared.expectations)?;
    let wanted = if generator.rng.one_in(ANEW_ODDS) {
        language.text(generator)
    } else {
        language.varied(found, spans, generator)
    };
    Some((found, wanted))
}

/// The best fit among the input's strings, and how many have it.
pub fn best_fit(table: &CallTable, input: &mut Input, found: &[i64]) -> (Fit, usize) {
    let (mut best, mut count) = (Fit::Unrelated, 0);
    walk::values(table, input, |schema, value, _| {
        if let Some(own) = text_in(schema, value).map(|text| fit(text, found)) {
            count = if own > best { 1 } else { count + usize::from(own == best) };
            best = best.max(own);
        }
    });
    (best, count)
}

/// A string, or an array that a program may make a string of.
pub fn text_in<'v>(schema: &Schema, value: &'v mut Value) -> Option<&'v mut Vec<i64>> {
    match (&schema.kind, value) {
        (Kind::String | Kind::Packed(Primitive::Char | Primitive::Byte), Value::Scalars(text)) => {
            Some(text)
        }
        _ => None,
    }
}

/// A code unit as the elements of a string or an array. Bytes are UTF-8.
pub fn spelt(schema: &Schema, unit: i64) -> impl Iterator<Item = i64> + use<> {
    let (mut bytes, is_bytes) = ([0; 4], schema.primitive() == Some(Primitive::Byte));
    let length = char::from_u32(unit as u32).unwrap_or('?').encode_utf8(&mut bytes).len();
    let elements = if is_bytes { bytes.map(|byte| (byte as i8).into()) } else { [unit; 4] };
    elements.into_iter().take(if is_bytes { length } else { 1 })
}

fn fit(text: &[i64], found: &[i64]) -> Fit {
    match (places(text, found).next(), text.len() == found.len()) {
        (Some(_), true) => Fit::Whole,
        (Some(_), false) => Fit::Part,
        (None, _) if places(found, text).next().is_some() => Fit::Extended,
        (None, _) => Fit::Unrelated,
    }
}

/// Where a part lies in a text, in any case of its letters, which the program may have changed.
fn places<'t>(text: &'t [i64], part: &'t [i64]) -> impl Iterator<Item = Range<usize>> + Clone + 't {
    let lower =
        |&unit: &i64| u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_lowercase().into());
    let starts = 0..(text.len() + 1).saturating_sub(part.len());
    starts
        .map(|at| at..at + part.len())
        .filter(move |place| text[place.clone()].iter().map(lower).eq(part.iter().map(lower)))
}

/// Which part of the input's string to replace, and with what.
fn replacement<'w>(
    generator: &mut Generator<'_>,
    text: &[i64],
    found: &[i64],
    wanted: &'w [i64],
    fit: Fit,
) -> (Range<usize>, &'w [i64]) {
    let whole = 0..text.len();
    match fit {
        Fit::Whole | Fit::Part => {
            // A parser mostly cuts a text off at one end, and an empty part is found anywhere.
            let mut all = places(text, found);
            let count = all.clone().count();
            let any = generator.rng.below(count);
            let place = all.nth(generator.rng.one_of(&[0, count - 1, any])).unwrap_or(whole);
            let is_beside = generator.rng.one_in(BESIDE_ODDS);
            (if is_beside { place.end..place.end } else { place }, wanted)
        }
        Fit::Extended => {
            let around = places(found, text).map(|own| (&found[..own.start], &found[own.end..]));
            let mut inner = around.filter_map(|(before, after)| {
                wanted.strip_prefix(before).and_then(|rest| rest.strip_suffix(after))
            });
            (whole, inner.next().unwrap_or(wanted))
        }
        Fit::Unrelated => (whole, wanted),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::samples::{MAX_LEN, table};
    use crate::input::testing::java;
    use crate::input::{Call, Comparisons, Dictionary, Form, Language, Source, units};

    /// The call that most often results when the run has looked `found` up beside one key.
    fn usual_change(arguments: [&str; 2], found: &str, key: &str) -> String {
        let table = table(&[(Form::Static, "String String")], false);
        let operands = arguments.map(|text| Value::Scalars(units(text))).into();
        let old = Input { calls: vec![Call::new(0, operands)] };
        let language = Language::of(Source::Words(vec![key.into()])).unwrap();
        let expectations = vec![Expectation::new(language, units(found))];
        let hints = Hints::new(&table, &old, Comparisons { expectations, ..Default::default() });
        let (dictionary, mut rng) = (Dictionary::default(), fastrand::Rng::with_seed(1));
        let generator = &mut Generator::new(&table, &dictionary, &mut rng, MAX_LEN);
        let mut changed = [(); 21].map(|()| {
            let mut new = old.clone();
            assert!(meet_expectation(generator, &mut new, &hints));
            java(&table, &new)
        });
        changed.sort();
        changed[changed.len() / 2].clone()
    }

    #[test]
    fn a_key_replaces_the_text_that_was_looked_up_wherever_that_came_from() {
        assert_eq!(usual_change(["xy", "axyb"], "xy", "key"), r#"A.f("key", "axyb");"#);
        assert_eq!(usual_change(["q", " Xy 12"], "xy", "key"), r#"A.f("q", " key 12");"#);
        assert_eq!(usual_change(["q", "xy"], "unit.xy!", "unit.kg!"), r#"A.f("q", "kg");"#);
        assert_eq!(usual_change(["q", ""], "unit.", "unit.kg"), r#"A.f("q", "kg");"#);
    }
}
