//! Finds the JML in a Java file.

use super::{java_annotations, keywords};
use crate::java::Span;

/// The keys that switch a conditional annotation such as `//+RAC@` on.
const ENABLED_KEYS: [&str; 3] = ["RAC", "OPENJML", "JMLFUZZ"];

/// A file as two texts, with blanks where the other has content. Both keep the length and the line
/// breaks of the original, so an offset means the same in all three.
pub struct Layers {
    /// Only the JML, without its markers and inner comments.
    pub jml: String,
    /// Only the Java code, without comments. A literal is blanked out but for its opening quote.
    pub code: String,
    /// The comments that hold JML, and JML's Java annotations, which stand in both texts.
    pub annotations: Vec<Span>,
    /// Where a comment looks meant as JML but is none, as `// @ requires`.
    pub near_misses: Vec<usize>,
    literals_are_ascii: bool,
}

impl Layers {
    pub fn of(text: &str) -> Self {
        let blank: Vec<u8> = text.bytes().map(|b| if b == b'\n' { b } else { b' ' }).collect();
        let mut splitter = Splitter {
            text,
            jml: blank.clone(),
            code: blank,
            annotations: Vec::new(),
            near_misses: Vec::new(),
            clause_is_open: false,
            literals_are_ascii: true,
        };
        splitter.split();
        let text = |bytes| String::from_utf8(bytes).expect("layers are cut at ASCII characters");
        let (mut jml, code) = (text(splitter.jml), text(splitter.code));
        let mut annotations = splitter.annotations;
        for span in java_annotations::find(&code) {
            jml.replace_range(span.start..span.end, span.of(&code));
            annotations.push(span);
        }
        annotations.sort();
        Self {
            jml,
            code,
            annotations,
            near_misses: splitter.near_misses,
            literals_are_ascii: splitter.literals_are_ascii,
        }
    }

    /// A piece of JML on one line.
    pub fn quote(&self, span: Span) -> String {
        let lines = span.of(&self.jml).lines().map(str::trim).filter(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ").replace('\t', " ")
    }
}

/// Whether a file has characters beyond ASCII outside its ordinary comments.
pub fn has_foreign_text_in_code(text: &str) -> bool {
    let layers = Layers::of(text);
    !layers.jml.is_ascii() || !layers.code.is_ascii() || !layers.literals_are_ascii
}

/// The places of the names and keywords in a piece of Java.
pub fn words(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let is_boundary = |c: char| !(c.is_alphanumeric() || c == '_' || c == '$');
    let mut start = within.start;
    within.of(text).split_inclusive(is_boundary).filter_map(move |piece| {
        let word = Span::new(start, start + piece.trim_end_matches(is_boundary).len());
        start += piece.len();
        (word.end > word.start).then_some(word)
    })
}

struct Splitter<'a> {
    literals_are_ascii: bool,
    text: &'a str,
    jml: Vec<u8>,
    code: Vec<u8>,
    annotations: Vec<Span>,
    near_misses: Vec<usize>,
    /// Whether the last JML comment broke off in the middle of a clause. The next `//@` then
    /// continues it, whatever word it starts with.
    clause_is_open: bool,
}

impl Splitter<'_> {
    fn split(&mut self) {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let rest = &bytes[at..];
            at = if rest.starts_with(b"//") {
                let end = self.find(at, "\n");
                self.comment(Span::new(at + 2, end));
                end
            } else if rest.starts_with(b"/*") {
                let end = self.find(at + 2, "*/");
                self.comment(Span::new(at + 2, end));
                end + 2
            } else if byte == b'"' || byte == b'\'' {
                let quote = &rest[..if rest.starts_with(b"\"\"\"") { 3 } else { 1 }];
                let end = literal_end(bytes, at + quote.len(), quote);
                self.literals_are_ascii &= bytes[at..end].is_ascii();
                self.code[at] = byte;
                end
            } else {
                self.code[at] = byte;
                self.clause_is_open &= byte.is_ascii_whitespace();
                at + 1
            };
        }
    }

    fn find(&self, from: usize, end: &str) -> usize {
        self.text[from..].find(end).map_or(self.text.len(), |length| from + length)
    }

    fn comment(&mut self, content: Span) {
        let text = content.of(self.text);
        let Some((keys, body)) = text.split_once('@') else { return };
        match keys_enable(keys) {
            Some(true) if self.clause_is_open || !is_commented_out_annotation(body) => {
                self.annotation(Span::new(content.end - body.len(), content.end));
            }
            None => self.near_misses.extend(near_misses(text).map(|at| content.start + at)),
            _ => {}
        }
    }

    fn annotation(&mut self, body: Span) {
        let mut start = body.start;
        for line in body.of(self.text).trim_end_matches('@').split('\n') {
            let content = line.trim_start_matches(|c: char| c.is_whitespace() || c == '@');
            self.copy_line(start + line.len() - content.len(), content.as_bytes());
            start += line.len() + 1;
        }
        let copied = self.jml[body.start..body.end].trim_ascii_end();
        if let Some(last) = copied.last() {
            let last_word = copied.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
            let complete = str::from_utf8(last_word).is_ok_and(|word| {
                keywords::is_modifier(word) || keywords::behavior(word).is_some()
            });
            self.clause_is_open = !complete && !b";}".contains(last);
            self.annotations.push(body);
        }
    }

    /// Copies one line of JML, leaving out the comments in it.
    fn copy_line(&mut self, start: usize, line: &[u8]) {
        let end_of = |from: usize, closer: &[u8]| {
            let found = line[from..].windows(2).position(|pair| pair == closer);
            found.map_or(line.len(), |length| from + length + 2)
        };
        let mut at = 0;
        while at < line.len() {
            let (end, keep) = match line[at..] {
                [b'/', b'/', b'@', ..] => (at + 3, false),
                [b'/', b'/', ..] => (line.len(), false),
                [b'/', b'*', ..] => (end_of(at + 2, b"*/"), false),
                [b'(', b'*', ..] => (end_of(at + 2, b"*)"), true),
                [quote @ (b'"' | b'\''), ..] => (literal_end(line, at + 1, &[quote]), true),
                _ => (at + 1, true),
            };
            if keep {
                self.jml[start + at..start + end].copy_from_slice(&line[at..end]);
            }
            at = end;
        }
    }
}

/// The offsets of the `@` signs in an ordinary comment that look meant to start JML.
fn near_misses(comment: &str) -> impl Iterator<Item = usize> {
    let is_javadoc = comment.starts_with('*') || comment.starts_with("/ ");
    let signs = comment.match_indices('@').map(|(at, _)| at).enumerate();
    signs.filter_map(move |(index, at)| {
        let (before, after) = (&comment[..at], &comment[at + 1..]);
        let is_slip = if is_javadoc && before != "*" {
            // In Javadoc an `@` starts a tag, and only some tags have the names of clauses.
            let lead = before.rsplit('\n').next().unwrap_or_default();
            lead.trim_start_matches('/').trim_matches([' ', '\t', '*']).is_empty()
                && keywords::is_contract_tag(first_word(after))
        } else {
            // After more slashes or a blank between them, it is JML that has been commented out.
            let is_marker = before == "/" || before.trim_matches([' ', '\t', '\n', '*']).is_empty();
            let body = after.trim_start_matches(|c: char| c.is_whitespace() || c == '@');
            index == 0 && is_marker && starts_jml(body)
        };
        is_slip.then_some(at)
    })
}

/// Whether a text starts with a keyword of JML. `throws` is Javadoc's tag, unless `(E e)` follows.
fn starts_jml(text: &str) -> bool {
    match first_word(text) {
        word @ "throws" => text[word.len()..].trim_start().starts_with('('),
        word => keywords::starts_annotation(word),
    }
}

/// The offset just past the quote that closes a literal.
pub fn literal_end(bytes: &[u8], mut at: usize, quote: &[u8]) -> usize {
    while at < bytes.len() {
        if bytes[at..].starts_with(quote) {
            return at + quote.len();
        } else if bytes[at] == b'\n' && quote.len() == 1 {
            return at;
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len()
}

/// Whether the text before `@`, such as `+RAC`, switches a comment on. None if it is no list of keys.
fn keys_enable(keys: &str) -> Option<bool> {
    let is_key_list = keys.starts_with(['+', '-'])
        && keys.chars().all(|c| c.is_ascii_alphanumeric() || "+-_".contains(c));
    match keys {
        "" | "+" => Some(true),
        "-" => Some(false),
        _ if is_key_list => {
            let any_enabled = |sign: char| {
                let mut named = keys.split(sign).skip(1).map(first_word);
                named.any(|key| ENABLED_KEYS.contains(&key))
            };
            Some(!any_enabled('-') && (any_enabled('+') || !keys.contains('+')))
        }
        _ => None,
    }
}

/// Tells `//@Override` and `//@formatter:off` from `//@requires` and its misspellings.
fn is_commented_out_annotation(body: &str) -> bool {
    let word = first_word(body);
    let looks_like_clause = word.starts_with(char::is_lowercase) && body.trim_end().ends_with(';');
    let is_java_annotation = |word: &str| word.starts_with(char::is_uppercase);
    if word.is_empty() {
        let spaced = body.trim();
        return is_java_annotation(spaced) && first_word(spaced) == spaced;
    }
    !starts_jml(body) && !looks_like_clause
}

fn first_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jml(source: &str) -> String {
        Layers::of(source).jml.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_comment_form_gives_the_same_clauses() {
        for source in [
            "//@ requires a;\n//@ ensures b;",
            "//@requires a;\n//@ensures b;",
            "/*@ requires a;\n  @ ensures b;\n  @*/",
            "/*@@ requires a; // why\n ensures b; @@*/",
            "//@ requires /* why */ a; // it's so\n//+RAC@ ensures\n//@b;",
            "//-ESC@ requires a;\n/*+ESC+RAC@ ensures b; */",
        ] {
            assert_eq!(jml(source), "requires a; ensures b;", "{source}");
        }
    }

    #[test]
    fn look_alikes_are_not_jml() {
        for source in [
            r#"String s = "\"//@ requires a;";"#,
            "String s = \"\"\"\n //@ requires \\\"\"\" a;\n\"\"\";",
            "char c = '\"'; // \" //@ requires a;",
            "/** //@ requires a; */",
            "//@Override\n//@SuppressWarnings(\"x\")\n//@formatter:off\n//@ Deprecated",
            "//-RAC@ requires a;\n//+KEY@ requires a;\n//+ESC-RAC@ requires a;",
            "// mail me@requires.org",
            "// //@ requires a;\n////@ requires a;",
            "/** Sums.\n * @param a what this {@code requires}\n * @throws Error never */",
            "// @throws Error never\n//@throws Error never",
        ] {
            assert_eq!(jml(source), "", "{source}");
            assert!(Layers::of(source).near_misses.is_empty(), "{source}");
        }
    }

    #[test]
    fn slashes_in_a_literal_start_no_comment() {
        assert_eq!(jml("//@ requires s.equals(\"a//b\");"), "requires s.equals(\"a//b\");");
    }

    #[test]
    fn a_comment_that_is_almost_jml_is_a_near_miss() {
        for source in [
            "// @ requires a;",
            "/* @requires a; */",
            "/**@ requires a; */",
            "///@ ensures a;",
            "/** @requires a; */",
            "/** Sums.\n * @ensures a > 0\n */",
        ] {
            assert_eq!(Layers::of(source).near_misses, [source.find('@').unwrap()]);
            assert_eq!(jml(source), "");
        }
    }
}
