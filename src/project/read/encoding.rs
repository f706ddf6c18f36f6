//! Turns a source file's bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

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
    Decoded { text: text.into_owned(), guess: known.is_none().then_some(encoding), is_malformed }
}
