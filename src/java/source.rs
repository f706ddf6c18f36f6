//! Source files, and places in them.

use serde::Deserialize;
use std::fmt;
use std::path::PathBuf;

/// An index into the program's files.
pub type FileId = usize;

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }
}

/// A file and a line, as they are shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub file: String,
    pub line: Option<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(out, ":{line}"))
    }
}

/// A source line, split where a caret belongs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Excerpt {
    pub before: String,
    pub after: String,
}

impl fmt::Display for Excerpt {
    /// The line, and the caret on a second one.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = self.before.trim_start().replace('\t', " ");
        let indent = " ".repeat(console::measure_text_width(&before));
        write!(out, "    {before}{}\n    {indent}^", self.after.trim_end().replace('\t', " "))
    }
}

/// An error from javac.
#[derive(Clone, Debug, Deserialize)]
pub struct CompileError {
    pub file: Option<FileId>,
    pub offset: usize,
    /// javac's key for the message, such as `compiler.err.cant.resolve`. Code decides by this.
    pub code: String,
    pub message: String,
}

impl CompileError {
    pub fn is_about_unreachable_code(&self) -> bool {
        self.code == "compiler.err.unreachable.stmt"
    }

    /// The name that javac cannot resolve, if that is the error. The text is the one it compiled.
    pub fn unknown_name<'t>(&self, text: &'t str) -> Option<&'t str> {
        // For `a.b`, javac points at the dot.
        let rest = text.get(self.offset..)?.trim_start_matches('.');
        let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').next();
        name.filter(|_| self.code.starts_with("compiler.err.cant.resolve"))
    }
}

pub struct SourceFile {
    pub path: PathBuf,
    /// Decoded, with `\n` for every line end.
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub fn new(path: PathBuf, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(after_breaks).collect();
        Self { path, text, line_starts }
    }

    /// The number, from 1, of the line that holds an offset.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn line(&self, number: usize) -> &str {
        let start = number.checked_sub(1).and_then(|index| self.line_starts.get(index));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or("")
    }

    pub fn at_line(&self, line: Option<usize>) -> Location {
        Location { file: self.path.display().to_string(), line }
    }

    pub fn at_offset(&self, offset: usize) -> Location {
        self.at_line(Some(self.line_of(offset)))
    }

    pub fn excerpt(&self, offset: usize) -> Excerpt {
        let number = self.line_of(offset);
        let line = self.line(number);
        let column = offset - self.line_starts[number - 1];
        let (before, after) = line.split_at_checked(column).unwrap_or((line, ""));
        Excerpt { before: before.to_owned(), after: after.to_owned() }
    }
}
