//! Constants from the code and the contracts, and the user's tokens.

#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    pub integers: Vec<i64>,
    pub floats: Vec<f64>,
    pub strings: Vec<Vec<u16>>,
}

impl Dictionary {
    pub fn of_tokens(tokens: &[Vec<u8>]) -> Self {
        let strings = tokens.iter().map(|token| token.iter().map(|&byte| byte.into()).collect());
        Self { strings: strings.collect(), ..Self::default() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.integers.extend(&other.integers);
        self.integers.extend(other.strings.iter().filter_map(|text| decimal(text)).flatten());
        self.integers.sort_unstable();
        self.integers.dedup();
        self.floats.extend(&other.floats);
        self.floats.sort_by(f64::total_cmp);
        self.floats.dedup_by_key(|value| value.to_bits());
        self.strings.extend_from_slice(&other.strings);
        self.strings.sort();
        self.strings.dedup();
    }
}

/// The digits and the scale of a number like "19.99", as a `BigDecimal` in the code is written.
fn decimal(units: &[u16]) -> Option<[i64; 2]> {
    let text = String::from_utf16(units).ok()?;
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    Some([format!("{whole}{fraction}").parse().ok()?, fraction.len() as i64])
}

/// The tokens of a dictionary in AFL's format: lines of `"value"` or `name="value"`, with `\\`,
/// `\"` and `\xNN` as escapes, and `#` for comments. An error gives the number of the bad line.
pub fn parse_tokens(content: &[u8]) -> Result<Vec<Vec<u8>>, usize> {
    let content = content.strip_prefix(b"\xef\xbb\xbf").unwrap_or(content);
    let lines = content
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.trim_ascii().split(|&byte| byte == b'\r'));
    let entries = (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with(b"#"));
    entries.map(|(number, line)| parse_token(line).ok_or(number)).collect()
}

fn parse_token(line: &[u8]) -> Option<Vec<u8>> {
    let opening = line.iter().position(|&byte| byte == b'"')?;
    let mut rest = line[opening + 1..].strip_suffix(b"\"")?;
    let mut token = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [] => return Some(token),
            [b'\\', escaped @ (b'\\' | b'"'), ..] => (escaped, 2),
            [b'\\', b'x', high, low, ..] => {
                ((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8, 4)
            }
            [b'\\', ..] => return None,
            [plain, ..] => (plain, 1),
        };
        token.push(byte);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::parse_tokens;

    #[test]
    fn afl_dictionaries_are_read_with_their_escapes() {
        let content = b"\xef\xbb\xbf# comment\r\n\r\n tag@1 = \"a\\\"\\\\\" \r\n\"\\x00\\xfF#\"";
        assert_eq!(parse_tokens(content), Ok(vec![b"a\"\\".to_vec(), b"\0\xff#".to_vec()]));
    }

    #[test]
    fn a_bad_line_is_named() {
        for bad in ["word", "\"open", "\"\\q\"", "\"\\x1\""] {
            assert_eq!(parse_tokens(format!("\"fine\"\n{bad}").as_bytes()), Err(2), "{bad}");
        }
    }
}
