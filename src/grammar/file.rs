//! Reads and writes the JSON formats of the Fuzzing Book.

use super::rules::{Alternative, Barren, Definition, Grammar, Item, Rule};
use super::scopes;
use crate::error::setup_error;
use crate::user_file;
use anyhow::Result;
use encoding_rs::UTF_8;
use serde_json::{Map, Value, json};
use std::collections::HashMap;
use std::path::Path;

pub const START: &str = "<start>";

/// In memory, a grammar takes some ten times the size of its file.
const LARGEST_FILE: usize = 16 << 20;

const PROB_HELP: &str = r#"write an alternative such as ["(<start>)", {"prob": 0.25}]"#;

const FORMAT_HELP: &str = r#"write rules such as {"<start>": [["(", "<start>", ")"], []]} or {"<start>": ["(<start>)", ""]}"#;

/// What is wrong, and what to do about it.
pub type Fault = (String, &'static str);

impl Grammar {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let bytes =
            user_file::read(path, "a grammar", LARGEST_FILE, "name a grammar in a JSON file")?;
        let (text, _, is_damaged) = UTF_8.decode(&bytes);
        if is_damaged {
            return Err(setup_error(format!("{name} is not in UTF-8"), "save it as UTF-8"));
        }
        tracing::debug!(path = %name, bytes = bytes.len(), "reading a grammar");
        Self::from_json(&text)
            .map_err(|(cause, help)| setup_error(format!("{name}: {cause}"), help))
    }

    pub(super) fn from_json(text: &str) -> Result<Self, Fault> {
        let whole: Value = serde_json::from_str(text)
            .map_err(|error| (format!("this is no JSON: {error}"), FORMAT_HELP))?;
        let start = whole["[start]"].as_str().unwrap_or(START);
        let Some(symbols) = whole.get("[grammar]").unwrap_or(&whole).as_object() else {
            return Err(("a grammar is a JSON object".to_owned(), FORMAT_HELP));
        };
        let symbols = || symbols.iter().filter(|(name, _)| *name != "[scopes]");
        let reader = Reader(symbols().map(|(name, _)| name.as_str()).zip(0..).collect());
        let definitions = symbols().map(|(name, rules)| reader.definition(name, rules));
        let mut definitions = definitions.collect::<Result<Vec<_>, _>>()?;
        scopes::read(&whole["[scopes]"], &mut definitions)?;
        let Some(&start) = reader.0.get(start) else {
            let help = r#"define it, or write {"[start]": "<other>", "[grammar]": {...}}"#;
            return Err((format!("the start symbol {start} is not defined"), help));
        };
        Self::new(definitions, start).map_err(|barren| match barren {
            Barren::Symbols(names) => (
                format!("no text can be derived from {}", names.join(", ")),
                "give it an alternative that ends the recursion",
            ),
            Barren::Huge(name) => (
                format!("even the smallest {name} has over a million parts"),
                "give it a shorter alternative",
            ),
            Barren::Unbound => (
                "no text was found in which each name is declared before its use".to_owned(),
                "let a declaration come first, in the scope of the use or one around it",
            ),
        })
    }

    /// Writes the alternatives as lists of tokens, with one symbol on each line.
    pub fn to_json(&self) -> String {
        let token = |item: &Item| match item {
            Item::Symbol(symbol) => Value::from(&*self.symbols[*symbol].name),
            Item::Text(text) => Value::from(&**text),
        };
        let mut symbols = Map::new();
        for symbol in &self.symbols {
            let rules = &self.rules[symbol.rules.clone()];
            let total: f64 = rules.iter().filter_map(|rule| rule.prob).sum();
            let written = |rule: &Rule| {
                let tokens: Value = rule.items.iter().map(token).collect();
                match rule.prob.filter(|_| total > 0.0) {
                    Some(prob) => json!([tokens, {"prob": prob / total}]),
                    None => tokens,
                }
            };
            symbols.insert(symbol.name.clone(), rules.iter().map(written).collect());
        }
        if self.has_scopes {
            symbols.insert("[scopes]".to_owned(), scopes::written(&self.symbols));
        }
        let line = |(name, rules): (String, Value)| format!("  {}: {rules}", Value::from(name));
        format!("{{\n{}\n}}\n", symbols.into_iter().map(line).collect::<Vec<_>>().join(",\n"))
    }
}

/// The `<name>` that a text starts with, if any.
pub fn bracketed_start(text: &str) -> Option<&str> {
    let end = 1 + text.strip_prefix('<')?.find(['<', '>'])?;
    Some(&text[..=end]).filter(|name| name.ends_with('>'))
}

/// Whether a token is meant as a symbol. An operator such as `<=>` is not.
fn looks_like_symbol(token: &str) -> bool {
    bracketed_start(token) == Some(token)
        && !token.contains(char::is_whitespace)
        && token.contains(char::is_alphanumeric)
}

/// As in the book, the alternatives without a `prob` share what the others leave.
fn probs(name: &str, rules: &[Value]) -> Result<Vec<Option<f64>>, Fault> {
    let given = rules.iter().map(|rule| match &rule[1]["prob"] {
        Value::Null => Ok(None),
        prob => match prob.as_f64() {
            Some(prob) if (0.0..=1.0).contains(&prob) => Ok(Some(prob)),
            _ => Err((format!("a prob of {name} is {prob}, and not from 0 to 1"), PROB_HELP)),
        },
    });
    let given = given.collect::<Result<Vec<_>, _>>()?;
    let (count, total) = (given.iter().flatten().count(), given.iter().flatten().sum::<f64>());
    let rest = (count > 0).then(|| (1.0 - total).max(0.0) / (rules.len() - count) as f64);
    Ok(given.into_iter().map(|prob| prob.or(rest)).collect())
}

/// Reads definitions, given the number of each symbol by its name.
struct Reader<'a>(HashMap<&'a str, usize>);

impl Reader<'_> {
    fn definition(&self, name: &str, rules: &Value) -> Result<Definition, Fault> {
        if bracketed_start(name) != Some(name) {
            return Err((format!("the symbol `{name}` is not in angle brackets"), FORMAT_HELP));
        }
        let Some(rules) = rules.as_array() else {
            return Err((format!("the alternatives of {name} are not in a list"), FORMAT_HELP));
        };
        let alternative = |(rule, prob): (&Value, _)| {
            let malformed = || (format!("{rule} cannot be an alternative of {name}"), FORMAT_HELP);
            let tokens = self.tokens(rule).ok_or_else(malformed)?.into_iter();
            let items =
                tokens.filter(|token| !token.is_empty()).map(|token| self.item(name, token));
            Ok(Alternative { items: items.collect::<Result<_, _>>()?, prob })
        };
        let alternatives = rules.iter().zip(probs(name, rules)?).map(alternative);
        Ok(Definition {
            name: name.to_owned(),
            alternatives: alternatives.collect::<Result<_, _>>()?,
            mark: None,
        })
    }

    fn tokens<'v>(&self, rule: &'v Value) -> Option<Vec<&'v str>> {
        match rule {
            Value::String(text) => Some(self.split(text)),
            // The book writes an alternative with its options as a pair.
            Value::Array(pair) if matches!(pair[..], [_, Value::Object(_)]) => {
                self.tokens(&pair[0])
            }
            _ => rule.as_array()?.iter().map(Value::as_str).collect(),
        }
    }

    /// Splits an alternative that is written as one string into symbols and the text between them.
    fn split<'v>(&self, text: &'v str) -> Vec<&'v str> {
        let (mut tokens, mut done) = (Vec::new(), 0);
        for (at, _) in text.match_indices('<') {
            let name = bracketed_start(&text[at..]);
            if let Some(name) =
                name.filter(|name| self.0.contains_key(name) || looks_like_symbol(name))
            {
                tokens.extend([&text[done..at], name]);
                done = at + name.len();
            }
        }
        tokens.push(&text[done..]);
        tokens
    }

    fn item(&self, owner: &str, token: &str) -> Result<Item, Fault> {
        match self.0.get(token) {
            Some(&symbol) => Ok(Item::Symbol(symbol)),
            None if looks_like_symbol(token) => Err((
                format!("{token} is not defined, and {owner} uses it"),
                r#"define it; if it is text, split it into tokens, as in ["<", "b>"]"#,
            )),
            None => Ok(Item::Text(token.into())),
        }
    }
}
