//! Small pieces of text, and the one way to the standard output.

use super::ticker::above;
use crate::error::setup_error;
use std::io::{self, Write};
use std::time::{Duration, UNIX_EPOCH};

/// Prints a line. A reader that has gone away, as `head` does, is no reason to stop the run.
pub fn print(text: &str) {
    let _ = above(|| writeln!(io::stdout().lock(), "{text}"));
}

/// Prints bytes, and tells whether anyone still reads. Unlike a closed pipe, a full disk is an error.
pub fn print_bytes(bytes: &[u8]) -> anyhow::Result<bool> {
    match above(|| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(setup_error(
            format!("cannot write to the standard output: {error}"),
            "check where it leads",
        )),
        written => Ok(written.is_ok()),
    }
}

pub fn print_warning(text: &str) {
    print(&format!("{} {}", console::style("warning:").yellow().bold(), printable(text)));
}

/// Text from a program or an input, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '\t' => safe.push(' '),
            _ if is_unprintable(c) => safe.extend(c.escape_default()),
            _ => safe.push(c),
        }
    }
    safe
}

/// True for control characters, those that reorder or break a line, and two more that XML forbids.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A row of a table, cut to one line of a wide terminal.
pub fn fitted(row: &str) -> String {
    console::truncate_str(row, 140, " ...").into_owned()
}

/// As `year = 1600`.
pub fn valued(expression: &str, value: &str) -> String {
    let verb = if value.starts_with(crate::jvm::Names::UNDEFINED_VALUE) { "is" } else { "=" };
    format!("{expression} {verb} {value}")
}

/// Milliseconds since 1970, as `2025-03-01T12:00:00Z`.
pub fn moment(milliseconds: u64) -> String {
    const END_OF_9999: u64 = 253_402_300_799;
    let time = UNIX_EPOCH + Duration::from_secs((milliseconds / 1000).min(END_OF_9999));
    humantime::format_rfc3339_seconds(time).to_string()
}

/// As `1,234,567`.
pub fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// As `950`, `12.3k` or `9.8M`.
pub fn amount(count: f64) -> String {
    let scale =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(unit, _)| count >= unit * 0.9995);
    scale.map_or_else(
        || format!("{count:.0}"),
        |(unit, suffix)| format!("{:.1}{suffix}", count / unit),
    )
}

/// A percentage. It is 0% only if the part is 0, and 100% only if the part is the whole.
pub fn share(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        percent if part > 0 && percent < 1.0 => "<1%".to_owned(),
        percent => format!("{}%", percent.floor()),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_cannot_reach_the_terminal() {
        assert_eq!(printable("a\u{1b}[2J\nb\u{202e}é"), "a\\u{1b}[2J\\nb\\u{202e}é");
    }

    #[test]
    fn a_share_is_not_rounded_to_none_or_all() {
        assert_eq!(
            [share(0, 0), share(1, 1000), share(999, 1000), share(5, 5)],
            ["0%", "<1%", "99%", "100%"]
        );
    }
}
