//! Generated Java, which remembers what each piece stands for and where a reader wants a new line.

use crate::contract::model::ConjunctId;
use crate::java::Span;

const INDENT: &str = "    ";

/// Appends a formatted statement to anything that has a method `line`.
macro_rules! emit {
    ($code:expr, $($text:tt)*) => {{
        let statement = format!($($text)*);
        $code.line(&statement);
    }};
}

/// Opens a block under a formatted head, such as `if (x)`.
macro_rules! open_block {
    ($code:expr, $($text:tt)*) => {{
        let head = format!($($text)*);
        $code.open(&head);
    }};
}

pub(in crate::contract) use {emit, open_block as open};

/// What a piece of a copy stands for. By the marks, javac's errors and types are traced back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Conjunct(ConjunctId),
    /// The call that takes the place of an `assume` which is not evaluated.
    SkippedAssumption(ConjunctId),
    /// The expression that is written at this span.
    Expression(Span),
    /// The word at this span, in the block of a model method.
    Word(Span),
    /// The source itself, from this offset on.
    Source(usize),
}

/// The end of a line in the readable form, with what it does to the indentation.
#[derive(Clone, Copy)]
enum Break {
    Level,
    /// Only the next line is indented further.
    Wrap,
    Indent,
    Outdent,
}

#[derive(Clone, Default)]
pub struct Code {
    /// What javac gets.
    text: String,
    /// A mark comes after the marks inside it.
    marks: Vec<(Span, Mark)>,
    breaks: Vec<(usize, Break)>,
}

impl<T: Into<String>> From<T> for Code {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl FromIterator<Self> for Code {
    fn from_iter<I: IntoIterator<Item = Self>>(pieces: I) -> Self {
        let mut all = Self::default();
        for piece in pieces {
            all.append(&piece);
        }
        all
    }
}

impl Code {
    /// One statement.
    pub fn statement(text: &str) -> Self {
        let mut code = Self::default();
        code.line(text);
        code
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Goes on in the same line.
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn line(&mut self, statement: &str) {
        self.push(statement);
        self.end_line(Break::Level);
    }

    /// Goes on with the same statement in a new line.
    pub fn wrap(&mut self, text: &str) {
        self.end_line(Break::Wrap);
        self.push(text);
    }

    pub fn open(&mut self, head: &str) {
        self.push(head);
        self.push(" {");
        self.end_line(Break::Indent);
    }

    /// Closes a block and opens the one that continues it, as `else` or `catch (...)` does.
    pub fn chain(&mut self, head: &str) {
        self.end_line(Break::Outdent);
        self.push("} ");
        self.open(head);
    }

    pub fn close(&mut self) {
        self.end_line(Break::Outdent);
        self.line("}");
    }

    pub fn block(&mut self, head: &str, body: &Self) {
        self.open(head);
        self.append(body);
        self.close();
    }

    /// These statements as a block under a head. Nothing if there are none.
    pub fn under(&self, head: &str) -> Self {
        let mut code = Self::default();
        if !self.is_empty() {
            code.block(head, self);
        }
        code
    }

    fn end_line(&mut self, kind: Break) {
        self.breaks.push((self.text.len(), kind));
    }

    pub fn marked(&mut self, mark: Mark, write: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        write(self);
        self.marks.push((Span::new(start, self.text.len()), mark));
    }

    pub fn append(&mut self, other: &Self) {
        let shift = self.text.len();
        let shifted = |at: Span| Span::new(at.start + shift, at.end + shift);
        self.marks.extend(other.marks.iter().map(|&(at, mark)| (shifted(at), mark)));
        self.breaks.extend(other.breaks.iter().map(|&(at, kind)| (at + shift, kind)));
        self.push(&other.text);
    }

    pub fn marks(&self) -> &[(Span, Mark)] {
        &self.marks
    }

    /// The same Java for people: a line for each statement, and an empty one after each member.
    /// Code without any statement, such as a call that is put into an expression, stays as it is.
    pub fn indented(&self, outermost: usize) -> String {
        if self.breaks.is_empty() {
            return self.text.clone();
        }
        let (mut readable, mut done, mut depth, mut extra) = (String::new(), 0, outermost, 0);
        for &(at, kind) in self.breaks.iter().chain([&(self.text.len(), Break::Level)]) {
            let line = self.text[done..at].trim();
            if !line.is_empty() {
                let ends_member = depth == outermost && matches!(kind, Break::Level);
                let end = if ends_member { "\n\n" } else { "\n" };
                readable.extend([&INDENT.repeat(depth + extra), line, end]);
            }
            (depth, extra) = match kind {
                Break::Level => (depth, 0),
                Break::Wrap => (depth, 2),
                Break::Indent => (depth + 1, 0),
                Break::Outdent => (depth - 1, 0),
            };
            done = at;
        }
        readable
    }
}
