//! Replaces qualified names by simple ones, wherever that changes no meaning.

use super::layout::parts;
use crate::java::Program;
use std::collections::{BTreeMap, BTreeSet};

pub struct Imports<'a> {
    package: &'a str,
    /// For each simple name that is in use: the package of its class, where that is known.
    owners: BTreeMap<String, Option<String>>,
    packages: BTreeSet<&'a str>,
    variables: BTreeSet<String>,
    imported: BTreeSet<String>,
}

pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || "_$.".contains(c)
}

/// The names and dotted names in the code of some lines, each with the text after it.
pub fn words(lines: &[String]) -> impl Iterator<Item = (&str, &str)> {
    let code = lines.iter().flat_map(|line| parts(line)).filter(|(is_code, _)| *is_code);
    code.flat_map(|(_, mut rest)| {
        std::iter::from_fn(move || {
            let start = &rest[rest.find(is_name_part)?..];
            let word;
            (word, rest) = start.split_at(start.find(|c| !is_name_part(c)).unwrap_or(start.len()));
            Some((word, rest))
        })
    })
}

impl<'a> Imports<'a> {
    /// `lines` is all the code that the file will hold.
    pub fn new(program: &'a Program, package: &'a str, own_name: &str, lines: &[String]) -> Self {
        let (mut owners, mut packages) =
            (BTreeMap::from([(own_name.to_owned(), None)]), BTreeSet::new());
        for class in (0..program.classes.len()).filter(|&class| program.top_level(class) == class) {
            packages.insert(program.package_of(class));
            if program.package_of(class) == package {
                owners.insert(
                    program.classes[class].simple_name().to_owned(),
                    Some(package.to_owned()),
                );
            }
        }
        let mut variables = BTreeSet::new();
        for (word, after) in words(lines) {
            let root = word.split('.').next().unwrap_or(word);
            if after.starts_with(" = ") || after.starts_with(" : ") {
                variables.insert(word.to_owned());
            }
            if root.starts_with(char::is_uppercase) {
                let is_variable = variables.contains(root);
                let owner = owners.entry(root.to_owned()).or_insert(Some("java.lang".to_owned()));
                owner.take_if(|_| is_variable);
            }
        }
        Self { package, owners, packages, variables, imported: BTreeSet::new() }
    }

    pub fn shorten(&mut self, line: &str) -> String {
        let mut short = String::new();
        for (is_code, text) in parts(line) {
            for word in text.split_inclusive(|c| !is_name_part(c)) {
                short.push_str(if is_code {
                    self.without_package(word).unwrap_or(word)
                } else {
                    word
                });
            }
        }
        short
    }

    fn without_package<'w>(&mut self, word: &'w str) -> Option<&'w str> {
        let mut dots = word.match_indices('.').map(|(at, _)| at);
        let dot = dots.find(|&dot| word[dot + 1..].starts_with(char::is_uppercase))?;
        let (package, rest) = (&word[..dot], &word[dot + 1..]);
        let root = package.split('.').next().filter(|root| root.starts_with(char::is_lowercase))?;
        if self.variables.contains(root)
            || !(self.packages.contains(package) || package.contains('.'))
        {
            return None;
        }
        let class = rest.split(|c| c == '.' || !is_name_part(c)).next()?;
        let owner = self.owners.entry(class.to_owned()).or_insert(Some(package.to_owned()));
        if owner.as_deref() != Some(package) {
            return None;
        } else if package != self.package && package != "java.lang" {
            self.imported.insert(format!("{package}.{class}"));
        }
        Some(rest)
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.imported.iter().map(|class| format!("import {class};"))
    }
}
