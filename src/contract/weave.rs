//! Puts generated code into a copy of a source file, and remembers what came from where.

use super::part::PartId;
use crate::java::{FileId, Program, Span};
use std::collections::BTreeMap;

/// What a piece of generated text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Part(PartId),
    /// The call that stands for an `assume` which is not evaluated.
    Doubt(PartId),
    /// The JML expression with this span.
    Expression(Span),
    /// The last word of a name, in the body of a model method.
    Word(Span),
    /// The source itself, from this offset on.
    Source(usize),
}

/// Generated Java. It holds no line break, so that the lines of the source keep their numbers.
#[derive(Default)]
pub struct Code {
    pub text: String,
    pub marks: Vec<(Span, Mark)>,
}

impl<T: Into<String>> From<T> for Code {
    fn from(text: T) -> Self {
        Self { text: text.into(), marks: Vec::new() }
    }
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

    /// The offset in the source of the text at an offset, or of what that was put after.
    pub fn source_offset(&self, offset: usize) -> Option<usize> {
        self.marks.iter().rev().find_map(|&(at, mark)| match mark {
            Mark::Source(from) if at.start <= offset => Some(from + offset.min(at.end) - at.start),
            _ => None,
        })
    }

    /// What the text at an offset stands for, innermost first.
    pub fn marks_at(&self, offset: usize) -> impl Iterator<Item = Mark> {
        self.marks.iter().filter(move |(at, _)| at.contains(offset)).map(|&(_, mark)| mark)
    }
}

/// The changes to a program's files: new text at an offset, up to the offset where the source
/// goes on. The number puts those at one offset in order.
#[derive(Default)]
pub struct Edits(BTreeMap<(FileId, usize, isize), (Code, usize)>);

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn replace(&mut self, file: FileId, span: Span, text: &str) {
        self.0.insert((file, span.start, 0), (Code::from(text), span.end));
    }

    /// After all that was put there before.
    pub fn insert(&mut self, file: FileId, at: usize, code: Code) {
        let rank = self.0.len() as isize + 1;
        self.0.insert((file, at, rank), (code, at));
    }

    /// Inside all that was put around it before.
    pub fn surround(&mut self, file: FileId, span: Span, before: Code, after: Code) {
        self.insert(file, span.start, before);
        let rank = -(self.0.len() as isize);
        self.0.insert((file, span.end, rank), (after, span.end));
    }

    /// The place for new members, at the end of a class.
    pub fn members_of(&mut self, program: &Program, class: usize) -> &mut Code {
        let declared = &program.classes[class];
        let (at, opening) = match declared.closing_brace() {
            // In an enum, a semicolon must end the constants. Elsewhere it is harmless.
            Some(brace) => (brace, ";"),
            None => (program.file_of(class).text.len(), "\n"),
        };
        &mut self.0.entry((declared.file, at, 0)).or_insert_with(|| (opening.into(), at)).0
    }

    /// The new text of each file that changes.
    pub fn apply(&self, program: &Program) -> BTreeMap<FileId, Code> {
        let keep = |copy: &mut Code, file: FileId, from: usize, to: usize| {
            copy.marked(Mark::Source(from), |copy| copy.push(&program.files[file].text[from..to]));
        };
        let mut copies: BTreeMap<FileId, (Code, usize)> = BTreeMap::new();
        for (&(file, at, _), (replacement, end)) in &self.0 {
            let (copy, done) = copies.entry(file).or_default();
            keep(copy, file, at.min(*done), at);
            copy.append(replacement);
            *done = *end.max(done);
        }
        let finish = |(file, (mut copy, done)): (FileId, (Code, usize))| {
            keep(&mut copy, file, done, program.files[file].text.len());
            (file, copy)
        };
        copies.into_iter().map(finish).collect()
    }
}
