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

/// Changes the parts of a line that are neither a literal nor a comment.
pub fn in_code(line: &str, change: impl Fn(&str) -> String) -> String {
    let changed = |(is_code, text): (bool, &str)| if is_code { change(text) } else { text.into() };
    parts(line).into_iter().map(changed).collect()
}

/// The places where a line may break, each with its cost. The fewer brackets are open, the better.
fn breaks(line: &str) -> Vec<(usize, usize)> {
    const MARKS: [(&str, usize, usize); 5] =
        [(" = ", 2, 0), (", ", 1, 0), (" && ", 0, 0), (" || ", 0, 0), (" -> ", 3, 3)];
    let (mut breaks, mut offset, mut brackets, mut angles) = (Vec::new(), 0, 0_usize, 0_usize);
    for (is_code, text) in parts(line) {
        for (at, c) in text.char_indices().filter(|_| is_code) {
            match c {
                '(' | '{' => brackets += 1,
                ')' | '}' => brackets = brackets.saturating_sub(1),
                '<' if !text[..at].ends_with([' ', '<']) => angles += 1,
                '>' => angles = angles.saturating_sub(1),
                _ => {}
            }
            let mark = MARKS.iter().find(|(mark, ..)| text[at..].starts_with(mark));
            let depth = 2 * (brackets + 4 * angles);
            breaks.extend(mark.map(|(_, before, cost)| (offset + at + before, depth + cost)));
        }
        offset += text.len();
    }
    breaks
}

/// Breaks a line that is too long, as far outside its brackets as it can.
pub fn wrapped(line: &str) -> Vec<String> {
    if line.len() <= WIDTH {
        return vec![line.to_owned()];
    }
    let indent = " ".repeat(line.len() - line.trim_start().len() + CONTINUATION);
    let mut breaks = breaks(line);
    // The elements of a long array start beside its name.
    breaks.retain(|&(at, _)| !line[at..].starts_with(" {") || !line[..at].ends_with('='));
    let (mut lines, mut start, mut left, mut prefix) = (Vec::new(), 0, &breaks[..], "");
    while prefix.len() + line.len() - start > WIDTH && !left.is_empty() {
        let fitting = left.partition_point(|(at, _)| prefix.len() + at - start <= WIDTH);
        let best = (0..fitting).rev().min_by_key(|&index| left[index].1).unwrap_or(0);
        let end = left[best].0;
        lines.push(format!("{prefix}{}", &line[start..end]));
        (start, left, prefix) = (end + 1, &left[best + 1..], &indent);
    }
    lines.push(format!("{prefix}{}", &line[start..]));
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
    fn a_line_breaks_where_the_fewest_brackets_are_open() {
        let list = format!("asList({})", ["1000"; 11].join(", "));
        assert_eq!(
            wrapped(&format!("Map<Integer, Integer> counts = count({list});")),
            ["Map<Integer, Integer> counts =".to_owned(), format!("        count({list});")]
        );
        assert_eq!(
            wrapped(&format!("assertEquals({list}, sorted({list}));")),
            [format!("assertEquals({list},"), format!("        sorted({list}));")]
        );
    }

    #[test]
    fn a_comment_holds_no_escape_and_no_line_end() {
        assert_eq!(comment("a\\u000a b\nc \\\\u0 */", ""), ["// a\\\\u000a b c \\\\u0 */"]);
    }
}
