//! Lays out lines of Java: finds their literals, wraps them, and escapes their characters.

use std::fmt::Write;

pub const WIDTH: usize = 100;
/// The extra indentation of a wrapped line.
const CONTINUATION: usize = 8;

/// Splits a line into code (marked true), and the literals and the comment between (false).
pub fn parts(line: &str) -> Vec<(bool, &str)> {
    let (mut parts, mut rest) = (Vec::new(), line);
    loop {
        let comment = rest.find("//").unwrap_or(rest.len());
        let start = rest[..comment].find(['"', '\'']).unwrap_or(comment);
        parts.push((true, &rest[..start]));
        if start == comment {
            parts.push((false, &rest[start..]));
            return parts;
        }
        let (bytes, mut end) = (rest.as_bytes(), start + 1);
        while end < bytes.len() && bytes[end] != bytes[start] {
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        let (literal, after) = rest.split_at((end + 1).min(rest.len()));
        parts.push((false, &literal[start..]));
        rest = after;
    }
}

/// Breaks a line after commas and before logical operators, where it is too long.
pub fn wrapped(line: &str) -> Vec<String> {
    let (mut breaks, mut offset) = (Vec::new(), 0);
    for (is_code, text) in parts(line) {
        for (mark, before) in [(", ", 1), (" && ", 0), (" || ", 0), (" -> ", 3)] {
            let places = text.match_indices(mark).filter(|_| is_code);
            breaks.extend(places.map(|(at, _)| offset + at + before));
        }
        offset += text.len();
    }
    breaks.push(line.len());
    breaks.sort_unstable();
    let indent = " ".repeat(line.len() - line.trim_start().len() + CONTINUATION);
    let (mut lines, mut current, mut start) = (Vec::new(), String::new(), 0);
    for end in breaks {
        let piece = &line[start..end];
        if start > 0 && current.len() + piece.len() > WIDTH {
            lines.push(std::mem::replace(&mut current, format!("{indent}{}", piece.trim_start())));
        } else {
            current.push_str(piece);
        }
        start = end;
    }
    lines.push(current);
    lines
}

/// Turns any text into lines of comment.
pub fn comment(text: &str, indent: &str) -> Vec<String> {
    const MOST_CHARACTERS: usize = 600;
    let plain = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut text: String = plain.take(MOST_CHARACTERS + 1).collect();
    if text.chars().count() > MOST_CHARACTERS {
        text.push_str("...");
    }
    let (mut lines, start) = (Vec::new(), format!("{indent}//"));
    let mut line = start.clone();
    for word in text.split_whitespace().map(defused) {
        if line != start && line.len() + 1 + word.len() > WIDTH {
            lines.push(std::mem::replace(&mut line, start.clone()));
        }
        line.extend([" ", &word]);
    }
    lines.push(line);
    lines
}

/// javac reads `\u` as an escape even in a comment, unless an even number of backslashes precedes
/// the `u`.
fn defused(word: &str) -> String {
    let (mut safe, mut backslashes) = (String::new(), 0);
    for c in word.chars() {
        if c == 'u' && backslashes % 2 == 1 {
            safe.push('\\');
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
        safe.push(c);
    }
    safe
}

/// Escapes all but ASCII, which means the same in the encoding of any project.
pub fn ascii(text: &str) -> String {
    let mut ascii = String::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => ascii.push(byte.into()),
            None => write!(ascii, "\\u{unit:04x}").expect("a string takes any text"),
        }
    }
    ascii
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_never_breaks_inside_a_literal() {
        let literal = format!("\"{}\\\", // \"", "a, ".repeat(40));
        let lines = wrapped(&format!("    f({literal}, ',', {literal});"));
        assert_eq!(
            lines,
            [
                format!("    f({literal},"),
                "            ',',".to_owned(),
                format!("            {literal});")
            ]
        );
    }

    #[test]
    fn a_comment_holds_no_escape_and_no_line_end() {
        assert_eq!(comment("a\\u000a b\nc \\\\u0 */", ""), ["// a\\\\u000a b c \\\\u0 */"]);
    }
}
