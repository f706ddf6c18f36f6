//! Turns a source file's bytes into text, and adds text to those bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub fn parse_encoding(label: &str) -> Result<&'static Encoding, String> {
    let unknown =
        || "unknown encoding; try UTF-8, ISO-8859-1, windows-1252, GBK or Shift_JIS".to_owned();
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
}

pub struct Decoded {
    pub text: String,
    /// The encoding, if it had to be guessed.
    pub guess: Option<&'static Encoding>,
    pub is_malformed: bool,
    encoding: &'static Encoding,
}

/// The encoding comes from a byte order mark, or else from `chosen`. Without either it is UTF-8 if
/// the bytes are valid as that, and is guessed otherwise.
pub fn decode(bytes: &[u8], chosen: Option<&'static Encoding>) -> Decoded {
    let known = Encoding::for_bom(bytes).map(|(marked, _)| marked).or(chosen);
    let known = known.or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8));
    let encoding = known.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    });
    let (text, _, is_malformed) = encoding.decode(bytes);
    Decoded {
        text: text.into_owned(),
        guess: known.is_none().then_some(encoding),
        is_malformed,
        encoding,
    }
}

impl Decoded {
    /// The file's bytes with some texts added, each at an offset in the text whose lines end in
    /// `\n`. No other byte changes, and each new line ends as the line that it is added to.
    pub fn with_insertions(&self, bytes: &[u8], insertions: &[(usize, String)]) -> Vec<u8> {
        let (mut decoder, mut written) = (self.encoding.new_decoder(), Vec::new());
        let (mut so_far, mut rest) = (String::with_capacity(self.text.len() + 16), bytes.iter());
        // Where each character of the shorter text starts in this one.
        let text = self.text.as_bytes();
        let starts: Vec<_> = (0..=text.len())
            .filter(|&at| at == 0 || text.get(at - 1..=at) != Some(b"\r\n"))
            .collect();
        for (offset, added) in insertions {
            let at = starts[*offset];
            while so_far.len() < at
                && let Some(&byte) = rest.next()
            {
                let _ = decoder.decode_to_string(&[byte], &mut so_far, false);
                written.push(byte);
            }
            let line_end = self.text[at..]
                .find(['\r', '\n'])
                .map(|it| at + it)
                .or(self.text.find(['\r', '\n']));
            let ending = ["\r\n", "\r"]
                .into_iter()
                .find(|it| line_end.is_some_and(|end| self.text[end..].starts_with(it)));
            written.extend(self.encode(&added.replace('\n', ending.unwrap_or("\n"))));
        }
        written.extend(rest);
        written
    }

    /// The library writes no UTF-16.
    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            it => it.encode(text).0.into_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_keeps_the_encoding_and_the_line_ends() {
        let spellings: [fn(&str) -> Vec<u8>; 4] = [
            |text| text.into(),
            |text| format!("\u{feff}{text}").into(),
            |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        let insertions =
            [("// café\n".len(), "//@ x;\n".to_owned()), ("// café\na".len(), "\nc".to_owned())];
        for spell in spellings {
            for end in ["\n", "\r\n", "\r"] {
                let bytes = spell(&"// café\na\nb".replace('\n', end));
                let written = decode(&bytes, None).with_insertions(&bytes, &insertions);
                assert_eq!(written, spell(&"// café\n//@ x;\na\nc\nb".replace('\n', end)));
            }
        }
    }
}
