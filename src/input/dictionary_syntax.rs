//! The lines of a dictionary file, read as AFL++ reads them.

use encoding_rs::{Encoding, UTF_8};

/// What a dictionary in AFL's format holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct TokenFile {
    pub tokens: Vec<Vec<u8>>,
    /// The number of each faulty line, and the warning for it.
    pub faults: Vec<(usize, &'static str)>,
    /// How many tokens were left out for their level.
    pub above_level: usize,
}

const NO_TOKEN: &str = r#"this line is skipped, since it is neither "text" nor name="text""#;
const EMPTY_TOKEN: &str = "this line is skipped, since its token is empty";
const BAD_ESCAPE: &str = r#"a backslash is dropped, since the only escapes are \\, \" and \xNN"#;

/// Reads lines of `"value"`, `name="value"` or `name@level="value"`, with `\\`, `\"` and `\xNN` as
/// escapes, and `#` for comments. As in AFL++, a token counts only up to the level that is asked
/// for.
pub fn parse_tokens(content: &[u8], level: u32) -> TokenFile {
    // Without a byte order mark, the bytes of a token are taken as they are.
    let decoded = Encoding::for_bom(content).map(|_| UTF_8.decode(content).0);
    let lines = decoded
        .as_deref()
        .map_or(content, str::as_bytes)
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.trim_ascii().split(|&byte| byte == b'\r'))
        .map(<[u8]>::trim_ascii);
    let entries = (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with(b"#"));
    let mut found = TokenFile::default();
    for (number, line) in entries {
        match split_entry(line) {
            None => found.faults.push((number, NO_TOKEN)),
            Some((own_level, _)) if own_level > level => found.above_level += 1,
            Some((_, quoted)) => {
                let (token, has_bad_escape) = unescape(quoted);
                if token.is_empty() {
                    found.faults.push((number, EMPTY_TOKEN));
                } else {
                    found.faults.extend(has_bad_escape.then_some((number, BAD_ESCAPE)));
                    found.tokens.push(token);
                }
            }
        }
    }
    found
}

/// The level of an entry, and what stands between its quotes.
fn split_entry(line: &[u8]) -> Option<(u32, &[u8])> {
    let opening = line.iter().position(|&byte| byte == b'"')?;
    let after_at = line[..opening].iter().skip_while(|&&byte| byte != b'@').skip(1);
    let digits = after_at.map_while(|&byte| char::from(byte).to_digit(10));
    let level = digits.fold(0_u32, |level, digit| level.saturating_mul(10).saturating_add(digit));
    Some((level, line[opening + 1..].strip_suffix(b"\"")?))
}

/// Also tells whether some backslash started no escape.
fn unescape(mut rest: &[u8]) -> (Vec<u8>, bool) {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let (mut token, mut has_bad_escape) = (Vec::new(), false);
    loop {
        let (byte, length) = match *rest {
            [] => return (token, has_bad_escape),
            [b'\\', escaped @ (b'\\' | b'"'), ..] => (Some(escaped), 2),
            [b'\\', b'x', high, low, ..] => match digit(high).zip(digit(low)) {
                Some((high, low)) => (Some((high * 16 + low) as u8), 4),
                None => (None, 1),
            },
            [b'\\', ..] => (None, 1),
            [plain, ..] => (Some(plain), 1),
        };
        has_bad_escape |= byte.is_none();
        token.extend(byte);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn afl_dictionaries_are_read_with_their_escapes() {
        let content = b"# comment\r\n\r\n tag[1] = \"a\\\"\\\\\" \r\n\"\\x00\\xfF#\"";
        let tokens = vec![b"a\"\\".to_vec(), b"\0\xff#".to_vec()];
        assert_eq!(parse_tokens(content, 0), TokenFile { tokens, ..TokenFile::default() });
    }

    #[test]
    fn a_bad_line_is_named_and_the_rest_is_read() {
        let found = parse_tokens(b"word\n\"open\n\"\"\n\"\\q\\x1\"\n\"fine\"", 0);
        assert_eq!(found.tokens, [&b"qx1"[..], b"fine"]);
        assert_eq!(found.faults, [(1, NO_TOKEN), (2, NO_TOKEN), (3, EMPTY_TOKEN), (4, BAD_ESCAPE)]);
    }

    #[test]
    fn a_token_counts_from_its_level_on() {
        let content = b"a=\"@9\"\nb@1=\"b\"\nc@12=\"c\"";
        let counts = [0, 1, 11, 12].map(|level| parse_tokens(content, level).tokens.len());
        assert_eq!(counts, [1, 2, 2, 3]);
    }
}
