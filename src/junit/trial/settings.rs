//! *Settings* are the environment variables and system properties that tests read. Their values
//! differ between machines and may be secret, so no test may assert or hold one.

use crate::java::string_literal;
use crate::junit::file::layout::parts;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// Values that every setting is tried with, whether or not the code names them.
const USUAL_VALUES: [&str; 6] = ["true", "false", "7", "1234", "other", ""];

/// Settings are varied one by one, since a value that one cannot take would hide what another does.
/// Beyond this many they are varied in groups, since each variation loads the program anew.
const MOST_GROUPS: usize = 12;

/// Code builds paths and lines from these properties, which are the same wherever jmlfuzz runs.
const CONSTANT_PROPERTIES: [&str; 3] = ["file.separator", "path.separator", "line.separator"];

/// These properties describe the JDK and the system, so a piece of one gives nothing away.
const PUBLIC_PREFIXES: [&str; 5] = ["java.", "jdk.", "sun.", "os.", "jmlfuzz."];

/// Shorter values, and shorter pieces of long ones, turn up in tests by chance.
const SHORTEST_VALUE: usize = 3;
const SHORTEST_PIECE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Variable,
    Property,
}

pub type Key = (Kind, String);

/// Other values for some settings.
pub type Variation = BTreeMap<Key, String>;

#[derive(Deserialize)]
pub struct Setting {
    kind: Kind,
    name: String,
    /// None if it is not set.
    value: Option<String>,
    /// The string constants in the code that reads the setting.
    constants: Vec<String>,
}

#[derive(Default)]
pub struct Settings {
    all: BTreeMap<Key, Setting>,
    /// The settings that each probe read, by the probe's class.
    readers: BTreeMap<String, BTreeSet<Key>>,
}

impl Setting {
    /// The values to try. One that is set is first changed in each character, and then in its
    /// length.
    fn other_values(&self) -> Vec<String> {
        let changed = self
            .value
            .iter()
            .flat_map(|value| [value.chars().map(shifted).collect(), format!("{value}{value}1")]);
        let constants = self.constants.iter().filter(|&constant| *constant != self.name).cloned();
        let mut seen = BTreeSet::from_iter(self.value.clone());
        let all = changed.chain(USUAL_VALUES.map(String::from)).chain(constants);
        all.filter(|value| seen.insert(value.clone())).collect()
    }

    /// The texts that would give the value away, in lower case.
    fn telltales(&self) -> Vec<String> {
        let value: Vec<_> = self.value.iter().flat_map(|value| value.chars()).collect();
        let is_public = self.kind == Kind::Property
            && PUBLIC_PREFIXES.iter().any(|prefix| self.name.starts_with(prefix));
        let length = if is_public { value.len() } else { value.len().min(SHORTEST_PIECE) };
        if length < SHORTEST_VALUE || matches!(self.value.as_deref(), Some("true" | "false")) {
            return Vec::new();
        }
        value.windows(length).map(|piece| String::from_iter(piece).to_lowercase()).collect()
    }
}

/// The next letter or digit, so that a number, a version or a path stays well-formed.
fn shifted(c: char) -> char {
    match c {
        '9' => '1',
        'z' => 'a',
        'Z' => 'A',
        _ if c.is_ascii_alphanumeric() => char::from(c as u8 + 1),
        _ => c,
    }
}

impl Settings {
    pub fn record(&mut self, probe: &str, read: Vec<Setting>) {
        for setting in read {
            if setting.kind == Kind::Property && CONSTANT_PROPERTIES.contains(&&*setting.name) {
                continue;
            }
            let key = (setting.kind, setting.name.clone());
            self.readers.entry(probe.to_owned()).or_default().insert(key.clone());
            if let Some(known) = self.all.get_mut(&key) {
                let new = setting.constants.into_iter().filter(|it| !known.constants.contains(it));
                known.constants.extend(new.collect::<Vec<_>>());
            } else {
                self.all.insert(key, setting);
            }
        }
    }

    fn read_by(&self, probe: &str) -> impl Iterator<Item = &Key> {
        self.readers.get(probe).into_iter().flatten()
    }

    /// Whether a probe has read a setting that is set on this machine.
    pub fn is_any_value_read_by(&self, probe: &str) -> bool {
        self.read_by(probe).any(|key| self.all[key].value.is_some())
    }

    pub fn is_affected(&self, probe: &str, variation: &Variation) -> bool {
        self.read_by(probe).any(|key| variation.contains_key(key))
    }

    /// The variations under which some probes are tried.
    pub fn variations<'p>(&self, probes: impl Iterator<Item = &'p str>) -> Vec<Variation> {
        const MOST_VALUES: usize = 32;
        let keys: BTreeSet<_> = probes.flat_map(|probe| self.read_by(probe)).collect();
        let values: Vec<_> = keys.iter().map(|&key| (key, self.all[key].other_values())).collect();
        let groups = values.chunks(values.len().div_ceil(MOST_GROUPS).max(1));
        let rounds = groups.flat_map(|group| (0..MOST_VALUES).map(move |round| nth(group, round)));
        rounds.filter(|variation| !variation.is_empty()).collect()
    }

    /// One variation that changes each value that a probe has read.
    pub fn all_changed(&self, probe: &str) -> Variation {
        let set = self.read_by(probe).filter(|&key| self.all[key].value.is_some());
        nth(&set.map(|key| (key, self.all[key].other_values())).collect::<Vec<_>>(), 0)
    }

    pub fn telltales(&self) -> BTreeSet<String> {
        self.all.values().flat_map(Setting::telltales).collect()
    }
}

fn nth(values: &[(&Key, Vec<String>)], index: usize) -> Variation {
    let pair = |(key, all): &(&Key, Vec<String>)| Some(((*key).clone(), all.get(index)?.clone()));
    values.iter().filter_map(pair).collect()
}

/// Whether lines of Java hold any of the telltales: in a string, as characters, as bytes, or as a
/// number. An argument may hold one, since the search learns the operands of comparisons.
pub fn is_any_spelt(telltales: &BTreeSet<String>, lines: &[String]) -> bool {
    let literals = lines.iter().flat_map(|line| parts(line)).filter(|(is_code, _)| !is_code);
    let quoted = literals.filter_map(|(_, text)| text.strip_prefix(['"', '\'']));
    let quoted = quoted.filter_map(|text| text.strip_suffix(['"', '\''])).collect::<String>();
    let words =
        lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '-'));
    let numbers: Vec<i64> =
        words.filter_map(|word| word.trim_end_matches('L').parse().ok()).collect();
    let bytes: Vec<_> = numbers.iter().map(|&number| number as u8).collect();
    let (quoted, decoded) = (quoted.to_lowercase(), String::from_utf8_lossy(&bytes).to_lowercase());
    let digits: Vec<_> = numbers.iter().map(i64::to_string).collect();
    telltales.iter().any(|text| {
        let literal = string_literal(text.encode_utf16());
        let is_number = |number: &String| {
            number == text || (text.len() == SHORTEST_PIECE && number.contains(text))
        };
        quoted.contains(&literal[1..literal.len() - 1])
            || decoded.contains(text)
            || digits.iter().any(is_number)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gives_away(value: &str, java: &str) -> bool {
        let (name, value) = ("KEY".to_owned(), Some(value.to_owned()));
        let setting = Setting { kind: Kind::Variable, name, value, constants: Vec::new() };
        is_any_spelt(&setting.telltales().into_iter().collect(), &[java.to_owned()])
    }

    #[test]
    fn a_value_is_recognised_in_each_form_that_an_argument_can_take() {
        assert!(gives_away("Sesame-Street", r#"open("xxSESAME");"#));
        assert!(gives_away("grün", r#"open("gr\u00fcn");"#));
        assert!(gives_away("abc", "open(new char[] {'a', 'b', 'c'});"));
        assert!(gives_away("abc", "open(new byte[] {0, 97, 98, 99});"));
        assert!(gives_away("4711", "open(4711L);"));
        assert!(gives_away("123456789", "open(123456789);"));
    }

    #[test]
    fn names_in_the_code_and_other_numbers_give_nothing_away() {
        assert!(!gives_away("root", r#"tree.root("leaf");"#));
        assert!(!gives_away("100", "assertEquals(21005, f());"));
        assert!(!gives_away("true", r#"parse("true");"#));
    }
}
