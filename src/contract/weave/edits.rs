//! The changes that make copies out of source files.

use super::{Code, Mark};
use crate::contract::model::{ConjunctId, Contracts, Position};
use crate::java::{CompileError, FileId, Program, Span};
use std::collections::BTreeMap;

/// Where new text goes: a file, an offset, and a rank that orders the edits at one offset.
type Place = (FileId, usize, isize);

/// Each new text comes with the offset at which the source goes on after it.
#[derive(Default)]
pub struct Edits(BTreeMap<Place, (Code, usize)>);

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn replace(&mut self, file: FileId, span: Span, text: &str) {
        self.0.insert((file, span.start, 0), (Code::from(text), span.end));
    }

    /// The code goes after all that was inserted at the same offset before.
    pub fn insert(&mut self, file: FileId, at: usize, code: Code) {
        let rank = self.0.len() as isize + 1;
        self.0.insert((file, at, rank), (code, at));
    }

    /// The two pieces go inside all that was put around the same span before.
    pub fn surround(&mut self, file: FileId, span: Span, before: Code, after: Code) {
        self.insert(file, span.start, before);
        let rank = -(self.0.len() as isize);
        self.0.insert((file, span.end, rank), (after, span.end));
    }

    pub fn insert_statements(&mut self, file: FileId, position: Position, statements: Code) {
        match position {
            _ if statements.is_empty() => {}
            Position::At(offset) => self.insert(file, offset, statements),
            Position::Before(governed) => {
                let opening = [Code::from("{"), statements].into_iter().collect();
                self.surround(file, governed, opening, "}".into());
            }
        }
    }

    /// The place for new members, at the end of a class.
    pub fn members_of(&mut self, program: &Program, class: usize) -> &mut Code {
        let declared = &program.classes[class];
        let (at, opening) = match declared.closing_brace() {
            // In an enum, a semicolon must end the constants. Elsewhere it is harmless.
            Some(brace) => (brace, ";"),
            // A compact source file has no brace, and its last line may be a comment.
            None => (program.file_of(class).text.len(), "\n"),
        };
        &mut self
            .0
            .entry((declared.file, at, 0))
            .or_insert_with(|| (Code::statement(opening), at))
            .0
    }

    /// Puts the imports that only contracts need before the first class of their files.
    pub fn add_imports(&mut self, contracts: &Contracts, program: &Program) {
        let imports = contracts.classes.values().flat_map(|spec| &spec.imports);
        for import in imports.map(|&id| &contracts.conjuncts[id]).filter(|it| it.problem.is_none())
        {
            let file = program.classes[import.scope.class].file;
            let first_class = program.classes[program.classes_in(file).start].span;
            let mut code = Code::default();
            code.marked(Mark::Conjunct(import.id), |code| {
                code.push(&format!("{};", import.text.trim_end_matches([';', ' '])));
            });
            self.insert(file, first_class.unwrap_or_default().start, code);
        }
    }

    pub fn forget(&mut self, file: FileId) {
        self.0.retain(|&(own, ..), _| own != file);
    }

    /// The same edits with the new members on lines of their own. Such a copy is only for reading,
    /// since its line numbers differ from the source's.
    pub fn indented(mut self) -> Self {
        for (code, _) in self.0.values_mut() {
            *code = code.indented(1).into();
        }
        self
    }

    pub fn apply(&self, program: &Program) -> Copies {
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
        Copies(copies.into_iter().map(finish).collect())
    }
}

/// The changed copies of some source files.
pub struct Copies(pub(in crate::contract) BTreeMap<FileId, Code>);

impl Copies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn texts(&self) -> Vec<(FileId, &str)> {
        self.0.iter().map(|(&file, code)| (file, code.text())).collect()
    }

    pub(super) fn with_error(&self, error: &CompileError) -> Option<&Code> {
        self.0.get(&error.file?)
    }

    /// What the text at an error stands for, innermost first.
    pub fn marks_at(&self, error: &CompileError) -> impl Iterator<Item = Mark> {
        let marks = self.with_error(error).into_iter().flat_map(Code::marks);
        marks.filter(|(at, _)| at.contains(error.offset)).map(|&(_, mark)| mark)
    }

    pub fn conjunct_at(&self, error: &CompileError) -> Option<ConjunctId> {
        self.marks_at(error)
            .find_map(|it| if let Mark::Conjunct(id) = it { Some(id) } else { None })
    }

    /// The offset in the source of an error's text, or of the place where that text was inserted.
    pub fn source_offset(&self, error: &CompileError) -> Option<usize> {
        self.with_error(error)?.marks().iter().rev().find_map(|&(at, mark)| match mark {
            Mark::Source(from) if at.start <= error.offset => {
                Some(from + error.offset.min(at.end) - at.start)
            }
            _ => None,
        })
    }
}
