//! The names of variables and types in the Java that is written.

use crate::input::jdk::LAMBDA_PARAMETERS;
use crate::input::model::{CallTable, Form, Input, Value};
use crate::java::{is_reserved, simple_name};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The classes of these packages go by their simple names, as if all were imported.
const IMPORTED: [&str; 9] = [
    "java.util.concurrent.",
    "java.util.stream.",
    "java.nio.charset.",
    "java.lang.",
    "java.util.",
    "java.math.",
    "java.time.",
    "java.nio.",
    "java.io.",
];

/// The names that a piece of Java has taken.
#[derive(Clone)]
pub struct Names {
    /// The program's classes, which hide those of the JDK.
    classes: Arc<BTreeSet<String>>,
    taken: BTreeSet<String>,
    /// False for a test, whose imports are chosen later.
    pub shortens: bool,
}

impl Names {
    pub fn new(table: &CallTable) -> Self {
        let classes = table.callables.iter().map(|callable| callable.class.as_str());
        let types = table.callables.iter().flat_map(|callable| &callable.operands);
        let mut texts: BTreeSet<_> = classes.collect();
        types.for_each(|operand| operand.visit(&mut |schema| texts.extend([&*schema.java])));
        let mut names = Self::beside(texts.into_iter());
        names
            .taken
            .extend(["i", "expected"].iter().chain(LAMBDA_PARAMETERS).map(|&it| it.to_owned()));
        names.taken.extend(table.callables[0].fixture.iter().filter_map(|it| it.variable()));
        Self { classes: Arc::clone(&table.class_names), shortens: true, ..names }
    }

    /// For code that names these types. A variable must hide neither a type nor the first part of a
    /// package's name.
    pub fn beside<'t>(types: impl Iterator<Item = &'t str>) -> Self {
        let words = types.flat_map(|text| text.split(['<', '>', ',', ' ', '[']));
        let roots = words.filter_map(|word| word.split('.').next());
        let taken = roots.chain(["java"]).map(str::to_owned).collect();
        Self { classes: Arc::default(), taken, shortens: false }
    }

    /// Lets a name be used again, once the block that declared it has ended.
    pub fn release(&mut self, name: &str) {
        self.taken.remove(name);
    }

    pub fn for_object(&mut self, ty: &str) -> String {
        self.fresh(&lower_camel_case(&simple_name(ty)))
    }

    /// An object of the JDK or an array is named after a parameter that takes it, and any other
    /// object after its class.
    pub fn for_result(
        &mut self,
        table: &CallTable,
        input: &Input,
        index: usize,
        ty: &str,
    ) -> String {
        let mut parameters = input.calls.iter().flat_map(|call| {
            let callable = &table.callables[call.callable];
            let named = call.operands.iter().zip(&callable.operand_names);
            named.filter(|(value, name)| {
                let is_telling = *name != "this" && !is_made_up(name);
                callable.form != Form::Holder && is_telling && **value == Value::Result(index)
            })
        });
        match parameters.next() {
            Some((_, name)) if ty.starts_with("java.") || ty.ends_with(']') => self.fresh(name),
            None if ty.ends_with(']') || table.is_holder(&input.calls[index]) => {
                self.fresh("shared")
            }
            _ => self.for_object(ty),
        }
    }

    /// A name that is still free: `wanted`, or else with a number.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let hides_a_name = is_reserved(wanted) || self.classes.contains(wanted);
        let stem =
            if hides_a_name { format!("the{}", capitalised(wanted)) } else { wanted.to_owned() };
        let (mut name, mut number) = (stem.clone(), 1);
        while !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}{number}");
        }
        name
    }

    /// Shortens the names of the JDK's classes. The text must hold no string literal from an input.
    pub fn spell(&self, text: &str) -> String {
        if !self.shortens {
            return text.to_owned();
        }
        let is_name_part = |c: char| c.is_alphanumeric() || "_$.".contains(c);
        let shorten = |word: &'_ str| {
            let short = IMPORTED.iter().find_map(|package| word.strip_prefix(package));
            let is_usable = |short: &&str| {
                let class = short.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                class.starts_with(char::is_uppercase) && !self.classes.contains(class)
            };
            short.filter(is_usable).unwrap_or(word).to_owned()
        };
        text.split_inclusive(|c| !is_name_part(c)).map(shorten).collect()
    }
}

/// Whether javac has made up the name of a parameter, for a class file that holds none.
pub fn is_made_up(name: &str) -> bool {
    name.strip_prefix("arg").is_some_and(|number| number.parse::<u8>().is_ok())
}

/// `ledger` for `Ledger`, `urlParser` for `URLParser`, and `findInSorted` for `FIND_IN_SORTED`.
fn lower_camel_case(simple: &str) -> String {
    if !simple.contains(char::is_lowercase) && simple.trim_matches('_').contains('_') {
        let words = simple.split('_').map(|word| capitalised(&word.to_lowercase()));
        return lower_camel_case(&words.collect::<String>());
    }
    let capitals = simple.chars().take_while(|c| !c.is_lowercase()).count();
    let lowered =
        if capitals > 1 && capitals < simple.chars().count() { capitals - 1 } else { capitals };
    let start = simple.chars().take(lowered).flat_map(char::to_lowercase);
    start.chain(simple.chars().skip(lowered)).collect()
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
