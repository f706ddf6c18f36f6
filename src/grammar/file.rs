//! Reads and writes the JSON formats of the Fuzzing Book.

use super::rules::{Definitions, Grammar, Item};
use crate::error::setup_error;
use crate::user_file;
use anyhow::Result;
use encoding_rs::UTF_8;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::path::Path;

pub const START: &str = "<start>";

/// In memory, a grammar takes some ten times the size of its file.
const LARGEST_FILE: usize = 16 << 20;

/// The most bytes or nodes in a symbol's smallest tree. A larger one could not be generated in
/// time.
const LARGEST_SMALLEST: usize = 1 << 20;

const FORMAT_HELP: &str = r#"write rules such as {"<start>": [["(", "<start>", ")"], []]} or {"<start>": ["(<start>)", ""]}"#;

/// What is wrong, and what to do about it.
type Fault = (String, &'static str);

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
        let reader = Reader(symbols.keys().map(String::as_str).zip(0..).collect());
        let definitions = symbols.iter().map(|(name, rules)| reader.definition(name, rules));
        let definitions = definitions.collect::<Result<Definitions, _>>()?;
        let Some(&start) = reader.0.get(start) else {
            let help = r#"define it, or write {"[start]": "<other>", "[grammar]": {...}}"#;
            return Err((format!("the start symbol {start} is not defined"), help));
        };
        let grammar = Self::new(definitions, start).map_err(|names| {
            let help = "give it an alternative that ends the recursion";
            (format!("no text can be derived from {}", names.join(", ")), help)
        })?;
        let is_huge = |(length, nodes): (usize, usize)| length.max(nodes) > LARGEST_SMALLEST;
        match grammar.symbols.iter().find(|symbol| is_huge(symbol.smallest.1)) {
            Some(huge) => {
                let cause = format!("even the smallest {} has over a million parts", huge.name);
                Err((cause, "give it a shorter alternative"))
            }
            None => Ok(grammar),
        }
    }

    /// Writes the alternatives as lists of tokens, with one symbol on each line.
    pub fn to_json(&self) -> String {
        let token = |item: &Item| match item {
            Item::Symbol(symbol) => Value::from(&*self.symbols[*symbol].name),
            Item::Text(text) => Value::from(&**text),
        };
        let mut symbols = Map::new();
        for symbol in &self.symbols {
            let rules = self.rules[symbol.rules.clone()].iter();
            let rules = rules.map(|rule| rule.items.iter().map(token).collect::<Value>());
            symbols.insert(symbol.name.clone(), rules.collect());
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

/// Reads definitions, given the number of each symbol by its name.
struct Reader<'a>(HashMap<&'a str, usize>);

impl Reader<'_> {
    fn definition(&self, name: &str, rules: &Value) -> Result<(String, Vec<Vec<Item>>), Fault> {
        if bracketed_start(name) != Some(name) {
            return Err((format!("the symbol `{name}` is not in angle brackets"), FORMAT_HELP));
        }
        let Some(rules) = rules.as_array() else {
            return Err((format!("the alternatives of {name} are not in a list"), FORMAT_HELP));
        };
        let items = |rule: &Value| {
            let malformed = || (format!("{rule} cannot be an alternative of {name}"), FORMAT_HELP);
            let tokens = self.tokens(rule).ok_or_else(malformed)?.into_iter();
            tokens.filter(|token| !token.is_empty()).map(|token| self.item(name, token)).collect()
        };
        Ok((name.to_owned(), rules.iter().map(items).collect::<Result<_, _>>()?))
    }

    fn tokens<'v>(&self, rule: &'v Value) -> Option<Vec<&'v str>> {
        match rule {
            Value::String(text) => Some(self.split(text)),
            // The book writes a string with its options as a pair.
            Value::Array(pair) if matches!(pair[..], [Value::String(_), Value::Object(_)]) => {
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
