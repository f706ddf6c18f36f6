//! Puts generated members into a copy of a source file, and remembers what came from where.

use super::contract::PartId;
use crate::java::{ClassKind, FileId, Method, Program, Span};
use std::collections::BTreeMap;

/// What a piece of generated text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Part(PartId),
    /// The JML expression with this span.
    Expression(Span),
}

/// Generated Java. It holds no line break, so that the lines of the source keep their numbers.
#[derive(Default)]
pub struct Code {
    pub text: String,
    pub marks: Vec<(Span, Mark)>,
}

impl Code {
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn marked(&mut self, mark: Mark, write: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        write(self);
        self.marks.push((Span::new(start, self.text.len()), mark));
    }

    pub fn append(&mut self, other: &Self) {
        let shift = self.text.len();
        let shifted = other
            .marks
            .iter()
            .map(|&(at, mark)| (Span::new(at.start + shift, at.end + shift), mark));
        self.marks.extend(shifted);
        self.push(&other.text);
    }

    /// What the text at an offset stands for, innermost first.
    pub fn marks_at(&self, offset: usize) -> impl Iterator<Item = Mark> {
        self.marks.iter().filter(move |(at, _)| at.contains(offset)).map(|&(_, mark)| mark)
    }
}

/// The changes to a program's files, each a range and its replacement.
#[derive(Default)]
pub struct Edits(BTreeMap<(FileId, Span), Code>);

impl Edits {
    pub fn replace(&mut self, file: FileId, span: Span, text: &str) {
        self.0.insert((file, span), Code { text: text.to_owned(), marks: Vec::new() });
    }

    /// The place for new members, at the end of a class.
    pub fn members_of(&mut self, program: &Program, class: usize) -> &mut Code {
        let declared = &program.classes[class];
        let (at, opening) = match declared.closing_brace() {
            // In an enum, a semicolon must end the constants. Elsewhere it is harmless.
            Some(brace) => (brace, ";"),
            None => (program.file_of(class).text.len(), "\n"),
        };
        let start = || Code { text: opening.to_owned(), marks: Vec::new() };
        self.0.entry((declared.file, Span::new(at, at))).or_insert_with(start)
    }

    /// The new text of each file that changes.
    pub fn apply(&self, program: &Program) -> BTreeMap<FileId, Code> {
        let mut copies: BTreeMap<FileId, (Code, usize)> = BTreeMap::new();
        for (&(file, span), replacement) in &self.0 {
            let (copy, done) = copies.entry(file).or_default();
            copy.push(&program.files[file].text[*done..span.start]);
            copy.append(replacement);
            *done = span.end;
        }
        let finish = |(file, (mut copy, done)): (FileId, (Code, usize))| {
            copy.push(&program.files[file].text[done..]);
            (file, copy)
        };
        copies.into_iter().map(finish).collect()
    }
}

/// When a generated method runs, which decides what it can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Entry,
    Return,
    Throw,
}

/// The type parameters, `static` and parameters of a method that stands in for part of another.
pub struct Header<'a> {
    pub method: &'a Method,
    pub moment: Moment,
}

impl Header<'_> {
    /// A constructor has no object before it has run, or after it has failed.
    fn is_static(&self) -> bool {
        self.method.is_static() || (self.method.is_constructor() && self.moment != Moment::Return)
    }

    fn outcome(&self) -> Option<(&str, &str)> {
        match self.moment {
            Moment::Return if self.method.result.text != "void" => {
                Some((&self.method.result.text, "$result"))
            }
            Moment::Throw => Some(("java.lang.Throwable", "$thrown")),
            Moment::Entry | Moment::Return => None,
        }
    }

    /// All from the visibility to the closing parenthesis.
    pub fn declare(
        &self,
        visibility: Visibility,
        result: &str,
        name: &str,
        leading: &[&str],
    ) -> String {
        let words = match (visibility, self.is_static()) {
            (Visibility::Private, true) => "private static",
            (Visibility::Private, false) => "private",
            (_, true) => "public static",
            (Visibility::Public, false) => "public",
            (Visibility::InInterface, false) => "default",
        };
        // In an instance method, a constructor's copies of the class's parameters would hide them.
        let hides = self.method.is_constructor() && !self.is_static();
        let own =
            if hides { self.method.own_type_parameters } else { self.method.type_parameters.len() };
        let generics = match &self.method.type_parameters[..own] {
            [] => String::new(),
            declared => format!("<{}> ", declared.join(", ")),
        };
        let declared = self.method.parameters.iter().map(|p| (p.ty.text.as_str(), p.name.as_str()));
        let declared = declared.chain(self.outcome()).map(|(ty, name)| format!("{ty} {name}"));
        let parameters: Vec<_> =
            leading.iter().map(|&text| text.to_owned()).chain(declared).collect();
        format!("{words} {generics}{result} {GENERATED}{name}({})", parameters.join(", "))
    }

    pub fn call(&self, name: &str, leading: &[&str]) -> String {
        let own = self.method.parameters.iter().map(|parameter| parameter.name.as_str());
        let outcome = self.outcome().map(|(_, name)| name);
        let arguments: Vec<_> = leading.iter().copied().chain(own).chain(outcome).collect();
        format!("{GENERATED}{name}({})", arguments.join(", "))
    }
}

#[derive(Clone, Copy)]
pub enum Visibility {
    Private,
    Public,
    InInterface,
}

impl Visibility {
    pub fn public_in(program: &Program, class: usize) -> Self {
        match program.classes[class].kind {
            ClassKind::Interface => Self::InInterface,
            _ => Self::Public,
        }
    }
}

/// Generated members start with this, and the agent knows them by it.
pub const GENERATED: &str = "$jml$";
