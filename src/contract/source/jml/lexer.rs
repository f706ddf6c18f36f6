//! Splits JML into tokens.

use super::comments::literal_end;
use crate::java::Span;

/// Longer symbols come first. `>>` and `>>>` are missing, since they may close lists of type
/// arguments: the parser joins the single `>` signs.
const SYMBOLS: &str = "<=!=> <==> ==> <== <:= <<= ... {| |} <: :: -> .. == != <= >= && || << ++ -- \
    += -= *= /= %= &= |= ^= ( ) [ ] { } ; , . ? : = < > ! ~ + - * / % & | ^ @";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword, with its backslash if it has one.
    Word,
    Number,
    Character,
    String,
    /// `(* ... *)`
    Informal,
    Symbol,
    Unknown,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

/// The tokens in a part of a file's JML layer, and then one of kind `End`.
pub fn tokenize(jml: &str, within: Span) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = within.start;
    loop {
        let untrimmed = &jml[at..within.end];
        let rest = untrimmed.trim_start();
        let gap = &untrimmed[..untrimmed.len() - rest.len()];
        if rest.is_empty() {
            let span = Span::new(at, at);
            tokens.push(Token { kind: TokenKind::End, text: "", span, starts_line: true });
            return tokens;
        }
        let (kind, length) = first_token(rest);
        let span = Span::new(at + gap.len(), at + gap.len() + length);
        tokens.push(Token { kind, text: &rest[..length], span, starts_line: gap.contains('\n') });
        at = span.end;
    }
}

fn first_token(text: &str) -> (TokenKind, usize) {
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let name_end =
        |from: usize| text[from..].find(|c| !is_name_part(c)).map_or(text.len(), |n| from + n);
    match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_end(text)),
        [b'"', ..] => (TokenKind::String, literal_end(text.as_bytes(), 1, b"\"")),
        [b'\'', ..] => (TokenKind::Character, literal_end(text.as_bytes(), 1, b"'")),
        [b'(', b'*', ..] => match text[2..].find("*)") {
            Some(length) => (TokenKind::Informal, length + 4),
            None => (TokenKind::Unknown, 2),
        },
        [b'\\', letter, ..] if letter.is_ascii_alphabetic() => (TokenKind::Word, name_end(1)),
        _ if text.starts_with(is_name_part) => (TokenKind::Word, name_end(0)),
        _ => match SYMBOLS.split(' ').find(|symbol| text.starts_with(symbol)) {
            Some(symbol) => (TokenKind::Symbol, symbol.len()),
            None => (TokenKind::Unknown, text.chars().next().map_or(0, char::len_utf8)),
        },
    }
}

fn number_end(text: &str) -> usize {
    let bytes = text.as_bytes();
    let exponent: &[u8] = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b"pP" } else { b"eE" };
    let ends_at = |at: usize| match bytes[at] {
        // Two dots make a range, as in `a[0..n]`.
        b'.' => bytes.get(at + 1) == Some(&b'.'),
        b'+' | b'-' => !exponent.contains(&bytes[at - 1]),
        other => !other.is_ascii_alphanumeric() && other != b'_',
    };
    (1..bytes.len()).find(|&at| ends_at(at)).unwrap_or(bytes.len())
}
