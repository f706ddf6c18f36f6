//! The hash by which GitHub follows an alert from commit to commit.
//!
//! Its upload action computes the hash too, and warns of any other value. It covers the 100
//! characters from the start of a line that are not blanks, so it survives indenting and moving.

const WINDOW: usize = 100;
const BASE: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

/// As `HASH:N`, for the N-th line of the file with that hash. None if the file has no such line.
pub fn line_hash(text: &str, line: usize) -> Option<String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace([' ', '\t'], "");
    let units: Vec<_> = text.encode_utf16().chain([END_OF_FILE]).collect();
    let starts = (0..units.len()).filter(|&at| at == 0 || units[at - 1] == u16::from(b'\n'));
    let hash = |start: usize| {
        let window = units[start..].iter().copied().chain(std::iter::repeat(0)).take(WINDOW);
        window.fold(0, |sum: u64, unit| sum.wrapping_mul(BASE).wrapping_add(unit.into()))
    };
    let hashes: Vec<_> = starts.take(line).map(hash).collect();
    let own = hashes.get(line.checked_sub(1)?)?;
    Some(format!("{own:x}:{}", hashes.iter().filter(|&other| other == own).count()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_hash_when_it_is_moved_or_indented() {
        let hash = line_hash("a = 1;\nb = 2;\n", 1);
        // Existing alerts depend on this value.
        assert_eq!(hash.as_deref(), Some("5fe78f6d4848edad:1"));
        assert_eq!(line_hash("// New.\r\n\ta=1;\r\n  b = 2;\r\n", 2), hash);
        assert_ne!(line_hash("a = 3;\nb = 2;\n", 1), hash);
        assert_eq!(line_hash("a = 1;", 2), None);
    }

    #[test]
    fn lines_with_one_hash_are_numbered() {
        let text = "x++;\n".repeat(50);
        assert_eq!(
            line_hash(&text, 3).unwrap().strip_suffix(":3"),
            line_hash(&text, 1).unwrap().strip_suffix(":1")
        );
    }
}
