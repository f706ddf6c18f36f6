//! What tells one failure's output from another's: its words, without what changes from run to run
//! or from input to input.

use std::collections::HashSet;

/// Of a long output, this many words count at each end.
const MOST_WORDS: usize = 200;

/// A word with more digits than this is an address, a time or a name that was drawn at random.
const MOST_DIGITS: usize = 3;

/// This many numbered frames (`#0`, `#1`, ...) count. One would not do, since a sanitizer's innermost
/// frames are its own.
const NUMBERED_FRAMES: usize = 3;

#[derive(Clone)]
pub struct Gist {
    words: Vec<String>,
    /// The words of the input. A program may echo them, so they do not count.
    echoes: HashSet<String>,
}

impl Gist {
    pub fn new(output: &str, input: &[u8]) -> Self {
        let mut words: Vec<_> = telling_lines(output).into_iter().flat_map(words_of).collect();
        if words.len() > 2 * MOST_WORDS {
            words.drain(MOST_WORDS..words.len() - MOST_WORDS);
        }
        let input = String::from_utf8_lossy(input);
        Self { words, echoes: input.split(is_break).map(str::to_owned).collect() }
    }

    /// How many words must be added, dropped or changed to get from one to the other.
    pub fn distance(&self, other: &Self) -> usize {
        let [one, other] = [self, other].map(|gist| {
            let is_own =
                |word: &&String| !self.echoes.contains(*word) && !other.echoes.contains(*word);
            gist.words.iter().filter(is_own).collect::<Vec<_>>()
        });
        if one == other { 0 } else { strsim::generic_levenshtein(&one, &other) }
    }

    /// The words that another run of the same input had too.
    pub fn steady_words(&self, again: &Self) -> String {
        let is_steady = |word: &&String| again.words.contains(word) && !self.echoes.contains(*word);
        self.words.iter().filter(is_steady).cloned().collect::<Vec<_>>().join(" ")
    }
}

fn is_break(next: char) -> bool {
    !next.is_alphanumeric()
}

/// Numbers are left out, except for a line number as in `A.java:3` or Python's `", line 7`.
fn words_of(line: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::new(), "");
    for piece in line.split_inclusive(is_break) {
        let word = piece.trim_end_matches(is_break);
        let digits = word.chars().filter(char::is_ascii_digit).count();
        let stem = before.strip_suffix(':').map(|it| it.trim_end_matches(char::is_alphabetic));
        let follows_file = stem.is_some_and(|it| it.ends_with('.') && it.len() + 1 < before.len());
        if digits > 0 && digits == word.len() && (follows_file || before.ends_with("\", line ")) {
            words.extend((!before.ends_with("@@\", line ")).then(|| format!(":{word}")));
        } else if word.starts_with(char::is_alphabetic) && digits <= MOST_DIGITS {
            words.push(word.to_owned());
        }
        before = &line[..before.len() + piece.len()];
    }
    words
}

/// The lines of an output, without blank ones and without the outer frames of stack traces. Outer
/// frames show the path to a fault, which differs from input to input.
pub fn telling_lines(output: &str) -> Vec<&str> {
    let (mut lines, mut has_frame) = (Vec::<&str>::new(), false);
    let is_python_frame = |line: &str| line.starts_with("  File \"");
    for line in output.lines().filter(|line| !line.trim().is_empty()) {
        let text = line.trim_start();
        let number =
            text.strip_prefix('#').and_then(|it| it.split(' ').next()?.parse::<usize>().ok());
        let is_frame = text != line && (text.starts_with("at ") || text.starts_with("... "));
        let is_outer = (is_frame && has_frame) || number.is_some_and(|it| it >= NUMBERED_FRAMES);
        // The JDK's own frames do not say where a program went wrong.
        has_frame = is_frame && (has_frame || !text.starts_with("at java."));
        if is_python_frame(line) {
            let frames = lines.iter().rev().take_while(|line| line.starts_with("  ")).count();
            lines.truncate(lines.len() - frames);
        }
        lines.extend((!is_outer).then_some(line));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(one: (&str, &str), other: (&str, &str)) -> usize {
        Gist::new(one.0, one.1.as_bytes()).distance(&Gist::new(other.0, other.1.as_bytes()))
    }

    #[test]
    fn pids_times_addresses_echoes_and_callers_do_not_count() {
        let one = "[4711] 2026-01-02T10:11:12 bad key foo at 0x7f3a\n\tat A.f(A.java:3)\n\tat A.g(A.java:9)";
        let other = "[9] 2026-11-12T09:00:59 bad key bar at 0xdeadbeef\n\tat A.f(A.java:3)\n\tat A.h(A.java:5)";
        assert_eq!(distance((one, "{foo}"), (other, "[bar]")), 0);
        let python = |callers: &str| {
            format!(
                "Traceback:\n{callers}  File \"p.py\", line 7, in f\n    x / y\nZeroDivisionError"
            )
        };
        let deeper = python("  File \"p.py\", line 2, in g\n    f()\n");
        assert_eq!(distance((&python(""), "1/0"), (&deeper, "(1/0)")), 0);
    }

    #[test]
    fn source_lines_codes_and_words_do() {
        let jdk = "Oops\n\tat java.base/java.lang.String.charAt(String.java:1)\n\tat A.f(A.java:";
        for (one, other) in [
            (format!("{jdk}3)"), format!("{jdk}4)")),
            ("  File \"p.py\", line 7".to_owned(), "  File \"p.py\", line 8".to_owned()),
            ("error E101".to_owned(), "error E102".to_owned()),
            ("bug in add".to_owned(), "bug in load".to_owned()),
        ] {
            assert_eq!(distance((&one, "3 4"), (&other, "7 8")), 1, "{one}");
        }
    }
}
