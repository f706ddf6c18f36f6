//! A source without its `requires` clauses, and the preconditions that those made up.

use std::ops::Range;

pub struct Source {
    text: String,
    /// The same text with only the JML, and with only the code.
    jml: Vec<u8>,
    code: Vec<u8>,
    /// Each `requires` clause, from its keyword to its semicolon.
    clauses: Vec<Range<usize>>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let bytes = text.as_bytes();
        let (mut jml, mut code, mut at) = (vec![b' '; bytes.len()], vec![b' '; bytes.len()], 0);
        while at < bytes.len() {
            let rest = &bytes[at..];
            let closing: &[u8] = if rest.starts_with(b"//") { b"\n" } else { b"*/" };
            if !(rest.starts_with(b"//") || rest.starts_with(b"/*")) {
                code[at] = bytes[at];
                at += 1;
                continue;
            }
            let length = rest
                .windows(closing.len())
                .skip(2)
                .position(|it| it == closing)
                .map_or(rest.len(), |it| it + 2);
            if rest.get(2) == Some(&b'@') {
                (at + 2..at + length)
                    .filter(|&it| bytes[it] != b'@')
                    .for_each(|it| jml[it] = bytes[it]);
            }
            at += length + closing.len();
        }
        let starts = (0..jml.len()).filter(|&at| jml[at..].starts_with(b"requires"));
        let clauses = starts.map(|start| start..end_of_clause(&jml, start)).collect();
        Self { text, jml, code, clauses }
    }

    pub fn has_preconditions(&self) -> bool {
        !self.clauses.is_empty()
    }

    /// All lines keep their numbers.
    pub fn stripped(&self) -> String {
        let mut bytes = self.text.clone().into_bytes();
        for at in
            self.clauses.iter().cloned().flatten().filter(|&at| !self.jml[at].is_ascii_whitespace())
        {
            bytes[at] = b' ';
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The source with one more method, `matches`. That takes the parameters of the method on a line,
    /// and promises that its precondition is equivalent to a clause.
    pub fn with_comparison(
        &self,
        line: usize,
        is_constructor: bool,
        clause: &str,
    ) -> Option<String> {
        let at: usize = self.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let start = self.code[..at].iter().rposition(|it| b"{};".contains(it))? + 1;
        let open = at + self.code[at..].iter().position(|&it| it == b'(')?;
        let close = open + self.code[open..].iter().position(|&it| it == b')')?;
        let is_static =
            is_constructor || String::from_utf8_lossy(&self.code[start..open]).contains("static");
        let (modifier, parameters) =
            (if is_static { "static" } else { "" }, &self.text[open..=close]);
        let original = self.precondition(&mut (start..open));
        let method = format!(
            "\n/*@ ensures ({original}) <==> ({clause}); @*/ public {modifier} void matches{parameters} {{}}\n"
        );
        Some([&self.text[..start], &method, &self.text[start..]].concat())
    }

    /// Reads spec cases up to the end of the range, or of the nested cases that it starts in.
    fn precondition(&self, rest: &mut Range<usize>) -> String {
        let mut cases = vec!["true".to_owned()];
        while let Some(at) = rest.next() {
            let conjunct = match &self.jml[at..] {
                [b'|', b'}', ..] => break,
                [b'{', b'|', ..] => self.precondition(rest),
                [b'a', b'l', b's', b'o', b' ' | b'\t' | b'\r' | b'\n', ..] => {
                    cases.push("true".to_owned());
                    continue;
                }
                _ => match self.clauses.iter().find(|clause| clause.start == at) {
                    Some(clause) => {
                        String::from_utf8_lossy(&self.jml[at + "requires".len()..clause.end - 1])
                            .into_owned()
                    }
                    None => continue,
                },
            };
            let last = cases.len() - 1;
            cases[last] = format!("{} && ({conjunct})", cases[last]);
        }
        format!("({})", cases.join(") || ("))
    }
}

/// A quantifier without parentheses has two semicolons of its own.
fn end_of_clause(jml: &[u8], start: usize) -> usize {
    let (mut depth, mut semicolons) = (0, 1);
    for at in start..jml.len() {
        depth += i32::from(jml[at] == b'(') - i32::from(jml[at] == b')');
        let is_quantifier =
            jml[at..].starts_with(b"\\forall") || jml[at..].starts_with(b"\\exists");
        if depth == 0 {
            semicolons += 2 * i32::from(is_quantifier) - i32::from(jml[at] == b';');
        }
        if semicolons == 0 {
            return at + 1;
        }
    }
    jml.len()
}
